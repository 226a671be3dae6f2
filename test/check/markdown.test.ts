import fc from "fast-check";
import { expect, test } from "vitest";
import { linksByParser, linksBySearch } from "./links.ts";

const STARTS = ["", "", "", "", "  ", "   ", "    ", "\t", "> ", "- ", "1. ", "  - ", "> - ", "# "];
// micromark lets an unknown tag end a paragraph on a lazy line, where the specification does not. So it follows a blank.
const LINES = [
  ...["Text", "```", "```js", "````", "~~~", "---", "===", "* * *"],
  ...["<!--", "-->", "<pre>", "a </pre>", "<details>", "a\n\n<example>"],
  ...[
    "[a](b.md)",
    "[a](b.md)",
    "![a](<b c.png> 'title')",
    "[![a](b.png)](c.md)",
    "[a [b](c.md)](d.md)",
    "[a](b(1).md)",
  ],
  ...["`[a](b.md)`", "`` ` `` [a](b.md)", "a ` b", "\\[a](b.md)", "a](b.md)", "[a", "[a](b.md c)", "[`a]`](b.md)"],
  ...['a <b title="[a](b.md)"> c', "a <!-- [a](b.md) -->", "[x]: y.md", '[x]: y.md "title"', "[x]: y.md and more"],
];

test("the search finds the links that a parser finds", () => {
  const filled = fc.tuple(fc.constantFrom(...STARTS), fc.constantFrom(...LINES)).map((parts) => parts.join(""));
  const line = fc.oneof(filled, filled, filled, fc.constantFrom("", "", "  ", ">"));
  fc.assert(
    fc.property(fc.array(line, { minLength: 2, maxLength: 12 }), fc.constantFrom("\n", "\r\n"), (lines, end) => {
      const text = lines.join(end);
      expect(linksBySearch(text)).toEqual(linksByParser(text));
    }),
    { seed: 7, numRuns: 500 },
  );
});

test("only the blocks that are asked for are searched", () => {
  expect(linksBySearch("[a](a.md)\n\n[b](b.md)\n[c](c.md)\n\n[d](d.md)", [13])).toEqual(["11-20 b.md", "21-30 c.md"]);
});

test.each(["[", "\\``", "a <!--", '<a b="', "<a b ", "](", '[a](b "', "> a\n", "\t", "- - x\n"])(
  "a link is found after a long run of %j",
  (piece) => {
    const text = `${piece.repeat(50_000)}\n\nText\n\n[a](b.md)`;
    expect(linksBySearch(text)).toEqual([`${text.length - 9}-${text.length} b.md`]);
  },
);

test.each([">".repeat(10_000), `${"- ".repeat(5000)}a`])("nesting past the limit is refused, case %#", (text) => {
  expect(() => linksBySearch(text, [0])).toThrow(/than the limit/);
});
