// Translates between places in the Markdown and places on a page that shows it.

import { spanAt } from "../plan/reading/place";
import { carried, shownText } from "../plan/reading/shown";
import type { Span } from "../plan/span";

/** A stretch of a text node, from `offset` to `end`, and where the Markdown has it. */
type Piece = Span & { node: Node; offset: number; end: number };

/** What the page adds to the Markdown's own words. */
const ADDED = "button, svg, [data-added], .visually-hidden";
const OPENING_FENCE = /(?:```|~~~).*\n/y;
const ENTITY = /&(?:#\d{1,7}|#x[\da-f]{1,6}|[a-z][a-z\d]{1,31});/iy;

function matchAt(pattern: RegExp, text: string, at: number): string {
  pattern.lastIndex = at;
  return pattern.exec(text)?.[0] ?? "";
}

/** The innermost parts for which `wanted` holds, and for all that are around them. */
function leavesOf(outer: Element, wanted: (part: HTMLElement) => boolean): HTMLElement[] {
  return [...outer.children].flatMap((child) => {
    if (!(child instanceof HTMLElement) || child.matches(ADDED)) return [];
    const isPart = child.dataset.from !== undefined;
    if (child.dataset.block && !wanted(child)) return [];
    if (!isPart || child.querySelector("[data-from]")) return leavesOf(child, wanted);
    return wanted(child) ? [child] : [];
  });
}

/** A part's text is its source without the marks, so each letter is found after the one before. */
function piecesOf(leaf: HTMLElement, markdown: string): Piece[] {
  const { from, to } = spanAt(leaf);
  const walker = document.createTreeWalker(leaf, NodeFilter.SHOW_TEXT);
  const pieces: Piece[] = [];
  let done = from + (leaf.dataset.fence ? matchAt(OPENING_FENCE, markdown, from).length : 0);
  for (let node = walker.nextNode(); node; node = walker.nextNode()) {
    if (node.parentElement?.closest(ADDED)) continue;
    const text = node.textContent ?? "";
    for (const { 0: letter, index: offset } of text.matchAll(/[^ \t\r\n]/gu)) {
      let at = done;
      let entity = "";
      for (; at < to; at++) {
        entity = markdown[at] === "&" && !leaf.dataset.fence ? matchAt(ENTITY, markdown, at) : "";
        if (text.startsWith(entity, offset)) entity = "";
        if (entity || markdown.startsWith(letter, at)) break;
      }
      if (at >= to) continue;
      done = at + (entity || letter).length;
      pieces.push({ node, offset, end: offset + letter.length, from: at, to: done });
    }
  }
  return pieces;
}

/** The part of the page that shows `wanted`. Where that has no words, the element that stands for it. */
export function rangeOf(page: Element, markdown: string, wanted: Span): Range | undefined {
  const shown = shownText.get(page) ?? markdown;
  const span = carried(wanted, markdown, shown) ?? wanted;
  const overlaps = ({ from, to }: Span): boolean => from < span.to && to > span.from;
  const leaves = leavesOf(page, (part) => overlaps(spanAt(part)));
  const pieces = leaves.flatMap((leaf) => piecesOf(leaf, shown)).filter(overlaps);
  const [first, last, range] = [pieces[0], pieces.at(-1), new Range()];
  if (first && last) {
    range.setStart(first.node, first.offset);
    range.setEnd(last.node, last.end);
  } else if (leaves[0]) range.selectNodeContents(leaves[0]);
  else return undefined;
  return range;
}

/** The part of the Markdown that `range` shows. A caret gives an empty span. */
export function spanOf(page: Element, markdown: string, range: Range): Span | undefined {
  const shown = shownText.get(page) ?? markdown;
  const covered = leavesOf(page, (part) => range.intersectsNode(part))
    .flatMap((leaf) => piecesOf(leaf, shown))
    .filter(({ node, offset, end }) => {
      const slack = range.collapsed ? 1 : 0;
      if (node === range.startContainer && end + slack <= range.startOffset) return false;
      if (node === range.endContainer && offset - slack >= range.endOffset) return false;
      return range.intersectsNode(node);
    });
  const [first, last] = [covered[0], covered.at(-1)];
  if (!first || !last) return undefined;
  const caret = last.offset < range.endOffset ? last.to : last.from;
  const span = range.collapsed ? { from: caret, to: caret } : { from: first.from, to: last.to };
  return carried(span, shown, markdown);
}
