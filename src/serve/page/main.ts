import type { Overview } from "../page-data.ts";
import { forgetReplies, getFresh, NeedsToken, Unreachable } from "./api.ts";
import { byId, type Child, h } from "./dom.ts";
import { faultView } from "./faults.ts";
import { homeView } from "./home.ts";
import { morph } from "./morph.ts";
import { currentPlace, type Place } from "./place.ts";
import { keepPositions, restorePositions, revealCurrent, revealSpot } from "./scrolling.ts";
import { markCurrent, showSkills } from "./sidebar.ts";
import { skillView } from "./skill.ts";

const POLL_MS = 2000;

const main = byId("main");
let known: { revision: string; overview: Overview } | undefined;
let shown: { place: Place; step: unknown; fault?: Error } | undefined;
let latest = 0;

async function view(place: Place): Promise<Child> {
  const revision = await getFresh<string>("revision");
  if (revision !== known?.revision || place.skill !== shown?.place.skill) forgetReplies();
  if (revision !== known?.revision) {
    known = { revision, overview: await getFresh<Overview>("skills") };
    showSkills(known.overview);
  }
  return place.skill === undefined ? homeView(known.overview) : skillView(place, known.overview);
}

async function show(): Promise<void> {
  const [turn, place] = [++latest, currentPlace()];
  let fault: Error | undefined;
  main.ariaBusy = "true";
  const content = await view(place).catch((error) => {
    fault = error;
    return faultView(error);
  });
  // A slow reply must not replace the view that was asked for after it.
  if (turn !== latest) return;
  const [before, focused] = [shown, document.activeElement];
  if (!before?.fault) keepPositions();
  morph(main, h("div", { class: "view", "data-key": `${fault ? "fault" : "skill"} ${place.skill}` }, content));
  main.ariaBusy = null;
  byId("offline").hidden = true;
  document.title = place.skill === undefined ? "panskill" : `${place.skill} · panskill`;
  const isLocked = !known || fault instanceof NeedsToken;
  document.body.className = isLocked ? "locked" : place.skill === undefined ? "home" : "reading";
  markCurrent();
  // What had the focus has gone with its view or, on a narrow screen, with the list.
  if (!focused?.checkVisibility()) main.focus({ preventScroll: true });
  if (fault) byId("token")?.focus();
  else if (before?.fault || !history.state || history.state !== before?.step) settle(place, before?.place);
  shown = { place, step: history.state, fault };
}

/** After a step in the history, as opposed to a change on disk. */
function settle({ skill, tab }: Place, before: Place = {}): void {
  if (restorePositions()) return;
  if (skill !== before.skill || tab !== before.tab)
    scrollTo(0, skill === before.skill ? Math.min(scrollY, topOfTabs()) : 0);
  if (skill !== before.skill) revealCurrent(byId("skills"));
  revealCurrent(main.querySelector(".files nav"));
  revealSpot();
}

const topOfTabs = (): number => main.querySelector<HTMLElement>(".tabs")?.offsetTop ?? 0;

/** The page follows edits, as the server does, and comes back by itself when the server does. */
async function poll(): Promise<void> {
  if (document.hidden || main.ariaBusy || shown?.fault instanceof NeedsToken) return;
  const reply = await getFresh<string>("revision").catch((error: Error) => error);
  const isDown = reply instanceof Error && !(reply instanceof NeedsToken);
  byId("offline").hidden = !isDown || shown?.fault !== undefined;
  if (!isDown && (reply !== known?.revision || shown?.fault instanceof Unreachable)) await show();
}

addEventListener("hashchange", show);
// A link to the current address changes nothing, though the reader may have scrolled away from its spot.
main.addEventListener(
  "click",
  ({ target }) => (target as Element).closest("a")?.href === location.href && revealSpot(),
);
setInterval(poll, POLL_MS);
document.addEventListener("visibilitychange", poll);
await show();
