import { expect, test } from "vitest";
import { argumentLines, headline, planEdits } from "./activity";

const call = { id: "call", name: "edit_plan", status: "failed" } as const;

test.each([
  undefined,
  "text",
  { edits: "all" },
  { edits: [null] },
  { edits: [{ old: 1, new: "" }] },
])("the arguments %j are no edits", (args) => {
  expect(planEdits({ ...call, args })).toBeUndefined();
});

test("arguments of any shape become labelled lines", () => {
  expect(argumentLines({ range: { from: 1 }, tags: ["a", "b"], none: null })).toEqual([
    ["range from", "1"],
    ["tags 1", "a"],
    ["tags 2", "b"],
  ]);
  expect(argumentLines("{broken")).toEqual([["input", "{broken"]]);
});

test("a tool without a phrase of its own is named in words", () => {
  expect(headline({ ...call, name: "search_rooms", status: "done" })).toBe("Used search rooms");
});
