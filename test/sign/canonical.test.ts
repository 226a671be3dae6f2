// Our RFC 8785 against the package that signed in 0.1.0.
import canonicalize from "canonicalize";
import fc from "fast-check";
import { expect, test } from "vitest";
import { rfc8785 } from "../../src/model/text/canonical.ts";

test("any JSON gives the same text", () => {
  const property = fc.property(fc.jsonValue({ stringUnit: "binary" }), (value) => {
    expect(rfc8785(value)).toBe(canonicalize(value));
  });
  fc.assert(property, { seed: 8785, numRuns: 300 });
});

test.each([
  ["keys that are numbers, or beyond 16 bits", { 10: 1, 9: 2, "": 3, "\uFB33": 4, "😀": 5 }],
  ["keys that objects know", JSON.parse('{"__proto__":1,"toJSON":2}')],
  ["what is undefined", { a: undefined, b: [undefined] }],
  ["a date", { at: new Date(0) }],
])("so do %s", (_, value) => {
  expect(rfc8785(value)).toBe(canonicalize(value));
});

test.each([NaN, Infinity, "\uD83D", { "\uDE00": 1 }])("both refuse %j", (value) => {
  for (const print of [rfc8785, canonicalize]) expect(() => print([value])).toThrow();
});
