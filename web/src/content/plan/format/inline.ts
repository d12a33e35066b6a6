// Commands that format a stretch of text: emphasis, code and links.

import { syntaxTree } from "@codemirror/language";
import {
  EditorSelection,
  type EditorState,
  type SelectionRange,
  type StateCommand,
} from "@codemirror/state";
import type { SyntaxNode } from "@lezer/common";
import type { Span } from "../span";
import { prefixOf } from "./prefix";

/** The node called `name` that holds all of `range`. */
export function enclosing(state: EditorState, range: Span, name: string): SyntaxNode | undefined {
  const inner = syntaxTree(state).resolveInner(range.from, range.from < range.to ? 1 : -1);
  for (let node: SyntaxNode | null = inner; node; node = node.parent) {
    if (node.name === name && node.to >= range.to) return node;
  }
  return undefined;
}

/** Marks count only when they touch text, within one block: so wrap each line's words apart. */
function wrappable(state: EditorState, { from, to }: Span): Span[] {
  const spans: Span[] = [];
  for (let position = from; position < to; ) {
    const line = state.doc.lineAt(position);
    const start = Math.max(from, line.from + prefixOf(line.text).length);
    const text = state.sliceDoc(start, Math.max(start, Math.min(to, line.to)));
    const lead = text.length - text.trimStart().length;
    if (text.trim()) spans.push({ from: start + lead, to: start + text.trimEnd().length });
    position = line.to + 1;
  }
  return spans;
}

function wrap(state: EditorState, range: SelectionRange, mark: string) {
  const word = range.empty ? state.wordAt(range.head) : null;
  const insideWord = word && word.from < range.head && range.head < word.to;
  if (range.empty && !insideWord) {
    const cursor = EditorSelection.cursor(range.head + mark.length);
    return { changes: { from: range.head, insert: mark + mark }, range: cursor };
  }
  const changes = state.changes(
    wrappable(state, word ?? range).flatMap(({ from, to }) => [
      { from, insert: mark },
      { from: to, insert: mark },
    ]),
  );
  return { changes, range: range.map(changes) };
}

export function toggleInline(name: string, mark: string): StateCommand {
  return ({ state, dispatch }) => {
    const spec = state.changeByRange((range) => {
      const node = enclosing(state, range, name);
      const [opening, closing] = [node?.firstChild, node?.lastChild];
      if (!opening || !closing) return wrap(state, range, mark);
      // At the end of the run the shortcut means "stop", as it does in a word processor.
      if (range.empty && range.head === closing.from) {
        return { range: EditorSelection.cursor(closing.to) };
      }
      const changes = state.changes([opening, closing].map(({ from, to }) => ({ from, to })));
      return { changes, range: range.map(changes) };
    });
    dispatch(state.update(spec, { userEvent: "input.format", scrollIntoView: true }));
    return true;
  };
}

/** Makes the selection a link and selects the part still to fill in. In a link, removes it. */
export const toggleLink: StateCommand = ({ state, dispatch }) => {
  const { main } = state.selection;
  const link = enclosing(state, main, "Link");
  const closing = link?.getChildren("LinkMark")[1];
  if (link && closing) {
    const changes = [
      { from: link.from, to: link.from + 1 },
      { from: closing.from, to: link.to },
    ];
    dispatch(state.update({ changes, userEvent: "input.format" }));
    return true;
  }
  const { from, to } = wrappable(state, main)[0] ?? main;
  const isAddress = /^https?:\/\/\S+$/.test(state.sliceDoc(from, to));
  const [before, after] = isAddress ? ["[](", ")"] : ["[", "](https://)"];
  const changes = [
    { from, insert: before },
    { from: to, insert: after },
  ];
  const selection =
    isAddress || from === to
      ? { anchor: from + 1 }
      : { anchor: to + "[](".length, head: to + after.length };
  dispatch(state.update({ changes, selection, userEvent: "input.format" }));
  return true;
};
