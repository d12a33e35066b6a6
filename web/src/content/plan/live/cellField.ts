// The field in which a table's cell is typed. It mirrors the editor's text and selection.

import type { Extension, StateCommand } from "@codemirror/state";
import { EditorView, keymap, runScopeHandlers, ViewPlugin } from "@codemirror/view";
import { yUndoManagerKeymap } from "y-codemirror.next";
import { isComposing } from "../../../base/ui/keys";
import { leaveTable, nextCell, nextRow, previousCell, stepRow } from "../table/commands";
import { CELL_SCOPE, editCells, editedCell } from "../table/editing";
import type { Place } from "../table/model";
import { fieldOf, typed } from "../table/typing";
import { cellElement, markEdited, TABLE_FIGURE } from "./table";

export const CELL_FIELD = ".plan-cell-field textarea";

class CellField {
  readonly holder = document.createElement("div");
  private readonly field = this.holder.appendChild(document.createElement("textarea"));
  private readonly listening = new AbortController();
  /** It has the focus, or lost it only because the table was drawn anew. */
  private holdsFocus = false;
  /** The editor's selection as the field last showed it. The field's own may be a moment ahead. */
  private shownSelection = "";
  private shownText = "";
  private readonly resizing = new ResizeObserver(() => requestAnimationFrame(() => this.fit()));

  constructor(private readonly view: EditorView) {
    this.holder.className = "plan-cell-field";
    Object.assign(this.field, { rows: 1, dir: "auto", enterKeyHint: "next" });
    this.resizing.observe(this.holder);
    const options = { signal: this.listening.signal };
    this.field.addEventListener("input", () => this.write(), options);
    this.field.addEventListener("keydown", (event) => this.press(event), options);
    // The browser says it at once, which may be in the middle of one of the editor's updates.
    this.field.addEventListener("blur", () => setTimeout(() => this.closeIfLeft()), options);
    document.addEventListener("selectionchange", () => this.select(), options);
  }

  destroy(): void {
    this.listening.abort();
    this.resizing.disconnect();
  }

  private get place(): Place | undefined {
    return this.view.state.field(editedCell);
  }

  /** Puts the field in the cell that is being edited, or takes it away. */
  follow(asked: boolean): void {
    const { view, holder, field, place } = this;
    const active = document.activeElement;
    const hadFocus = active === field || (this.holdsFocus && active === document.body);
    const cell = place && this.elementOf(place);
    if (!place || !cell) {
      if (!holder.parentNode) return;
      this.holdsFocus = false;
      if (hadFocus) view.focus();
      this.moveTo(undefined);
      // The editor learns of its focus now, before the next key.
      if (hadFocus) view.dispatch({});
      return;
    }
    const moved = holder.parentNode !== cell;
    if (moved) this.moveTo(cell);
    this.show(place, moved);
    if (asked || hadFocus || view.hasFocus) {
      this.holdsFocus = true;
      field.focus({ preventScroll: true });
    }
  }

  private moveTo(cell: HTMLElement | undefined): void {
    const { holder } = this;
    if (holder.parentElement) markEdited(holder.parentElement, false);
    holder.remove();
    if (cell) markEdited(cell, true);
    cell?.append(holder);
  }

  /** Makes the field as high as its text. */
  private fit(): void {
    const { holder, field } = this;
    if (!holder.isConnected) return;
    field.style.height = "0";
    const height = `${field.scrollHeight}px`;
    field.style.height = "";
    if (holder.style.height === height) return;
    holder.style.height = height;
    this.view.requestMeasure();
  }

  private elementOf({ table, rowIndex, column }: Place): HTMLElement | undefined {
    const { view } = this;
    const { from } = view.state.doc.lineAt(table.from);
    const figures = [...view.contentDOM.querySelectorAll(TABLE_FIGURE)];
    const figure = figures.find((one) => view.posAtDOM(one) === from);
    return figure && cellElement(figure, rowIndex, column);
  }

  private show(place: Place, moved: boolean): void {
    const { view, field } = this;
    const { from, text } = fieldOf(view.state, place);
    const { main } = view.state.selection;
    const [start, end] = [main.from - from, main.to - from];
    // Setting either would end a composition, so each is set only if it differs.
    const rewritten = field.value !== text;
    if (rewritten) field.value = text;
    const reselected = moved || rewritten || this.shownSelection !== `${start} ${end}`;
    this.shownSelection = `${start} ${end}`;
    if (reselected && (field.selectionStart !== start || field.selectionEnd !== end)) {
      field.setSelectionRange(start, end, main.head < main.anchor ? "backward" : "forward");
    }
    if (!moved && this.shownText === text) return;
    this.shownText = text;
    const row = place.rowIndex === 0 ? "Header" : `Row ${place.rowIndex}`;
    field.ariaLabel = `${row}, column ${place.column + 1}`;
    this.fit();
  }

  private write(): void {
    const { view, field, place } = this;
    if (place) view.dispatch(typed(view.state, place, field.value, field.selectionEnd));
  }

  private select(): void {
    const { view, field, place } = this;
    if (!place || document.activeElement !== field) return;
    const { from, text } = fieldOf(view.state, place);
    const [start, end] = [from + field.selectionStart, from + field.selectionEnd];
    const { main } = view.state.selection;
    if (text !== field.value || (main.from === start && main.to === end)) return;
    const [anchor, head] = field.selectionDirection === "backward" ? [end, start] : [start, end];
    view.dispatch({ selection: { anchor, head }, userEvent: "select" });
  }

  private press(event: KeyboardEvent): void {
    if (isComposing(event)) return;
    this.select();
    const { value, selectionStart, selectionEnd, clientHeight } = this.field;
    // In a cell of several lines, the arrows first move through those.
    const staysInside =
      (event.key === "ArrowUp" && selectionStart > 0) ||
      (event.key === "ArrowDown" && selectionEnd < value.length);
    if (staysInside && clientHeight > 1.5 * this.view.defaultLineHeight) return;
    if (runScopeHandlers(this.view, event, CELL_SCOPE)) event.preventDefault();
  }

  private closeIfLeft(): void {
    const active = document.activeElement;
    if (!this.place || active === this.field || this.listening.signal.aborted) return;
    this.holdsFocus = false;
    if (!active?.closest("[role=toolbar]")) this.view.dispatch({ effects: editCells.of(false) });
  }
}

const plugin = ViewPlugin.fromClass(CellField);

const breakLine: StateCommand = ({ state, dispatch }) => {
  dispatch(state.update(state.replaceSelection("<br>"), { userEvent: "input" }));
  return true;
};

const keys = [
  { key: "Tab", run: nextCell, shift: previousCell },
  { key: "Enter", run: nextRow, shift: breakLine },
  { key: "ArrowDown", run: stepRow(1) },
  { key: "ArrowUp", run: stepRow(-1) },
  { key: "Escape", run: leaveTable },
  ...yUndoManagerKeymap,
];

export const cellField: Extension = [
  editedCell,
  plugin,
  keymap.of(keys.map((binding) => ({ ...binding, scope: CELL_SCOPE }))),
  EditorView.updateListener.of(({ view, transactions }) => {
    const asked = transactions.some(({ effects }) => effects.some((one) => one.is(editCells)));
    view.plugin(plugin)?.follow(asked);
  }),
  // A wide table scrolls by itself, which the editor does not know.
  EditorView.scrollHandler.of((view, range) => {
    const holder = view.plugin(plugin)?.holder;
    if (!holder?.isConnected || range.head !== view.state.selection.main.head) return false;
    holder.parentElement?.scrollIntoView({ block: "nearest", inline: "nearest" });
    return true;
  }),
];
