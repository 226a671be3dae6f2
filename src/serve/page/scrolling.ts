// The browser restores a position before a view's data has come, so the page keeps its own for each step of the history.

type Positions = Record<string, [left: number, top: number]>;

history.scrollRestoration = "manual";

/** The step of the history that is on the screen. */
let shown: string | undefined;

function scrollers(): [name: string, element: Element][] {
  const marked = [...document.querySelectorAll<HTMLElement>("[data-scroll]")];
  return [
    ["page", document.documentElement],
    ...marked.map((each): [string, Element] => [`${each.dataset.scroll}`, each]),
  ];
}

export function keepPositions(): void {
  const positions = scrollers().map(([name, { scrollLeft, scrollTop }]) => [name, [scrollLeft, scrollTop]]);
  if (shown) sessionStorage.setItem(shown, JSON.stringify(Object.fromEntries(positions)));
}

/** Call it once a view is on the screen. True if the reader has been at this step before, and now is where they were. */
export function restorePositions(): boolean {
  if (!history.state) history.replaceState(`panskill-step-${Math.random()}`, "");
  shown = history.state as string;
  const positions: Positions | null = JSON.parse(sessionStorage.getItem(shown) ?? "null");
  for (const [name, element] of scrollers()) if (positions?.[name]) element.scrollTo(...positions[name]);
  return positions !== null;
}

/** Goes to the spot that the address names, if the view has marked one. */
export function revealSpot(): void {
  const spot = document.querySelector<HTMLElement>("[data-spot]");
  spot?.scrollIntoView({ block: spot.dataset.spot as ScrollLogicalPosition });
  spot?.focus({ preventScroll: true });
}

export const spot = (block: ScrollLogicalPosition) => ({ "data-spot": block, tabindex: "-1" });

/** Scrolls a list to its current item, and nothing around the list. */
export function revealCurrent(list: Element | null): void {
  const item = list?.querySelector("[aria-current]")?.getBoundingClientRect();
  const frame = list?.getBoundingClientRect();
  if (item && frame) list?.scrollBy(0, Math.min(item.top - frame.top, Math.max(0, item.bottom - frame.bottom)));
}

addEventListener("pagehide", keepPositions);
