// Reads a plan as GitHub does: CommonMark and GFM, then HTML, then the allow-list.

import Slugger from "github-slugger";
import type { Element, RootContent } from "hast";
import { raw } from "hast-util-raw";
import { sanitize } from "hast-util-sanitize";
import type { Html } from "mdast";
import { fromMarkdown } from "mdast-util-from-markdown";
import { gfmFromMarkdown } from "mdast-util-gfm";
import { toHast } from "mdast-util-to-hast";
import { gfm } from "micromark-extension-gfm";
import { VFile } from "vfile";
import { undisguised } from "../../../../base/markdown/bidi";
import type { Span } from "../../span";
import { INLINE, SCHEMA, TABLE_FRAME } from "./allowed";
import { htmlSorter } from "./html";
import { prepare } from "./prepare";
import { type Block, type Child, type Part, textOf } from "./tree";

/** Elements inside each other. */
const DEPTH_MAX = 100;
const PHRASING = new Set([...INLINE, "words", "fold"]);

/** Throws a RangeError for a text past the limits. */
export function parse(written: string): Block[] {
  // The parser does not count a byte order mark, which would move every offset.
  const markdown = undisguised(written).replace(/^\ufeff/, " ");
  const syntax = fromMarkdown(markdown, {
    extensions: [gfm()],
    mdastExtensions: [gfmFromMarkdown()],
  });
  prepare(syntax, markdown);
  const sort = htmlSorter(markdown);
  // In a list of their own, the pieces would each be put on a line.
  const pieces = (_: unknown, node: Html) => ({ type: "root", children: sort(node) }) as never;
  const html = toHast(syntax, { clobberPrefix: "", handlers: { html: pieces } });
  const safe = sanitize(raw(html, { file: new VFile(markdown) }), SCHEMA);
  const slugger = new Slugger();

  function convert(node: RootContent, depth: number): Child[] {
    if (depth > DEPTH_MAX) throw new RangeError("Too deeply nested.");
    if (node.type === "text") {
      const text = undisguised(node.value);
      if (!text.trim()) return [text];
      return [{ tag: "words", attributes: {}, children: [text], ...spanOf(node) }];
    }
    if (node.type !== "element") return [];
    const part: Part = {
      tag: node.tagName,
      attributes: attributesOf(node),
      children: node.children.flatMap((child) => convert(child, depth + 1)),
      ...spanOf(node),
    };
    if (part.tag === "section") part.children = part.children.filter(isNoFootnoteLabel);
    if (TABLE_FRAME.includes(part.tag)) part.children = part.children.filter(isPart);
    if (/^h\d$/.test(part.tag)) part.attributes.slug = slugger.slug(textOf(part).trim());
    return [part.tag === "pre" ? fence(part) : part];
  }

  const top = "children" in safe ? safe.children.flatMap((node) => convert(node, 0)) : [];
  return inBlocks(top).map((part) => ({ ...extent(part), json: JSON.stringify(part) }));
}

function isPart(child: Child | undefined): child is Part {
  return typeof child === "object";
}

/** The footnotes begin with a heading, which GitHub does not show. A later one was written. */
function isNoFootnoteLabel(child: Child, index: number): boolean {
  return index > 0 || !isPart(child) || child.attributes.id !== "footnote-label";
}

function spanOf({ position }: RootContent): Partial<Span> {
  const [from, to] = [position?.start.offset ?? -1, position?.end.offset ?? -1];
  return from >= 0 && to > from ? { from, to } : {};
}

function attributesOf({ properties }: Element): Part["attributes"] {
  const entries = Object.entries(properties).map(([name, value]) => [
    name,
    typeof value === "number" || typeof value === "boolean" ? value : undisguised(String(value)),
  ]);
  return Object.fromEntries(entries);
}

/** A `pre` that holds nothing but code. */
function fence(pre: Part): Part {
  const [code, other] = pre.children;
  if (!isPart(code) || code.tag !== "code" || other) return pre;
  if (code.children.some((child) => isPart(child) && child.tag !== "words")) return pre;
  const language = String(code.attributes.className ?? "").replace("language-", "");
  const children = [textOf(code).replace(/\n$/, "")];
  return { ...pre, tag: "fence", attributes: { language: language.toLowerCase() }, children };
}

/** An element that was never closed has no end of its own, and the footnotes have no place. */
function extent(part: Part): Span {
  let { from = Number.POSITIVE_INFINITY, to = 0 } = part;
  for (const inner of part.children.filter(isPart).map(extent)) {
    if (inner.to > 0) [from, to] = [Math.min(from, inner.from), Math.max(to, inner.to)];
  }
  return { from: Math.min(from, to), to };
}

/** Words and folds that stand between blocks are given a paragraph. */
function inBlocks(children: Child[]): Part[] {
  const blocks: Part[] = [];
  let loose: Part | undefined;
  for (const child of children) {
    if (isPart(child) && !PHRASING.has(child.tag)) {
      blocks.push(child);
      loose = undefined;
    } else if (loose) {
      loose.children.push(child);
    } else if (isPart(child)) {
      loose = { tag: "p", attributes: {}, children: [child] };
      blocks.push(loose);
    }
  }
  return blocks;
}
