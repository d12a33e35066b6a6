// Knows which table the cursor is in, and whether that one is being edited cell by cell.
//
// The editor's selection is the one truth: the cell in hand is the cell that holds it.

import { syntaxTree } from "@codemirror/language";
import { type EditorState, StateEffect, StateField } from "@codemirror/state";
import type { SyntaxNode } from "@lezer/common";
import type { Span } from "../span";
import { type Place, placeIn, readTable } from "./model";

/** A figure is drawn whole, while source is drawn only where it is on screen. */
const TABLE_CHARS = 50_000;

/** The scope of the key bindings that work in a cell's field. */
export const CELL_SCOPE = "cell";

/** Starts or ends editing in cells. Without it, a table shows its Markdown at the cursor. */
export const editCells = StateEffect.define<boolean>();

/** Whether a table is shown as one, and not as its Markdown. */
export function isDrawn(table: SyntaxNode): boolean {
  return table.matchContext(["Document"]) && table.to - table.from <= TABLE_CHARS;
}

export function tableAround(state: EditorState, position: number): SyntaxNode | undefined {
  for (const side of [-1, 1] as const) {
    const inner = syntaxTree(state).resolveInner(position, side);
    for (let node: SyntaxNode | null = inner; node; node = node.parent) {
      if (node.name === "Table") return node;
    }
  }
  return undefined;
}

function cursorIn(state: EditorState, span: Span | undefined): Place | undefined {
  const table = span && readTable(state.sliceDoc(span.from, span.to), span.from);
  return table && placeIn(table, state.selection.main);
}

export const editedCell = StateField.define<Place | undefined>({
  create: () => undefined,
  update(place, { effects, changes, docChanged, selection, state }) {
    const asked = effects.findLast((effect) => effect.is(editCells))?.value;
    if (!(asked ?? place) || state.readOnly) return undefined;
    if (place && !docChanged && !selection) return place;
    const { head } = state.selection.main;
    // On a busy machine the parser falls behind a key, which must not cost the cell its focus.
    if (place && syntaxTree(state).length < head) {
      const { from, to } = place.table;
      return cursorIn(state, { from: changes.mapPos(from, -1), to: changes.mapPos(to, 1) });
    }
    const node = tableAround(state, head);
    return node && isDrawn(node) ? cursorIn(state, node) : undefined;
  },
});

/** The cell at the cursor, in a table that is drawn or shows its Markdown. */
export function cellAtCursor(state: EditorState): Place | undefined {
  const edited = state.field(editedCell, false);
  return edited ?? cursorIn(state, tableAround(state, state.selection.main.head));
}
