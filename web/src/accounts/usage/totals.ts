// Adds up a usage report by day, room and member.

import { DAY } from "../../base/ui/format";
import type { UsageRow } from "../../protocol/generated";

type Total = Pick<UsageRow, "turns" | "input" | "output" | "estimated">;
export type Share = Total & { key: string; label: string };
export type DayTotal = Total & { day: number };

export function tokens({ input, output }: Total): number {
  return input + output;
}

export function total(rows: Total[]): Total {
  return rows.reduce(
    (sum, row) => ({
      turns: sum.turns + row.turns,
      input: sum.input + row.input,
      output: sum.output + row.output,
      estimated: sum.estimated || row.estimated,
    }),
    { turns: 0, input: 0, output: 0, estimated: false },
  );
}

function group<Key>(rows: UsageRow[], keyOf: (row: UsageRow) => Key): Map<Key, UsageRow[]> {
  const groups = new Map<Key, UsageRow[]>();
  for (const row of rows) {
    const members = groups.get(keyOf(row)) ?? [];
    members.push(row);
    groups.set(keyOf(row), members);
  }
  return groups;
}

/** One total for each of `days` UTC days from `from`, quiet days included. */
export function byDay(rows: UsageRow[], from: number, days: number): DayTotal[] {
  const groups = group(rows, (row) => row.day);
  return Array.from({ length: days }, (_, index) => {
    const day = from + index * DAY;
    return { day, ...total(groups.get(day) ?? []) };
  });
}

function largestFirst(shares: Share[]): Share[] {
  return shares.sort((a, b) => tokens(b) - tokens(a));
}

export function byRoom(rows: UsageRow[]): Share[] {
  const groups = [...group(rows, (row) => row.room)];
  return largestFirst(
    groups.map(([key, rows]) => ({
      key,
      label: rows[0]?.title ?? "A room you can’t see",
      ...total(rows),
    })),
  );
}

export function byMember(rows: UsageRow[]): Share[] {
  const groups = [...group(rows, (row) => row.askedBy)];
  return largestFirst(groups.map(([key, rows]) => ({ key, label: key, ...total(rows) })));
}

/** A round number at or above `peak`, whose half is round too, for the top of an axis. */
export function axisTop(peak: number): number {
  const magnitude = 10 ** Math.floor(Math.log10(Math.max(peak, 10)));
  return magnitude * ([1, 2, 3, 4, 6, 8].find((step) => step * magnitude >= peak) ?? 10);
}
