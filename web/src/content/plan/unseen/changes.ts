// Finds what changed between the plan that a member last saw and the plan now.

import { diffLines } from "diff";
import { changedPieces } from "../diff/words";

/** Text at `from`..`to` of the new plan, or the place of `removed` text. */
export type Mark = { from: number; to: number; removed?: string };

/** Neighbouring changed lines, which the member steps to as one. */
export type Change = { from: number; marks: Mark[] };

/** The work grows with the square of this. Past it, the plan counts as rewritten. */
const CHANGED_LINES_MAX = 2_000;

function marksOf(before: string, after: string, start: number): Mark[] {
  let position = start;
  return changedPieces(before, after).flatMap(({ kind, text }) => {
    const from = position;
    if (kind !== "removed") position += text.length;
    if (kind === "same" || !text.trim()) return [];
    if (kind === "removed") return { from, to: from, removed: text.trim() };
    const lead = text.length - text.trimStart().length;
    return { from: from + lead, to: from + text.trimEnd().length };
  });
}

export function changesSince(seen: string, now: string): Change[] {
  const parts = diffLines(seen, now, { maxEditLength: CHANGED_LINES_MAX });
  if (!parts) return [{ from: 0, marks: marksOf(seen, now, 0) }];
  const changes: Change[] = [];
  let [position, before, after] = [0, "", ""];
  function endChange(): void {
    const marks = before || after ? marksOf(before, after, position) : [];
    if (marks[0]) changes.push({ from: marks[0].from, marks });
    position += after.length;
    [before, after] = ["", ""];
  }
  for (const { value, added, removed } of parts) {
    if (removed) before += value;
    else if (added) after += value;
    else {
      endChange();
      position += value.length;
    }
  }
  endChange();
  return changes;
}
