// Does a bundle of loose skills install in the four clients that take plugins, and do they then load its skills?
import { join } from "node:path";
import { CORPUS } from "../../../bench/harness.ts";
import { judge } from "../clients.ts";
import { loadedSkills } from "../listing.ts";
import { bundleOf, install, PLUGIN_CLIENTS } from "../plugins.ts";
import { sandbox, start } from "../sandbox.ts";

const { top, skills } = bundleOf(CORPUS, "--bundle-name", "demo");

for (const [what, folder] of Object.entries({ marketplace: top, plugin: join(top, "plugins/demo") })) {
  const { status, stdout, stderr } = await start("claude", ["plugin", "validate", "--strict", folder], sandbox());
  judge(`claude validates the ${what}`, status === 0, (stdout + stderr).slice(0, 2000));
}

for (const client of PLUGIN_CLIENTS) {
  const box = sandbox();
  const fault = await install(client, box, top, "demo");
  judge(`${client} installs it`, !fault, fault);
  const listed = new Set((await loadedSkills(client, box)).map(({ name }) => name.replace(/^demo:/, "")));
  const loaded = skills.filter(({ name }) => listed.has(name)).length;
  judge(`${client} loads ${loaded} of the plugin's ${skills.length} skills`, loaded === skills.length);
}
