// Reads the marks that open a line of Markdown.

export type LineKind = "text" | "bullet" | "number" | "task" | `heading${number}`;

type Prefix = {
  /** The marks of the quotes that the line is in. */
  quote: string;
  indent: string;
  /** A heading's or list item's mark, with its space. */
  mark: string;
  kind: LineKind;
  length: number;
};

const PREFIX = /^((?: {0,3}> ?)*)([ \t]*)(#{1,6} |(?:[-*+]|\d{1,9}[.)]) (?:\[[ xX]\] )?)?/;

function kindOf(mark: string): LineKind {
  if (!mark) return "text";
  if (mark.startsWith("#")) return `heading${mark.length - 1}`;
  if (mark.endsWith("] ")) return "task";
  return /^\d/.test(mark) ? "number" : "bullet";
}

export function prefixOf(line: string): Prefix {
  const [whole = "", quote = "", indent = "", mark = ""] = PREFIX.exec(line) ?? [];
  return { quote, indent, mark, kind: kindOf(mark), length: whole.length };
}
