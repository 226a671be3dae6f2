// `panskill`

export type { Grant, GrantKind, Restriction } from "./compiler/review/facts.ts";
export * from "./core.ts";
export { type ConvertedSkill, type ConvertOptions, type ConvertResult, convert } from "./project/convert.ts";
export { type CompileOptions, compile, type InspectResult, inspect, type Source } from "./project/library.ts";
export { type ReviewOptions, type ReviewResult, review } from "./project/review.ts";
export type { Reviewed } from "./project/reviewed.ts";
