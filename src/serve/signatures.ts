import { Stamps } from "../io/disk/stamps.ts";
import type { PublicKey } from "../signing/keys.ts";
import type { SignatureState } from "./page-data.ts";
import type { ServedSkill } from "./snapshot.ts";
import { run } from "./threads/run.ts";

const known = new WeakMap<ServedSkill, { stamps: Stamps; state: Promise<SignatureState> }>();

/** A signature also covers the files that a skill leaves out, and so no reload tells of each change. */
function stampsOf({ loaded: { source } }: ServedSkill): Stamps {
  if (source.origin?.isForeign) return new Stamps();
  if (!source.realPath) return new Stamps().spoil();
  return new Stamps().addTree(source.realPath, (path) => !path.endsWith("/.git"));
}

/** The state of the bytes that are served. It is remembered while the skill's files stay as they are. */
export function signatureOf(served: ServedSkill, keys: readonly PublicKey[]): Promise<SignatureState> {
  const last = known.get(served);
  if (last?.stamps.areCurrent && served.opened.needed.areCurrent) return last.state;
  const stamps = stampsOf(served);
  const state = run("signatureState", served, served.opened.texts(), keys);
  known.set(served, { stamps, state });
  state.catch(() => known.delete(served));
  return state;
}
