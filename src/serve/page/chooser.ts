import { type Child, h, valueIn } from "./dom.ts";
import { linkTo, type Place } from "./place.ts";

export const option = (value: string, text: string, chosen: string): Child =>
  h("option", { value, selected: value === chosen && "" }, text);

/** Each key that is typed into a select makes a choice, so a choice takes no step of its own in the history. */
export function chooser(label: string, options: Child, placeFor: (value: string) => Place): HTMLElement {
  const onchange = (event: Event): void => location.replace(linkTo(placeFor(valueIn(event))));
  return h("select", { "aria-label": label, onchange }, options);
}
