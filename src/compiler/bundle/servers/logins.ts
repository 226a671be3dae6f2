// A server's settings are copied into each client's folder, and a marketplace is made to be published.
import { fail } from "../../../model/diagnostics.ts";
import { maskLogins } from "../../../model/logins.ts";
import type { Package } from "../../../model/package.ts";
import { clientNamed, sourceOf } from "../json-parts.ts";
import { readServers, type Server, type Template } from "./read.ts";

const SECRET_NAME = /(token|secret|passw(or)?d|(api|access|private|secret)[-_]?key|authorization|[-_]pat)$/i;
const PLACEHOLDER = /your|example|placeholder|changeme|replace|xxxx/i;

/** Long, in one piece, with letters and digits, and no path. */
const looksSecret = (text: string): boolean =>
  /^(?:(?:Bearer|Basic|token) )?(?=\S*\d)(?=\S*[a-z])\w[\w+/=.~-]{15,}$/i.test(text) && !PLACEHOLDER.test(text);

const NAMED_VALUE =
  /(?<=(?:token|secret|passw(?:or)?d|key|authorization|[-_]pat)["']?(?:[=:] ?| )["']?(?:(?:Bearer|Basic) )?)\w[\w+/=.~-]+/gi;

/** Stars out the logins in a command or an address, for a reader who cannot see the file that holds it. */
export const maskSecrets = (text: string): string =>
  maskLogins(text).replace(NAMED_VALUE, (value) => (looksSecret(value) ? "********" : value));

/** A variable's place is marked, so that no text with one passes for a login. */
const textOf = (template: Template): string =>
  template.map((piece) => (typeof piece === "string" ? piece : "$")).join("");

/** Where it has a login written out. */
function loginIn({ env, headers, words, url }: Server): string | undefined {
  const [args, values] = [words.map(textOf), Object.entries({ ...env, ...headers })];
  const texts = [...args, ...values.map(([, value]) => textOf(value)), textOf(url ?? [])];
  const pairs = [
    ...values.map(([name, value]) => [name, textOf(value)]),
    ...args.map((word, index) => (word.startsWith("-") ? [word, args[index + 1]] : [])),
    ...texts.flatMap((text) => text.split(/[?&]/).map((pair) => pair.split(/(?:=|: )(.*)/s))),
  ];
  const [name] = pairs.find(([name = "", value = ""]) => SECRET_NAME.test(name) && looksSecret(value)) ?? [];
  return name ?? (texts.some(hasPassword) ? "a URL" : undefined);
}

function hasPassword(text: string): boolean {
  const { password = "", hostname = "" } = URL.canParse(text) ? new URL(text) : {};
  return (
    /^(?!pass(word)?$)[^$]+$/i.test(password) && !PLACEHOLDER.test(password) && !/^(localhost$|127\.)/.test(hostname)
  );
}

/** The message has no line, which a terminal would show. */
export function refuseLogins(plugin: Package): void {
  for (const part of plugin.parts.filter(({ kind }) => kind === "mcp"))
    for (const server of readServers(plugin, part, clientNamed(part.dialect)).servers) {
      const place = loginIn(server);
      if (place === undefined) continue;
      fail("key-in-skill", `The MCP server "${server.name}" has a login in ${place}, which the plugin would publish.`, {
        file: sourceOf(plugin, part),
        hint: "Put a variable in its place, such as ${API_TOKEN}. One that is meant for everybody can be its default: ${API_TOKEN:-…}.",
      });
    }
}
