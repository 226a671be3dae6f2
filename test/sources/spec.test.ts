import fc from "fast-check";
import { expect, test } from "vitest";
import { parseSource, printSource, SkillError } from "../../src/registry.ts";

test.each([
  ["./skills/pdf", { kind: "path", path: "./skills/pdf" }],
  ["C:\\skills\\pdf", { kind: "path", path: "C:\\skills\\pdf" }],
  ["npm:@team/pdf@^1.2?subdir=a/b", { kind: "npm-package", packageName: "@team/pdf", version: "^1.2", subdir: "a/b" }],
  ["git+ssh://git@host/a.git#pdf@1.0", { kind: "git-repo", url: "ssh://git@host/a.git", ref: "pdf@1.0" }],
  ["https://host/pdf.tar.gz", { kind: "download", url: "https://host/pdf.tar.gz" }],
  ["https://host/team#pdf@1.0.0", { kind: "index", url: "https://host/team", skill: "pdf", version: "1.0.0" }],
])("%s", (text, spec) => expect(parseSource(text)).toEqual(spec));

test.each([
  "git+https://u:s3cret@host/a.git",
  "git+ssh://u:s3cret@host/a.git",
  "https://s3cret@host",
  "https://host/a.zip?sig=s3cret",
])("%s is printed without its secret", (text) => expect(printSource(parseSource(text))).not.toContain("s3cret"));

const PIECES = [
  "git+",
  "npm:",
  "https://",
  "ssh://",
  "file://",
  "github.com",
  "gitlab.com",
  "/a/b",
  "/tree/",
  "/-/blob/",
  "/SKILL.md",
  "host",
  ".git",
  ".zip",
  "?subdir=",
  "%2F",
  "%00",
  "%zz",
  "%25",
  "..",
  "\ud800",
  ..."/\\#?&@:-% \na",
];
const texts = fc.oneof(
  fc.string({ unit: "binary" }),
  fc
    .tuple(
      fc.constantFrom(
        "git+https://",
        "git+ssh://",
        "git+file:///",
        "https://",
        "file://",
        "npm:",
        "git+/",
        "https://github.com/a/b",
        "https://gitlab.com/a/b",
        "github:a/b",
        "gitlab:a/b",
        "a/b",
        "git@host:",
      ),
      fc.array(fc.constantFrom(...PIECES), { maxLength: 8 }),
    )
    .map(([start, rest]) => start + rest.join("")),
);

test("any text is refused with a typed error, or means the same once it is printed", () => {
  const property = fc.property(texts, (text) => {
    let spec = null;
    try {
      spec = parseSource(text);
    } catch (error) {
      return error instanceof SkillError && error.code === "invalid-source";
    }
    const { credentials, typedAs, ...rest } = spec;
    expect(parseSource(printSource(spec))).toEqual(rest);
  });
  fc.assert(property, { seed: 5, numRuns: 20_000 });
});

test.each(["u:s3cret@host/a.git", "https//u:s3cret@host/a.git"])(
  "%s is not taken for a path, which messages quote",
  (text) => expect(() => parseSource(text)).toThrow(/^(?!.*s3cret)/),
);
