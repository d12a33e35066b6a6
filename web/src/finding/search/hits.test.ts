import { expect, test } from "vitest";
import { nearest, withoutMarks } from "./hits";

test("a match is found again near its place after the plan has changed", () => {
  expect(nearest("fox, and a fox", "fox", 9)).toEqual([11, 14]);
  expect(nearest("fox, and a fox", "fox", 2)).toEqual([0, 3]);
  expect(nearest("gone", "fox", 99)).toEqual([4, 4]);
});

test("a snippet shows words without Markdown's marks", () => {
  const pieces = ["# Plan Use **", "C", "# only**. ## Steps"].map((text) => ({
    text,
    matched: text === "C",
  }));
  expect(withoutMarks(pieces).map(({ text }) => text)).toEqual(["Plan Use ", "C", "# only. Steps"]);
});
