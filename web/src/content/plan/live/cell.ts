// Draws the Markdown of one table cell, and remembers where each piece of its text came from.

import type { SyntaxNode } from "@lezer/common";
import { shownMarkdown } from "../../../base/markdown/grammar";
import type { Span } from "../span";
import { citedNodes } from "./citations";
import { addressOf, linkTarget } from "./links";

/** A stretch that is highlighted, such as a commented passage. */
export type Overlay = Span & { className: string };

const ELEMENTS: Record<string, string> = {
  Emphasis: "em",
  StrongEmphasis: "strong",
  Strikethrough: "s",
  InlineCode: "code",
};
const MAY_HAVE_MARKS = /[*_~`[\\<]/;
const BREAK = /(<br ?\/?>)/i;
const ESCAPED_BAR = /(\\(?=\|))/;

const offsets = new WeakMap<Node, number>();

/** Each piece of text under `root`, with its offset in its cell's Markdown. */
export function piecesIn(root: Node): { node: Text; offset: number }[] {
  const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
  const pieces = [];
  for (let node = walker.nextNode(); node; node = walker.nextNode()) {
    const offset = offsets.get(node);
    if (offset !== undefined && node instanceof Text) pieces.push({ node, offset });
  }
  return pieces;
}

function plain(source: string, { from, to }: Span, isCode = false): Node[] {
  const nodes: Node[] = [];
  let offset = from;
  for (const [index, part] of source
    .slice(from, to)
    .split(isCode ? ESCAPED_BAR : BREAK)
    .entries()) {
    if (index % 2 === 1) {
      if (!isCode) nodes.push(document.createElement("br"));
      offset += part.length;
      continue;
    }
    for (const cited of citedNodes(part).filter(Boolean)) {
      const node = typeof cited === "string" ? new Text(cited) : cited;
      offsets.set(node.firstChild ?? node, offset);
      offset += node.textContent?.length ?? 0;
      nodes.push(node);
    }
  }
  return nodes;
}

/** The nodes' places count from the bar that `drawCell` puts before the source. */
function spanOf({ from, to }: Span): Span {
  return { from: from - 1, to: to - 1 };
}

function inlineNodes(source: string, node: SyntaxNode): Node[] {
  const { from, to } = spanOf(node);
  if (node.name.endsWith("Mark")) return [];
  if (node.name === "Escape") return plain(source, { from: from + 1, to });
  const target = node.name === "Link" ? linkTarget(node) : undefined;
  const name = target ? "span" : ELEMENTS[node.name];
  if (!name) return plain(source, { from, to });
  const element = document.createElement(name);
  const labelEnd = target && node.getChildren("LinkMark")[1]?.from;
  element.append(...inlineContent(source, node, labelEnd));
  if (target) {
    const written = spanOf(target);
    element.className = "plan-link";
    element.dataset.address = addressOf(target, source.slice(written.from, written.to)) ?? "";
  }
  return [element];
}

function inlineContent(source: string, parent: SyntaxNode, end = parent.to): Node[] {
  const isCode = parent.name === "InlineCode";
  const content: Node[] = [];
  let from = parent.from;
  for (let node = parent.firstChild; node && node.from < end; node = node.nextSibling) {
    content.push(...plain(source, spanOf({ from, to: node.from }), isCode));
    content.push(...inlineNodes(source, node));
    from = node.to;
  }
  return [...content, ...plain(source, spanOf({ from, to: end }), isCode)];
}

function overlay(holder: Element, { from, to, className }: Overlay): void {
  for (const { node, offset } of piecesIn(holder)) {
    const [start, end] = [Math.max(0, from - offset), Math.min(node.length, to - offset)];
    if (start >= end) continue;
    offsets.set(node.splitText(end), offset + end);
    const inside = node.splitText(start);
    offsets.set(inside, offset + start);
    const mark = Object.assign(document.createElement("mark"), { className });
    inside.replaceWith(mark);
    mark.append(inside);
  }
}

/** The overlays count from the start of `source`. */
export function drawCell(holder: Element, source: string, overlays: Overlay[]): void {
  const table = MAY_HAVE_MARKS.test(source) ? shownMarkdown.parse(`|${source} |\n|-|`) : undefined;
  const cell = table?.topNode.getChild("Table")?.getChild("TableHeader")?.getChild("TableCell");
  const whole = { from: 0, to: source.length };
  holder.replaceChildren(...(cell ? inlineContent(source, cell) : plain(source, whole)));
  for (const one of overlays) overlay(holder, one);
}
