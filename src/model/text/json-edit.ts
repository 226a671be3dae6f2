// Puts one member into JSON with comments, or takes it out. Every other byte stays, which jsonc-parser's `modify` does not promise.

import { createScanner, findNodeAtLocation, type Node, parseTree } from "jsonc-parser";
import { applyEdits, type Edit } from "./edits.ts";

const endOf = ({ offset, length }: Node): number => offset + length;

function nodeAt(text: string, path: readonly string[]): Node | undefined {
  const root = parseTree(text.replace(/^\uFEFF/, " "), [], { allowTrailingComma: true });
  return root && findNodeAtLocation(root, [...path]);
}

function commaAfter(text: string, member: Node | undefined): number | undefined {
  if (!member) return undefined;
  const scanner = createScanner(text, true);
  scanner.setPosition(endOf(member));
  scanner.scan();
  return text[scanner.getTokenOffset()] === "," ? scanner.getTokenOffset() : undefined;
}

function indentAt(text: string, offset: number): string {
  return /^[ \t]*/.exec(text.slice(text.lastIndexOf("\n", offset) + 1, offset))?.[0] ?? "";
}

/** Adds members at the end of the object at `path`, and makes what is missing on the way. A plain value there becomes that of `*`. */
export function withMembers(text: string, path: readonly string[], members: Record<string, unknown>): string {
  const eol = text.includes("\r\n") ? "\r\n" : "\n";
  const node = nodeAt(text, path);
  if (!node && path.length === 0) return withMembers(`${text}${/[^\n]$/.test(text) ? eol : ""}{}${eol}`, path, members);
  if (!node) return withMembers(text, path.slice(0, -1), { [path.at(-1) as string]: members });
  if (node.type !== "object") {
    const wrapped = `{ "*": ${text.slice(node.offset, endOf(node))} }`;
    return withMembers(applyEdits(text, [{ start: node.offset, end: endOf(node), text: wrapped }]), path, members);
  }

  const last = node.children?.at(-1);
  const closing = endOf(node) - 1;
  const end = text.slice(0, closing).trimEnd().length;
  const isOpen = text.slice(end, closing).includes("\n");
  const step = /^[ \t]+(?=")/m.exec(text)?.[0] ?? "  ";
  const outer = indentAt(text, node.offset);
  const before = last && !isOpen ? " " : eol + ((last && indentAt(text, last.offset)) || outer + step);
  const printed = Object.entries(members).map(([key, value]) => {
    const spread = JSON.stringify(value, null, step).replace(/\n[ \t]*/g, (gap) =>
      before === " " ? " " : before + gap.slice(1),
    );
    return `${before}${JSON.stringify(key)}: ${spread}`;
  });
  const hasComma = commaAfter(text, last) !== undefined;
  const added = printed.join(",") + (hasComma ? "," : "") + (last || isOpen ? "" : eol + outer);
  const start = last ? endOf(last) : end;
  return `${text.slice(0, start)}${last && !hasComma ? "," : ""}${text.slice(start, end)}${added}${text.slice(end)}`;
}

/** Takes out the member at `path` if it has this value, and each object around it that is then empty. */
export function withoutMember(text: string, path: readonly string[], value?: string): string {
  const node = nodeAt(text, path);
  const member = node?.parent;
  const isEmpty = node && /^\{\s*\}$/.test(text.slice(node.offset, endOf(node)));
  if (node && !member && isEmpty) return `${text.slice(0, node.offset)}{}${text.slice(endOf(node))}`;
  if (!member || (value === undefined ? !isEmpty : node.value !== value)) return text;

  const siblings = member.parent?.children ?? [];
  const own = commaAfter(text, member);
  const comma = own ?? commaAfter(text, siblings[siblings.indexOf(member) - 1]);
  const gap = text.slice(0, member.offset).trimEnd().length;
  // The line break before it may end a comment, so it stays while something follows on this line.
  const sharesLine = !/^,?[ \t]*\r?\n/.test(text.slice(endOf(member)));
  const start = sharesLine && text.slice(gap, member.offset).includes("\n") ? member.offset : gap;
  const edits: Edit[] = [{ start, end: endOf(member), text: "" }];
  if (comma !== undefined) edits.push({ start: comma, end: comma + 1, text: "" });
  edits.sort((a, b) => a.start - b.start);
  return withoutMember(applyEdits(text, edits), path.slice(0, -1));
}
