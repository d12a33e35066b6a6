// Ties a passage to its characters in the shared text, and finds it again as the server does.

import * as Y from "yjs";
import { type Anchor, type CharacterId, limits, type Surroundings } from "../../protocol/generated";
import type { Span } from "../plan/span";

export type Quoted = { anchor: Anchor; quote: string; surroundings?: Surroundings[] };

const BEFORE_IT = 0;
const AFTER_IT = -1;
const BARE: Surroundings = { before: "", after: "" };
/** Two letters of one word. Chinese, Japanese and Korean put nothing between words. */
const IN_WORD = /^(?:(?=[\0-\u2e7f])[\p{Alphabetic}\p{N}]){2}$/u;

/** A long passage is quoted only in part, and so cannot be replaced. */
export function isWhole({ quote }: Quoted): boolean {
  return [...quote].length < limits.QUOTE_CHARS;
}

/** The passage without the white space at its ends, unless that is all there is. */
export function quoteOf(text: Y.Text, { from, to }: Span): Quoted | undefined {
  const selected = text.toString().slice(from, to);
  const quote = [...selected.trim()].slice(0, limits.QUOTE_CHARS).join("");
  const start = from + selected.length - selected.trimStart().length;
  const end = from + selected.trimEnd().length;
  const first = Y.createRelativePositionFromTypeIndex(text, start, BEFORE_IT).item;
  const last = Y.createRelativePositionFromTypeIndex(text, end, AFTER_IT).item;
  return quote && first && last ? { quote, anchor: { first, last } } : undefined;
}

/** Where the passage is in `markdown`, which is the present content of `text`. */
export function locate(text: Y.Text, markdown: string, quoted: Quoted): Span | undefined {
  const { anchor, quote, surroundings = [BARE] } = quoted;
  const from = offsetOf(text, anchor.first, BEFORE_IT);
  const to = offsetOf(text, anchor.last, AFTER_IT);
  const isLeft = from !== undefined && to !== undefined && markdown.slice(from, to).trim() !== "";
  const left = isLeft ? { from, to } : undefined;
  if (left && markdown.slice(left.from, left.to) === quote) return left;
  // Text that is cut and pasted, undone or restored comes back under new ids, all or in part.
  const found = find(markdown, quote, surroundings);
  return found && (!left || (found.from <= left.from && left.to <= found.to)) ? found : left;
}

/** By the first of the surroundings in which the quote occurs just once. */
function find(markdown: string, quote: string, surroundings: Surroundings[]): Span | undefined {
  for (const around of surroundings) {
    const [first, second] = placesOf(markdown, quote, around);
    if (first && !second) return first;
  }
  return undefined;
}

/** On a side where nothing surrounds it, the quote must not end inside a word. */
export function* placesOf(markdown: string, quote: string, around = BARE): Generator<Span> {
  const { before, after } = around;
  const whole = before + quote + after;
  const splitsWord = (at: number): boolean =>
    at > 0 && IN_WORD.test(markdown.slice(at - 1, at + 1));
  for (
    let at = markdown.indexOf(whole);
    whole && at >= 0;
    at = markdown.indexOf(whole, at + whole.length)
  ) {
    const [from, to] = [at + before.length, at + before.length + quote.length];
    if ((before || !splitsWord(from)) && (after || !splitsWord(to))) yield { from, to };
  }
}

function offsetOf(text: Y.Text, item: CharacterId, assoc: number): number | undefined {
  const position = Y.createRelativePositionFromJSON({ item, assoc });
  // Without following this browser's own undos, so that everyone finds the same place.
  return (text.doc && Y.createAbsolutePositionFromRelativePosition(position, text.doc, false))
    ?.index;
}
