// Finds what a member is pointing at, in the editor or on a page, as a part of the plan.

import { syntaxTree } from "@codemirror/language";
import type { EditorView } from "@codemirror/view";
import type { SyntaxNode } from "@lezer/common";
import { CELL_FIELD } from "../plan/live/cellField";
import { spanInTable, TABLE_FIGURE } from "../plan/live/table";
import { carried, PAGE, shownText } from "../plan/reading/shown";
import type { Span } from "../plan/span";
import { diffLinesIn, spanInDiff } from "./diff";
import { spanOf } from "./page";

const CONTAINERS = new Set(["Document", "Blockquote", "ListItem"]);
const PICTURES = "img, .remote-picture";
/** Blocks that have no words to select. */
export const WORDLESS = [
  `.cm-content :is(.plan-figure, .plan-rule, ${PICTURES}):not(.cm-widgetBuffer, .plan-figure *)`,
  `${PAGE} :is(.plan-diagram, hr, ${PICTURES}):not(.plan-diagram *)`,
].join();

export type Target = {
  element: Element;
  /** Its last line of words, or all of a block. */
  box: () => DOMRect | undefined;
  /** Unset if a page shows text that the plan no longer has. */
  span: () => Span | undefined;
  isBlock?: boolean;
};

/** The paragraph, heading, table or the like around a position. */
function blockAround({ state }: EditorView, position: number): Span | undefined {
  const side = position === state.doc.lineAt(position).to ? -1 : 1;
  let node: SyntaxNode = syntaxTree(state).resolve(position, side);
  while (node.parent && !CONTAINERS.has(node.parent.name)) node = node.parent;
  if (node.name.endsWith("Mark")) return state.doc.lineAt(position);
  return node.parent ? { from: node.from, to: node.to } : undefined;
}

/** What a range of `page` shows of the plan as it is now. */
function inPlan(editor: EditorView, page: Element, find: (shown: string) => Span | undefined) {
  const markdown = editor.state.doc.toString();
  const shown = shownText.get(page) ?? markdown;
  const span = find(shown);
  return span && carried(span, shown, markdown);
}

export function spanOnPage(editor: EditorView, page: Element, range: Range): Span | undefined {
  return inPlan(editor, page, (shown) => spanOf(page, shown, range));
}

/** On a page, by the offsets of the text that it shows. */
export function sourceOf(editor: EditorView, element: Element): Span | undefined {
  if (editor.contentDOM.contains(element)) return blockAround(editor, editor.posAtDOM(element));
  const { from, to } = element.closest<HTMLElement>("[data-from]")?.dataset ?? {};
  return from && to ? { from: Number(from), to: Number(to) } : undefined;
}

export function blockTarget(editor: EditorView, element: Element): Target {
  const page = element.closest(PAGE);
  const source = (): Span | undefined => sourceOf(editor, element);
  const span = page ? () => inPlan(editor, page, source) : source;
  return { element, box: () => element.getBoundingClientRect(), span, isBlock: true };
}

/** The selected words. */
export function selectedTarget(editor: EditorView): Target | undefined {
  const main = (): Span => editor.state.selection.main;
  const field = document.activeElement;
  if (field instanceof HTMLTextAreaElement && field.matches(CELL_FIELD)) {
    if (!field.value.slice(field.selectionStart, field.selectionEnd).trim()) return undefined;
    return { element: field, box: () => field.getBoundingClientRect(), span: main };
  }
  const selection = getSelection();
  if (!selection?.rangeCount || selection.toString().trim() === "") return undefined;
  const range = selection.getRangeAt(0);
  const start = range.startContainer;
  const inner = start instanceof Element ? start : start.parentElement;
  const element = inner?.closest(`${PAGE}, ${TABLE_FIGURE}, .cm-content`);
  const box = () => [...range.getClientRects()].findLast(({ width }) => width > 0);
  if (!inner || !element) {
    const lines = diffLinesIn(range);
    const span = () => spanInDiff(lines, range, editor.state.doc.toString());
    return lines[0] && { element: lines[0], box, span };
  }
  const block = inner.closest(WORDLESS);
  if (block?.contains(range.endContainer)) return blockTarget(editor, block);
  if (element.matches(PAGE))
    return { element, box, span: () => spanOnPage(editor, element, range) };
  if (element === editor.contentDOM) return { element, box, span: main };
  return { element, box, span: () => spanInTable(editor, element, range) };
}

/** The block that has the cursor, or on a page the focus. */
export function focusedSpan(editor: EditorView): Span | undefined {
  const focus = document.activeElement;
  if (focus?.closest(PAGE)) return blockTarget(editor, focus).span();
  const { main } = editor.state.selection;
  if (!editor.contentDOM.contains(focus)) return undefined;
  return main.empty ? blockAround(editor, main.head) : main;
}
