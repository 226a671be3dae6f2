import type { SignatureState } from "../page-data.ts";

export type State = SignatureState["state"] | "broken";

/** The gravest first. */
export const STATES: Record<State, string> = {
  broken: "Not served",
  failed: "Signature fails",
  unchecked: "Signed, not verified",
  unsigned: "Unsigned",
  verified: "Verified",
};
