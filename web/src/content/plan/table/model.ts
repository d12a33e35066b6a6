// Reads a Markdown table as rows and cells, each with its place in the text.

import type { Span } from "../span";

/** All between two bars, and in `words` that without the spaces at its ends. */
export type Cell = Span & { words: Span };

export type Row = Span & {
  cells: Cell[];
  /** Whether it has a bar before its first cell, and after its last. Both are optional. */
  opened: boolean;
  closed: boolean;
};

export type Table = Span & {
  /** The header first. */
  rows: Row[];
  /** The line of dashes under the header. */
  rule: Row;
  /** What starts each line of a table that is indented or quoted. */
  margin: string;
};

export type Place = { table: Table; row: Row; cell: Cell; rowIndex: number; column: number };

const MARGIN = /^[ \t>]*/;
const ESCAPE_OR_BAR = /\\.|\|/g;

function readRow(line: string, lineStart: number): Row {
  const margin = MARGIN.exec(line)?.[0].length ?? 0;
  const text = line.slice(margin).replace(/\r$/, "");
  const offset = lineStart + margin;
  const cells: Cell[] = [];
  function add(from: number, to: number): void {
    const inner = text.slice(from, to);
    const { length } = inner.trim();
    const start = length > 0 ? to - inner.trimStart().length : Math.min(from + 1, to);
    const words = { from: offset + start, to: offset + start + length };
    cells.push({ from: offset + from, to: offset + to, words });
  }

  const opened = text.startsWith("|");
  let done = opened ? 1 : 0;
  for (const { 0: found, index } of text.matchAll(ESCAPE_OR_BAR)) {
    if (found !== "|" || index < done) continue;
    add(done, index);
    done = index + 1;
  }
  const closed = cells.length > 0 && text.slice(done).trim() === "";
  if (!closed) add(done, text.length);
  return { from: offset, to: offset + (closed ? done : text.length), cells, opened, closed };
}

/** `source` is what the parser took for a table, and starts at `offset`. */
export function readTable(source: string, offset = 0): Table | undefined {
  const lines = source.split("\n");
  let lineStart = offset;
  const [header, rule, ...body] = lines.map((line) => {
    const row = readRow(line, lineStart);
    lineStart += line.length + 1;
    return row;
  });
  if (!header || !rule) return undefined;
  const margin = MARGIN.exec(lines[1] ?? "")?.[0] ?? "";
  return { from: offset, to: offset + source.length, rows: [header, ...body], rule, margin };
}

/** The cell that holds all of `span`. */
export function placeIn(table: Table, span: Span): Place | undefined {
  const rowIndex = table.rows.findLastIndex(({ from }) => from <= span.from);
  const row = table.rows[rowIndex];
  const column = row?.cells.findIndex(({ from, to }) => from <= span.from && span.to <= to) ?? -1;
  const cell = row?.cells[column];
  return row && cell && { table, row, cell, rowIndex, column };
}

/** `text` as a cell can hold it: on one line, and with no bar that would end the cell. */
export function escapeForCell(text: string): string {
  const line = text.replace(/[\r\n]+/g, " ");
  return line.replace(ESCAPE_OR_BAR, (found) => (found === "|" ? "\\|" : found));
}
