// A page follows the plan a moment late. This carries a place between its text and a newer one.

import type { Span } from "../span";

export const PAGE = "[data-plan-page]";

/** The Markdown that each page's offsets count in. */
export const shownText = new WeakMap<Element, string>();

/** Finds the span again by the lines that it is on, or else by its own words. */
export function carried(span: Span, before: string, after: string): Span | undefined {
  if (before === after) return span;
  const start = span.from === 0 ? 0 : before.lastIndexOf("\n", span.from - 1) + 1;
  const end = `${before}\n`.indexOf("\n", span.to);
  const moved = (by: number): Span => ({ from: span.from + by, to: span.to + by });
  const lines = before.slice(start, end);
  for (const by of [0, after.length - before.length]) {
    if (start + by >= 0 && after.startsWith(lines, start + by)) return moved(by);
  }
  for (const { from, to } of [{ from: start, to: end }, span]) {
    const words = before.slice(from, to);
    const isOnly = (text: string): boolean => text.indexOf(words) === text.lastIndexOf(words);
    const found = after.indexOf(words);
    if (found >= 0 && isOnly(before) && isOnly(after)) return moved(found - from);
  }
  return undefined;
}
