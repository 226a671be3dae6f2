import { expect, test } from "vitest";
import { targets } from "../src/compiler/targets.ts";

test("the type of a target's name has each name and alias in targets/", async () => {
  const names = targets
    .flatMap(({ name, aliases = [] }) => [name, ...aliases].map((each) => `\n  | "${each}"`))
    .join("");
  const text = `// \`npm run update\` writes this from targets/.\n\nexport type TargetName =${names};\n`;
  await expect(text).toMatchFileSnapshot("../src/model/target-names.ts");
});
