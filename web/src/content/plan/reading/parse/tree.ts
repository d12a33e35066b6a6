// What the parser hands to the page: plain data, with each part's place in the Markdown.

import type { Span } from "../../span";

export type Part = Partial<Span> & {
  /** An allowed HTML element, or one of ours: `words`, `fold`, `fence`. */
  tag: string;
  attributes: Record<string, string | number | boolean>;
  children: Child[];
};

export type Child = Part | string;

/** A top-level part, as JSON, so that one comparison tells whether it has changed. */
export type Block = Span & { json: string };

export function textOf(child: Child): string {
  if (typeof child === "string") return child;
  return child.tag === "fold" ? "" : child.children.map(textOf).join("");
}
