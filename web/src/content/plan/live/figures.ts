// Swaps tables and Mermaid blocks for figures while the cursor is elsewhere.

import { syntaxTree } from "@codemirror/language";
import {
  type EditorState,
  type Extension,
  Facet,
  Prec,
  type Range,
  StateField,
} from "@codemirror/state";
import {
  type Command,
  Decoration,
  type DecorationSet,
  EditorView,
  keymap,
  type WidgetType,
} from "@codemirror/view";
import type { SyntaxNode, Tree } from "@lezer/common";
import { undisguised } from "../../../base/markdown/bidi";
import type { Span } from "../span";
import { toCell } from "../table/commands";
import { editedCell, isDrawn, tableAround } from "../table/editing";
import { readTable } from "../table/model";
import type { Overlay } from "./cell";
import { cellField } from "./cellField";
import { DiagramFigure } from "./diagram";
import { focused, isRevealed } from "./reveal";
import { TableFigure } from "./table";

/** Marks that a figure must not hide. One that starts inside a block keeps its source showing. */
export const annotated = Facet.define<DecorationSet>();

/** The same, except that a table draws these over its cells. */
export const overlaid = Facet.define<DecorationSet>();

function startsInside(sets: readonly DecorationSet[], from: number, to: number): boolean {
  return sets.some((marks) => {
    for (const mark = marks.iter(from); mark.value && mark.from <= to; mark.next()) {
      if (mark.from > from) return true;
    }
    return false;
  });
}

function diagramSource(state: EditorState, block: SyntaxNode): string | undefined {
  const info = block.getChild("CodeInfo");
  const code = block.getChild("CodeText");
  const closed = block.getChildren("CodeMark").length === 2;
  if (!info || !code || !closed) return undefined;
  if (state.sliceDoc(info.from, info.to).toLowerCase() !== "mermaid") return undefined;
  return state.sliceDoc(code.from, code.to);
}

function widgetFor(state: EditorState, block: SyntaxNode): WidgetType | null {
  const source = diagramSource(state, block);
  return source === undefined ? null : new DiagramFigure(source);
}

/** The parser reuses the tree of a block that did not change, so that block is read only once. */
const widgets = new WeakMap<Tree, WidgetType | null>();

const tableSources = new WeakMap<Tree, string>();

function tableFigure(
  state: EditorState,
  table: Span,
  tree?: Tree | null,
): Range<Decoration> | undefined {
  const { from } = state.doc.lineAt(table.from);
  const { to } = state.doc.lineAt(table.to);
  const showsSource = isRevealed(state, from, to) || startsInside(state.facet(annotated), from, to);
  if (showsSource && state.field(editedCell)?.table.from !== table.from) return undefined;

  const source = (tree && tableSources.get(tree)) ?? undisguised(state.sliceDoc(from, to));
  if (tree) tableSources.set(tree, source);
  const overlays: Overlay[] = [];
  for (const marks of state.facet(overlaid)) {
    marks.between(from, to, (start, end, { spec }) => {
      overlays.push({ from: start - from, to: end - from, className: spec.class });
    });
  }
  const widget = new TableFigure(source, overlays);
  return Decoration.replace({ widget, block: true }).range(from, to);
}

function figureFor(state: EditorState, block: SyntaxNode): Range<Decoration> | undefined {
  let widget = block.tree ? widgets.get(block.tree) : undefined;
  if (widget === undefined) widget = widgetFor(state, block);
  if (block.tree) widgets.set(block.tree, widget);
  if (!widget) return undefined;

  const { from } = state.doc.lineAt(block.from);
  const { to } = state.doc.lineAt(block.to);
  const marks = [...state.facet(annotated), ...state.facet(overlaid)];
  if (!isRevealed(state, from, to) && !startsInside(marks, from, to)) {
    return Decoration.replace({ widget, block: true }).range(from, to);
  }
  // A diagram stays under its source, and follows the typing.
  return Decoration.widget({ widget, block: true, side: 1 }).range(to);
}

/** Figures change the height of lines, so they are state. Only top-level blocks are visited. */
function findFigures(state: EditorState): DecorationSet {
  // The table in hand is drawn even while the parser is behind.
  const edited = state.field(editedCell)?.table;
  const found = [edited && tableFigure(state, edited)];
  const cursor = syntaxTree(state).cursor();
  for (let more = cursor.firstChild(); more; more = cursor.nextSibling()) {
    if (cursor.name === "FencedCode") found.push(figureFor(state, cursor.node));
    if (cursor.name === "Table" && cursor.from !== edited?.from && isDrawn(cursor.node)) {
      found.push(tableFigure(state, cursor, cursor.tree));
    }
  }
  return Decoration.set(
    found.filter((figure) => figure !== undefined),
    true,
  );
}

export function needsRedress(before: EditorState, after: EditorState): boolean {
  return (
    before.doc !== after.doc ||
    syntaxTree(before) !== syntaxTree(after) ||
    !before.selection.eq(after.selection) ||
    before.field(focused) !== after.field(focused) ||
    before.facet(annotated) !== after.facet(annotated) ||
    before.facet(overlaid) !== after.facet(overlaid) ||
    before.field(editedCell) !== after.field(editedCell) ||
    before.readOnly !== after.readOnly
  );
}

const figureField = StateField.define<DecorationSet>({
  create: findFigures,
  update: (value, { startState, state }) =>
    needsRedress(startState, state) ? findFigures(state) : value,
  provide: (field) => EditorView.decorations.from(field),
});

/** The arrow keys would jump over a figure. This takes them into its cells or its source instead. */
function enterFigure(forward: boolean): Command {
  return (view) => {
    const { main } = view.state.selection;
    if (!main.empty || view.state.readOnly) return false;
    const target = view.moveVertically(main, forward).head;
    const edges: number[] = [];
    const [start, end] = forward ? [main.head, target] : [target, main.head];
    view.state.field(figureField).between(start, end, (from, to) => {
      if (from < to) edges.push(forward ? from : to);
    });
    const anchor = edges.at(forward ? 0 : -1);
    if (anchor === undefined) return false;
    const { state } = view;
    const node = tableAround(state, state.doc.lineAt(anchor).to);
    const table = node && readTable(state.sliceDoc(node.from, node.to), node.from);
    const cell =
      table && toCell(state, table, { rowIndex: forward ? 0 : table.rows.length - 1, column: 0 });
    view.dispatch({ selection: { anchor }, scrollIntoView: true, userEvent: "select", ...cell });
    return true;
  };
}

export const figures: Extension = [
  cellField,
  figureField,
  Prec.high(
    keymap.of([
      { key: "ArrowDown", run: enterFigure(true) },
      { key: "ArrowUp", run: enterFigure(false) },
    ]),
  ),
];
