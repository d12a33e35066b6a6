// Finds citations such as `src/lib.rs:40-52` in text, and passes them to whoever can open them.

import { Shared } from "../browser/shared";

/** Lines 0 to 0 stand for the whole file. */
export type Citation = {
  path: string;
  first: number;
  last: number;
  /** As it is written. */
  label?: string;
  /** Follows an `@` once the lines have gone: the last commit that had them. */
  commit?: string;
};

/** A citation, and its place in the text. */
type Found = Citation & { from: number; to: number };

/** The lines are optional, so that a word without them is passed once and not searched again. */
const WORD =
  /([\p{L}\p{N}_./@+~$[\]()-]+)(?::(\d{1,7})(?:[-–](\d{1,7})|:\d+)?(?:@([0-9a-f]{7,40}))?(?!\w|\.\d))?/gu;
const PATH_LENGTH_MAX = 1_024;
const FILE_NAME = /\.[a-z]\w*$|^[A-Z][a-z]*file$|^[A-Z]{6,}$/;
const HOST_NAME = /^\/\/|^[^/]*\.(com|org|net|io|dev|app|local|internal|example)$/;

export function findCitations(text: string): Found[] {
  if (!/:\d/.test(text)) return [];
  return [...text.matchAll(WORD)].flatMap(
    ({ 0: whole, 1: word = "", 2: first, 3: last, 4: commit, index }) => {
      if (!Number(first) || word.length > PATH_LENGTH_MAX) return [];
      const path = word.replace(/^.*\]\(|^[[(]+/, "");
      if (!FILE_NAME.test(path.slice(path.lastIndexOf("/") + 1)) || HOST_NAME.test(path)) return [];
      const lines = { first: Number(first), last: Math.max(Number(first), Number(last ?? first)) };
      const [from, to] = [index + word.length - path.length, index + whole.length];
      return [{ path, ...lines, label: text.slice(from, to), commit, from, to }];
    },
  );
}

type Opener = (citation: Citation) => void;

/** Set while a room with a workspace is on screen. The editor is outside React, so no context. */
export const citationOpener = new Shared<Opener | undefined>(undefined);

export function setCitationOpener(next: Opener | undefined): void {
  document.documentElement.toggleAttribute("data-citations", next !== undefined);
  citationOpener.set(next);
}

/** `text` as a list of what `plain` and `cited` make of its parts. */
export function splitCitations<T>(
  text: string,
  plain: (text: string, from: number) => T,
  cited: (text: string, citation: Found) => T,
): T[] {
  let position = 0;
  const parts = findCitations(text).flatMap((found) => {
    const before = plain(text.slice(position, found.from), position);
    position = found.to;
    return [before, cited(text.slice(found.from, found.to), found)];
  });
  return [...parts, plain(text.slice(position), position)];
}
