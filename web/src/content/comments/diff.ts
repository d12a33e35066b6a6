// Finds the words that are selected in a diff, in the plan as it is now.

import type { Span } from "../plan/span";

/** Its attribute holds the line's Markdown. A removed line has none. */
const LINE = "[data-diff-line]";

/** The lines of a diff in the plan's pane that `range` touches. */
export function diffLinesIn(range: Range): HTMLElement[] {
  const lines = document.querySelectorAll<HTMLElement>(`[data-testid=plan] ${LINE}`);
  return [...lines].filter((line) => line.textContent?.trim() && range.intersectsNode(line));
}

/** The lines must be in the plan together, and once. */
export function spanInDiff(lines: HTMLElement[], range: Range, markdown: string): Span | undefined {
  const sources = lines.map(({ dataset }) => dataset.diffLine ?? "");
  const plan = [...markdown.matchAll(/^.*\S.*$/gm)];
  const starts = [...plan.keys()].filter((start) =>
    sources.every((source, index) => plan[start + index]?.[0] === source),
  );
  const found = starts.flatMap((start) => plan.slice(start, start + lines.length));
  const [first, last] = [found[0], found.at(-1)];
  if (!first || !last || starts.length > 1) return undefined;

  /** Counts from the line's end, since a diff shows a list's mark as another sign. */
  function offset(index: number, node: Node, at: number): number | undefined {
    const line = lines.at(index);
    const source = found.at(index);
    if (!source || !line?.contains(node)) return undefined;
    const rest = new Range();
    rest.selectNodeContents(line);
    rest.setStart(node, at);
    return source.index + Math.max(0, source[0].length - rest.toString().length);
  }
  return {
    from: offset(0, range.startContainer, range.startOffset) ?? first.index,
    to: offset(-1, range.endContainer, range.endOffset) ?? last.index + last[0].length,
  };
}
