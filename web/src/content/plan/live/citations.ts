// Citations in the editor. A click opens one, unless the cursor is in it to change it.

import type { Extension } from "@codemirror/state";
import { EditorView, keymap } from "@codemirror/view";
import {
  type Citation,
  citationOpener,
  findCitations,
  splitCitations,
} from "../../../base/markdown/citation";
import type { Span } from "../span";
import type { Canvas } from "./canvas";

const CLASS = "plan-citation";

export function dressCitations(canvas: Canvas, visible: Span): void {
  for (const line of canvas.lines(visible)) {
    for (const { from, to } of findCitations(line.text)) {
      const span = { from: line.from + from, to: line.from + to };
      const attributes = { "data-citation": canvas.text(span) };
      if (!canvas.revealed(span)) canvas.mark(span, { class: CLASS, attributes });
    }
  }
}

/** The same for a figure, which builds its own elements. */
export function citedNodes(text: string): (Node | string)[] {
  return splitCitations<Node | string>(text, String, (label) => {
    const element = Object.assign(document.createElement("span"), { className: CLASS });
    element.dataset.citation = label;
    element.append(label);
    return element;
  });
}

function open(citation: Citation | undefined): boolean {
  const opener = citationOpener.get();
  if (citation) opener?.(citation);
  return Boolean(citation && opener);
}

function openAtCursor({ state }: EditorView): boolean {
  const line = state.doc.lineAt(state.selection.main.head);
  const column = state.selection.main.head - line.from;
  return open(findCitations(line.text).find(({ from, to }) => from <= column && column <= to));
}

export const citationOpening: Extension = [
  keymap.of([{ key: "Alt-Enter", run: openAtCursor }]),
  EditorView.domEventHandlers({
    mousedown({ button, shiftKey, target }) {
      if (button !== 0 || shiftKey || !(target instanceof Element)) return false;
      const label = target.closest("[data-citation]")?.getAttribute("data-citation");
      return open(findCitations(label ?? "")[0]);
    },
  }),
];
