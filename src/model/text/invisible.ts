// Characters that a model reads and a reviewer does not see. Those that a script or an emoji needs are let be.

/** By UTF-16 unit, which is far quicker to search for. `\uDB40` leads the tags and the further variation selectors. */
const SUSPECT =
  // biome-ignore lint/suspicious/noControlCharactersInRegex: control characters are what is looked for
  /[\0-\x08\x0B\x0E-\x1F\x7F-\x9F\xAD\u061C\u115F\u1160\u180E\u200B-\u200F\u202A-\u202E\u2060-\u2069\u3164\uFEFF\uFFA0]|[\uFE00-\uFE0F]{3,}|(?:\uDB40[\uDC00-\uDDEF])+/g;

const RIGHT_TO_LEFT = /[\p{sc=Arabic}\p{sc=Hebrew}\p{sc=Syriac}\p{sc=Thaana}\p{sc=Nko}]/u;
const JOINABLE =
  /(?![\p{sc=Latin}\p{sc=Cyrillic}\p{sc=Greek}])[\p{L}\p{M}\p{Extended_Pictographic}\p{Emoji_Modifier}]$/u;
const UNSPACED = /[\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}]$/u;
const REGION_FLAG = /^[\u{E0030}-\u{E0039}\u{E0061}-\u{E007A}]{3,6}\u{E007F}$/u;

function isNeeded(run: string, text: string, at: number): boolean {
  const before = text.slice(Math.max(0, at - 2), at);
  if (run === "\uFEFF") return at === 0;
  if (run === "\u200C" || run === "\u200D") return JOINABLE.test(before);
  if (run === "\u200B") return UNSPACED.test(before);
  if (/^[\u061C\u200E\u200F\u202A-\u202C\u2066-\u2069]/.test(run))
    return RIGHT_TO_LEFT.test(text.slice(Math.max(0, at - 80), at + 80));
  if (/^[\u{E0100}-\u{E01EF}]$/u.test(run)) return /\p{sc=Han}$/u.test(before);
  return before === "\u{1F3F4}" && REGION_FLAG.test(run);
}

const isDeceptive = (run: string): boolean => run.length > 1 || /[\u202A-\u202E\u2066-\u2069]/.test(run);

const nameOf = (run: string): string => `U+${run.codePointAt(0)?.toString(16).toUpperCase().padStart(4, "0")}`;

/** Tags mirror ASCII, so they can be shown for what they say. */
const spelledBy = (run: string): string =>
  Array.from(run.slice(0, 400), (tag) => (tag.codePointAt(0) ?? 0) - 0xe0000)
    .map((code) => (code >= 0x20 && code < 0x7f ? String.fromCharCode(code) : ""))
    .join("");

export interface Invisible {
  at: number;
  length: number;
  /** Of its first character, such as `U+200B`. */
  name: string;
  /** What it says, if it is made of tags. */
  spelled: string;
  /** It can hold a text, or turn one around. Others are usually slips. */
  deceives: boolean;
}

export function* invisibleIn(text: string): Generator<Invisible> {
  if (text.search(SUSPECT) === -1) return;
  for (const { 0: run, index: at } of text.matchAll(SUSPECT))
    if (!isNeeded(run, text, at))
      yield { at, length: run.length, name: nameOf(run), spelled: spelledBy(run), deceives: isDeceptive(run) };
}
