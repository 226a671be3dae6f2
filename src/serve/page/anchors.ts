/** Gives each heading of one text, in order, the anchor that it has on GitHub. */
export function anchorMaker(): (heading: string) => string {
  const counts = new Map<string, number>();
  return (heading) => {
    const anchor = heading
      .trim()
      .toLowerCase()
      .replace(/[^\p{L}\p{M}\p{N} _-]/gu, "")
      .replaceAll(" ", "-");
    const earlier = counts.get(anchor) ?? 0;
    counts.set(anchor, earlier + 1);
    return earlier > 0 ? `${anchor}-${earlier}` : anchor;
  };
}

/** The index of the line that an anchor such as `L12` or `quick-start` names in a file's source, or -1. */
export function lineAt(lines: string[], at: string): number {
  if (/^L\d+$/.test(at)) return Number(at.slice(1)) <= lines.length ? Number(at.slice(1)) - 1 : -1;
  const anchorOf = anchorMaker();
  return lines.findIndex((line) => /^#{1,6} /.test(line) && anchorOf(line.replace(/^#+/, "")) === at.toLowerCase());
}
