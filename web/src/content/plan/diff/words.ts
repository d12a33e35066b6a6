// Finds which words changed between two passages.

import { diffArrays } from "diff";
import type { DiffLine, LineKind } from "../../../protocol/generated";

type Piece = { kind: LineKind; text: string };

/** Scripts without spaces go by character, and an emoji stays whole with its modifiers. */
const TOKEN =
  /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}]|(?:(?![\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}])[\p{L}\p{N}\p{M}])+|[^\S\n]+|\n|\p{RI}{2}|.(?:\p{M}|\p{EMod}|\u200D.)*/gsu;
/** The work grows with the square of this. A passage changed more is simply a new one. */
const CHANGED_TOKENS_MAX = 600;
/** With less than this share in common, the words that match are chance: "the", "and". */
const COMMON_SHARE_MIN = 0.3;

function weight(text: string): number {
  return text.replace(/\s/g, "").length;
}

/** In each change the removed piece comes first. Nothing, if the two have too little in common. */
function diffWords(before: string, after: string): Piece[] | undefined {
  const changes = diffArrays(before.match(TOKEN) ?? [], after.match(TOKEN) ?? [], {
    maxEditLength: CHANGED_TOKENS_MAX,
  });
  if (!changes) return undefined;
  const pieces: Piece[] = [];
  let [removed, added, common] = ["", "", 0];
  function endChange(): void {
    if (removed) pieces.push({ kind: "removed", text: removed });
    if (added) pieces.push({ kind: "added", text: added });
    [removed, added] = ["", ""];
  }
  for (const [index, change] of changes.entries()) {
    const text = change.value.join("");
    // A space between two changed words belongs to the change, which then reads as a phrase.
    const joins = text === " " && index > 0 && index < changes.length - 1;
    if (change.removed || (joins && !change.added)) removed += text;
    if (change.added || (joins && !change.removed)) added += text;
    if (change.added || change.removed || joins) continue;
    endChange();
    pieces.push({ kind: "same", text });
    common += weight(text);
  }
  endChange();
  const shorter = Math.min(weight(before), weight(after));
  return common > 0 && common >= shorter * COMMON_SHARE_MIN ? pieces : undefined;
}

/** `diffWords`, or else all of the one removed and all of the other added. */
export function changedPieces(before: string, after: string): Piece[] {
  return (
    diffWords(before, after) ?? [
      { kind: "removed", text: before },
      { kind: "added", text: after },
    ]
  );
}

/** A line in stretches. The changed ones have the line's own kind. */
export type MarkedLine = { kind: LineKind; pieces: Piece[] };

function unmarked({ kind, text }: DiffLine): MarkedLine {
  return { kind, pieces: [{ kind: "same", text }] };
}

function sideOf(pieces: Piece[], kind: LineKind): MarkedLine[] {
  const lines: Piece[][] = [[]];
  for (const piece of pieces.filter((one) => one.kind === kind || one.kind === "same")) {
    for (const [index, text] of piece.text.split("\n").entries()) {
      if (index > 0) lines.push([]);
      if (text) lines.at(-1)?.push({ kind: piece.kind, text });
    }
  }
  // A line that is new from end to end has its colour already.
  return lines.map((line) =>
    line.some((piece) => piece.kind === "same" && piece.text.trim())
      ? { kind, pieces: line }
      : unmarked({ kind, text: line.map(({ text }) => text).join("") }),
  );
}

function markChange(lines: DiffLine[]): MarkedLine[] {
  const side = (wanted: LineKind) =>
    lines.flatMap(({ kind, text }) => (kind === wanted ? text : [])).join("\n");
  const pieces = diffWords(side("removed"), side("added"));
  return pieces ? [...sideOf(pieces, "removed"), ...sideOf(pieces, "added")] : lines.map(unmarked);
}

/** Compares each run of removed lines with the added ones beside it. */
export function markWords(lines: DiffLine[]): MarkedLine[] {
  const runs: DiffLine[][] = [];
  for (const line of lines) {
    const run = runs.at(-1);
    if (run && line.kind !== "same" && run[0]?.kind !== "same") run.push(line);
    else runs.push([line]);
  }
  return runs.flatMap(markChange);
}
