import { expect, test } from "vitest";
import { matching, searchAt } from "./search";

test("a # that opens a word starts a search, up to the caret", () => {
  expect(searchAt("see #billing mig and", 16)).toEqual({ start: 4, end: 16, words: "billing mig" });
  expect(searchAt("#", 1)?.words).toBe("");
});

test("a heading, a language and an address start none", () => {
  for (const text of ["# Steps", "## Steps", "in C#", "page#top", "#one\ntwo"]) {
    expect(searchAt(text, text.length)).toBeUndefined();
  }
});

test("titles match from the start of a word, and CJK ones anywhere", () => {
  const rooms = ["Q1 Billing", "移行計画"].map((title) => ({ title }));
  const titles = (words: string): string[] => matching(rooms, words).map(({ title }) => title);
  expect([titles("bill"), titles("1"), titles("計画")]).toEqual([["Q1 Billing"], [], ["移行計画"]]);
});
