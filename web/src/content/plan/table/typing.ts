// Turns what is typed in a cell's field into the smallest edit that keeps its table a table.

import type { EditorState, TransactionSpec } from "@codemirror/state";
import { undisguised } from "../../../base/markdown/bidi";
import type { Span } from "../span";
import { escapeForCell, type Place } from "./model";

const LOW_SURROGATE = /[\udc00-\udfff]/;

/** What the field holds: the cell's words, and any spaces between them and the cursor. */
export function fieldOf(state: EditorState, { cell }: Place): Span & { text: string } {
  const { main } = state.selection;
  const [from, to] = [Math.min(cell.words.from, main.from), Math.max(cell.words.to, main.to)];
  return { from, to, text: undisguised(state.sliceDoc(from, to)) };
}

/** How much the two share at each end. A change ends at the caret, if it can. */
function shared(old: string, text: string, caret: number): [number, number] {
  const most = Math.min(old.length, text.length);
  let tail = 0;
  while (tail < Math.min(most, text.length - caret) && old.at(-1 - tail) === text.at(-1 - tail)) {
    tail += 1;
  }
  if (tail > 0 && LOW_SURROGATE.test(text.charAt(text.length - tail))) tail -= 1;
  let head = 0;
  while (head < most - tail && old[head] === text[head]) head += 1;
  if (head > 0 && LOW_SURROGATE.test(text.charAt(head))) head -= 1;
  return [head, tail];
}

/** The edit after which the field of `place` holds `value`. */
export function typed(
  state: EditorState,
  place: Place,
  value: string,
  valueCaret: number,
): TransactionSpec {
  const { row, cell, column } = place;
  const field = fieldOf(state, place);
  const text = escapeForCell(value);
  const caret = escapeForCell(value.slice(0, valueCaret)).length;
  const [head, tail] = shared(field.text, text, caret);
  const insert = text.slice(head, text.length - tail);

  // Without its outer bars, a row could turn into a list or a heading, or lose an empty cell.
  const opening = column === 0 && !row.opened ? "| " : "";
  const isOpenEnded = column === row.cells.length - 1 && !row.closed;
  const wouldEscapeBar = text.endsWith("\\") && field.to === cell.to;
  const closing = isOpenEnded ? " |" : wouldEscapeBar ? " " : "";
  return {
    changes: [
      { from: row.from, insert: opening },
      { from: field.from + head, to: field.to - tail, insert },
      { from: cell.to, insert: closing },
    ],
    selection: { anchor: opening.length + field.from + caret },
    userEvent: "input.type",
    scrollIntoView: true,
  };
}
