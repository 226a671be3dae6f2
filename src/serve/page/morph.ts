// A view is built anew for each change, and then laid over the one that is shown.
// So an element that stays keeps its focus, its scroll position and what is being typed into it.
import { type Child, HANDLERS, h } from "./dom.ts";

/** Only nodes of one identity are turned into each other. */
const identityOf = (node: Node): string =>
  node instanceof HTMLElement ? `${node.tagName} ${node.dataset.key ?? node.className}` : node.nodeName;

export const morph = (parent: HTMLElement, content: Child): void => morphChildren(parent, h("div", {}, content));

/** A node that stays is never moved, since that would reset it. */
function morphChildren(parent: HTMLElement, model: HTMLElement): void {
  const old = [...parent.childNodes];
  const places = Map.groupBy([...old.keys()].reverse(), (index) => identityOf(old[index] as Node));
  let next = 0;
  const dropUpTo = (end: number): void => {
    while (next < end) old[next++]?.remove();
  };
  for (const wanted of [...model.childNodes]) {
    const candidates = places.get(identityOf(wanted)) ?? [];
    let place = candidates.pop();
    while (place !== undefined && place < next) place = candidates.pop();
    if (place === undefined) parent.insertBefore(wanted, old[next] ?? null);
    else {
      dropUpTo(place);
      morphNode(old[next++] as Node, wanted);
    }
  }
  dropUpTo(old.length);
}

function morphNode(node: Node, model: Node): void {
  if (!(node instanceof HTMLElement && model instanceof HTMLElement)) {
    if (node.nodeValue !== model.nodeValue) node.nodeValue = model.nodeValue;
    return;
  }
  // It is the reader who opens a <details>.
  for (const name of node.getAttributeNames())
    if (!model.hasAttribute(name) && name !== "open") node.removeAttribute(name);
  for (const { name, value } of model.attributes) if (node.getAttribute(name) !== value) node.setAttribute(name, value);
  for (const name of HANDLERS) if (node[name] !== model[name]) Object.assign(node, { [name]: model[name] });
  const chosen = model instanceof HTMLSelectElement ? model.value : undefined;
  morphChildren(node, model);
  if (node instanceof HTMLSelectElement && node.value !== chosen) node.value = chosen ?? "";
}
