// Tells an agent how to call each operation. A long reference goes into files that it reads on demand.

import { manualOf } from "../../../model/components.ts";
import { diagnostic } from "../../../model/diagnostics.ts";
import type { SkillFile } from "../../../model/files.ts";
import type { LoadedSkill } from "../../../model/format.ts";
import { memoized } from "../../../model/memo.ts";
import type { Skill } from "../../../model/schema.ts";
import { uniqueNames } from "../../../model/text/names.ts";
import { oneLine } from "../../../model/text/shorten.ts";
import type { Lowering, Section } from "../lowering.ts";
import { bullets, code, paragraphs } from "../prose/markdown.ts";
import { describeServers, describeSignIn, undeclaredSignIn, whereToSend } from "./access.ts";
import { Schemas } from "./conforms.ts";
import { type Api, describeOperation } from "./operation.ts";
import { Repeats } from "./repeats.ts";
import { SharedSchemas } from "./shared-schemas.ts";
import { indexOf, tagsOf } from "./tags.ts";
import { codes, externalDocs, fileNames, lineCount, objectIn, pagesOf, passage, withPassage } from "./text.ts";

/** What the instructions have room for. Together the lines stay under the 500 that the specification advises. */
const ROOM = {
  topic: { lines: 40, length: 3000 },
  operations: { lines: 300, length: 8000 },
  index: { lines: 200, length: 20_000 },
};
const MOST_LINES = 460;

interface Reference {
  section: Section;
  generated: SkillFile[];
  /** The parts of the API that it leaves out. */
  untold: ReadonlySet<string>;
}

export function describeOperations(lowering: Lowering): Section {
  const { section, generated, untold } = referenceOf(lowering.loaded);
  for (const file of generated) lowering.generated.push(file);
  reportUntold(lowering, untold);
  return section;
}

/** It is the same for every target, and most of the work on a large API. */
const referenceOf = memoized(writeReference);

function writeReference({ skill, resources }: LoadedSkill): Reference {
  const generated: SkillFile[] = [];
  const { operations = [], extensions } = skill;
  const folder = freeFolder(resources);
  const keep = (files: SkillFile[]): void => {
    for (const file of files) generated.push(file);
  };
  let linesLeft = MOST_LINES - lineCount(skill.body);
  const fitsIn = (room: keyof typeof ROOM) => (text: string) =>
    text.length <= ROOM[room].length && lineCount(text) <= Math.min(ROOM[room].lines, linesLeft);

  /** The whole text, or a short one and a link. */
  const topic = (title: string, file: string, whole: string, short = ""): string => {
    const fits = fitsIn("topic");
    const link = `Before the first call, read [${title}](${folder}/${file}).`;
    const text = whole === "" || fits(whole) ? whole : paragraphs(fits(short) && short, link);
    if (text !== whole) keep(pagesOf(`${folder}/${file}`, `# ${title}\n\n${whole}`));
    linesLeft -= lineCount(text) + 3;
    return text;
  };
  const isHttp = operations.some(({ http }) => http);
  const servers = isHttp
    ? topic("Servers", "servers.md", describeServers(skill), whereToSend(skill))
    : moduleNote(skill);
  const signIn =
    isHttp &&
    skill.security?.schemes &&
    topic("Signing in", "sign-in.md", describeSignIn(skill, true), describeSignIn(skill, false));
  const about = topic(
    "About the API",
    "about.md",
    paragraphs(passage(manualOf(skill)), externalDocs(extensions?.openapi?.externalDocs)),
  );
  const opening = paragraphs(
    about && skill.body.trim() && "## About the API",
    about,
    signIn && `## Signing in\n\n${signIn}`,
    "## Operations",
    servers,
    isHttp && !signIn && undeclaredSignIn(skill),
  );

  const untold = new Set<string>();
  const api: Api = {
    skill,
    schemas: new Schemas(skill.schemas),
    repeats: new Repeats(),
    leaveOut: (what) => void untold.add(what),
  };
  const pages = operations.map((operation) => describeOperation(operation, api));
  const [shared, tags] = [new SharedSchemas(api), tagsOf(skill)];
  const finish = (text: string): Reference => {
    if (!shared.areAllTold) untold.add("schemas that no request or successful reply uses");
    if (manualOf(skill) !== undefined && Object.keys(objectIn(extensions?.openapi?.info)).length > 1)
      untold.add("the rest of info");
    const ofApi = ["tags", "externalDocs", "components", ...(manualOf(skill) === undefined ? [] : ["info"])].filter(
      (key) => extensions?.openapi?.[key] !== undefined,
    );
    const told = ["schemas", "servers", "security", ...ofApi.map((key) => `extensions.openapi.${key}`)];
    return { section: { text: paragraphs(opening, text), fields: told }, generated, untold };
  };

  if (pages.reduce((length, { text }) => length + text.length, 0) <= ROOM.operations.length) {
    const schemas = shared.together(pages);
    const notes = tags.flatMap(({ name, about, operations: tagged }) =>
      about ? withPassage(`${code(name)} (${codes(tagged.map((each) => each.name))})`, about) : [],
    );
    const whole = paragraphs(
      bullets(notes),
      ...pages.map(({ operation, text }) => `### ${oneLine(operation.name)}\n\n${text}`),
      schemas && `## Schemas\n\n${schemas}`,
    );
    if (fitsIn("operations")(whole)) return finish(whole);
  }

  const fileName = fileNames("index", "about", "servers", "sign-in");
  const paths = new Map(operations.map((operation) => [operation, fileName(operation.name)]));
  const endings = shared.apart(pages);
  pages.forEach(({ operation, text }, index) => {
    keep(
      pagesOf(`${folder}/${paths.get(operation)}`, paragraphs(`# ${oneLine(operation.name)}`, text, endings[index])),
    );
  });
  keep([...shared.files(folder), ...api.repeats.files(folder)]);
  const { text, files } = indexOf(tags, paths, folder, fitsIn("index"));
  keep(files);
  return finish(text);
}

function moduleNote({ extensions }: Skill): string | false {
  const main = extensions?.agentium?.main;
  return (
    typeof main === "string" &&
    `These are the tools that the JavaScript module ${code(main)} exports. To use one, import the module and call that tool's ${code("execute")} with the inputs. Never make up a result.`
  );
}

/** One fate and one note for all that the instructions leave out. */
function reportUntold({ loaded, options, fates, report }: Lowering, untold: ReadonlySet<string>): void {
  if (untold.size === 0) return;
  const [field, list] = ["operations", [...untold].sort().join(", ")];
  const isLost = options.carry === false;
  fates.set(field, {
    field,
    note: `not in the instructions: ${list}`,
    ...(isLost ? { fate: "lost", lost: true } : { fate: "carried" }),
  });
  const message = `These parts of the API are not in the instructions, and ${isLost ? "there is no carry file" : "travel in the carry file"}: ${list}.`;
  report(diagnostic(isLost ? "field-lost" : "field-carried", message, { ...loaded.locate(field), path: field }));
}

function freeFolder(resources: readonly SkillFile[]): string {
  const paths = resources.map(({ path }) => path.toLowerCase());
  const unique = uniqueNames(
    paths.map((path) => path.split("/", 2).join("/")),
    "-",
  );
  return unique(`${uniqueNames(paths, "-")("references")}/api`);
}
