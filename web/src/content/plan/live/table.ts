// Draws a Markdown table as a table. A click on a cell starts editing that cell.

import { type EditorView, type Rect, WidgetType } from "@codemirror/view";
import { addZoom } from "../diagram/zoom";
import type { Span } from "../span";
import { toCell } from "../table/commands";
import { type Cell, placeIn, readTable, type Table } from "../table/model";
import { drawCell, type Overlay, piecesIn } from "./cell";

export const TABLE_FIGURE = ".plan-table";

const ROW_PIXELS = 38;
/** In a longer table, a column is not resized at each key, which lays out every row again. */
const LIVE_ROWS = 50;
const EDITED = "plan-cell-edited";
/** Where another member's caret stands in a cell: its distance from the corner, and its height. */
const CARET = { inset: 8, height: 20 };

/** What each figure shows, with places that count from its start. */
const tables = new WeakMap<Element, Table>();
/** What each row and cell was last drawn from. */
const drawn = new WeakMap<Element, string>();
/** How to draw a cell whose drawing waits until it is left. */
const overdue = new WeakMap<Element, () => void>();
const zoomRemovers = new WeakMap<Element, () => void>();

function alignment(dashes: string): string {
  if (!dashes.endsWith(":")) return "start";
  return dashes.startsWith(":") ? "center" : "end";
}

export function cellElement(figure: Element, rowIndex: number, column: number) {
  return figure.querySelector("table")?.rows[rowIndex]?.cells[column];
}

export function markEdited(cell: Element, edited: boolean): void {
  cell.classList.toggle(EDITED, edited);
  overdue.get(cell)?.();
}

function positionOf(node: Node): { rowIndex: number; column: number } | undefined {
  const element = node instanceof Element ? node : node.parentElement;
  const cell = element?.closest<HTMLTableCellElement>("th, td");
  const row = cell?.closest("tr");
  return cell && row ? { rowIndex: row.rowIndex, column: cell.cellIndex } : undefined;
}

/** The part of the plan that `range` shows of a figure. A caret gives an empty span. */
export function spanInTable(view: EditorView, figure: Element, range: Range): Span | undefined {
  const origin = view.posAtDOM(figure);
  const spans = piecesIn(figure).flatMap(({ node, offset }) => {
    const position = range.intersectsNode(node) ? positionOf(node) : undefined;
    const cell = position && tables.get(figure)?.rows[position.rowIndex]?.cells[position.column];
    if (!cell) return [];
    const start = origin + cell.words.from + offset;
    const from = start + (node === range.startContainer ? range.startOffset : 0);
    const to = start + (node === range.endContainer ? range.endOffset : node.length);
    return from < to || range.collapsed ? [{ from, to }] : [];
  });
  const [first, last] = [spans[0], spans.at(-1)];
  return first && last && { from: first.from, to: last.to };
}

/** A press that opens a link or a citation, which is the editor's to handle. */
function opens(event: Event): boolean {
  if (!(event instanceof MouseEvent && event.target instanceof Element)) return false;
  const links = event.metaKey || event.ctrlKey ? "" : "[aria-readonly=true] ";
  const opened = `${links}[data-address], :root[data-citations] [data-citation]`;
  return event.target.closest(opened) !== null;
}

function editClicked(view: EditorView, figure: HTMLElement, event: MouseEvent): void {
  const { target } = event;
  if (view.state.readOnly || opens(event) || !(target instanceof Element)) return;
  const selection = getSelection();
  const range = selection?.rangeCount ? selection.getRangeAt(0) : undefined;
  const inCell = range && target.closest("th, td")?.contains(range.startContainer);
  const position = positionOf(target);
  // Words that were dragged over are for copying, or for a comment.
  if (!position || target.matches("textarea") || (inCell && !range.collapsed)) return;

  const from = view.posAtDOM(figure);
  const table = readTable(view.state.sliceDoc(from, from + (tables.get(figure)?.to ?? 0)), from);
  const spec = table && toCell(view.state, table, position);
  const caret = inCell ? spanInTable(view, figure, range) : undefined;
  if (spec) view.dispatch(caret ? { ...spec, selection: { anchor: caret.from } } : spec);
}

export class TableFigure extends WidgetType {
  /** `source` is whole lines, and the overlays count from its start. */
  constructor(
    private readonly source: string,
    private readonly overlays: Overlay[],
  ) {
    super();
  }

  override eq({ source, overlays }: TableFigure): boolean {
    return source === this.source && JSON.stringify(overlays) === JSON.stringify(this.overlays);
  }

  override get estimatedHeight(): number {
    return (this.source.split("\n").length - 1) * ROW_PIXELS;
  }

  override ignoreEvent(event: Event): boolean {
    return !(event.type === "mousedown" && opens(event));
  }

  override coordsAt(figure: HTMLElement, offset: number): Rect | null {
    const table = tables.get(figure);
    const place = table && placeIn(table, { from: offset, to: offset });
    const box = place && cellElement(figure, place.rowIndex, place.column)?.getBoundingClientRect();
    if (!box) return null;
    const left = Math.min(box.left + CARET.inset, figure.getBoundingClientRect().right);
    const top = box.top + CARET.inset;
    return { left, right: left, top, bottom: top + CARET.height };
  }

  toDOM(view: EditorView): HTMLElement {
    const figure = document.createElement("div");
    figure.className = "plan-table";
    // It takes a click's focus. The editor would put its own selection in place of one made here.
    figure.tabIndex = -1;
    const scroller = figure.appendChild(document.createElement("div"));
    scroller.appendChild(document.createElement("table")).dir = "auto";
    zoomRemovers.set(figure, addZoom(scroller, "table", { onResize: () => view.requestMeasure() }));
    figure.addEventListener("click", (event) => editClicked(view, figure, event));
    this.updateDOM(figure);
    return figure;
  }

  override destroy(figure: HTMLElement): void {
    zoomRemovers.get(figure)?.();
  }

  /** Draws only the cells that differ, so that the one being typed in keeps its field. */
  override updateDOM(figure: HTMLElement): boolean {
    const element = figure.querySelector("table");
    const table = readTable(this.source);
    if (!element || !table) return false;
    tables.set(figure, table);
    const alignments = table.rule.cells.map(({ words }) => alignment(this.text(words)));
    const rowElements = [...element.rows];
    for (const [rowIndex, { cells, ...span }] of table.rows.entries()) {
      const row = rowElements[rowIndex] ?? element.insertRow();
      if (!this.differs(row, span, alignments.join())) continue;
      // Cells past the header's are no part of the table, but no text may hide in an editor.
      const count = Math.max(alignments.length, cells.length);
      while (row.cells.length > count) row.deleteCell(-1);
      while (row.cells.length < count) {
        const cell = row.appendChild(document.createElement(rowIndex === 0 ? "th" : "td"));
        cell.appendChild(document.createElement("div")).className = "plan-cell";
      }
      for (const [column, cell] of [...row.cells].entries()) {
        const fill = () => this.fill(cell, cells[column], alignments[column] ?? "start");
        const waits = table.rows.length > LIVE_ROWS && cell.classList.contains(EDITED);
        if (waits) overdue.set(cell, fill);
        else fill();
      }
    }
    for (const row of rowElements.slice(table.rows.length)) row.remove();
    return true;
  }

  private text({ from, to }: Span): string {
    return this.source.slice(from, to);
  }

  /** Those that touch `span`, counted from its start. */
  private overlaysOn(span: Span): Overlay[] {
    return this.overlays
      .filter(({ from, to }) => from < span.to && to > span.from)
      .map((one) => ({ ...one, from: one.from - span.from, to: one.to - span.from }));
  }

  /** Whether `element` must be drawn again to show `span`. The caller then does so. */
  private differs(element: Element, span: Span, look: string): boolean {
    const key = `${look}${JSON.stringify(this.overlaysOn(span))}${this.text(span)}`;
    const before = drawn.get(element);
    drawn.set(element, key);
    return key !== before;
  }

  private fill(element: HTMLElement, cell: Cell | undefined, textAlign: string): void {
    const words = cell?.words ?? { from: 0, to: 0 };
    overdue.delete(element);
    if (!element.firstElementChild || !this.differs(element, words, textAlign)) return;
    element.style.textAlign = textAlign;
    drawCell(element.firstElementChild, this.text(words), this.overlaysOn(words));
  }
}
