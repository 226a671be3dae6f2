/** A long list is one stop for Tab, and the arrow keys move within it. */
export function moveByArrows(event: KeyboardEvent): void {
  const stops = [...(event.currentTarget as Element).querySelectorAll<HTMLElement>("input, .choice")];
  const at = stops.indexOf(event.target as HTMLElement);
  const step = ({ ArrowDown: 1, ArrowUp: -1 } as Record<string, number>)[event.key];
  if (!step || at === -1) return;
  event.preventDefault();
  stops[at + step]?.focus();
}
