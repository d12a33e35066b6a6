import { expect, test } from "vitest";
import type { Entry } from "../../protocol/generated";
import { continuesGroup, dayName, startsDay } from "./grouping";

function localTime(day: number, hour: number, minute = 0): number {
  return new Date(2026, 2, day, hour, minute).getTime() / 1000;
}

function said(handle: string, ts: number, more: Partial<Entry> = {}): Entry {
  return {
    id: "id",
    pos: 1,
    author: { kind: "member", handle },
    to: "room",
    text: "",
    ts,
    ...more,
  };
}

test("one member's messages are grouped until they pause or address someone else", () => {
  const first = said("alice", localTime(4, 10));
  expect(continuesGroup(said("alice", localTime(4, 10, 4)), first)).toBe(true);
  expect(continuesGroup(said("alice", localTime(4, 10, 5)), first)).toBe(false);
  expect(continuesGroup(said("alice", first.ts, { to: "planner" }), first)).toBe(false);
  expect(continuesGroup(said("bob", first.ts), first)).toBe(false);
});

test("the parts of one turn's answer are grouped however long it takes", () => {
  const part = (turn: string, hour: number) =>
    said("", localTime(4, hour), { author: { kind: "agent" }, turn });
  expect(continuesGroup(part("one", 11), part("one", 10))).toBe(true);
  expect(continuesGroup(part("two", 10), part("one", 10))).toBe(false);
});

test("days turn at the reader's own midnight", () => {
  const [late, early] = [said("alice", localTime(4, 23, 59)), said("alice", localTime(5, 0))];
  expect(startsDay(early, late)).toBe(true);
  expect(continuesGroup(early, late)).toBe(false);
  expect(dayName(late.ts, early.ts)).toBe("Yesterday");
  expect(dayName(early.ts, localTime(5, 23, 59))).toBe("Today");
});
