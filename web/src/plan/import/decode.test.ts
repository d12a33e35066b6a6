import { describe, expect, test } from "vitest";
import { decodeMarkdown } from "./decode";

const PLAN = "# Café 計画 🙂\n\n- one\n";
const utf8 = (text: string) => decodeMarkdown(Buffer.from(text));

test.each([
  ["UTF-8", Buffer.from(PLAN)],
  ["UTF-8 with a mark and CRLF", Buffer.from(`\uFEFF${PLAN.replaceAll("\n", "\r\n")}`)],
  ["lone CRs", Buffer.from(PLAN.replaceAll("\n", "\r"))],
  ["UTF-16LE", Buffer.from(`\uFEFF${PLAN}`, "utf16le")],
  ["UTF-16BE", Buffer.from(`\uFEFF${PLAN}`, "utf16le").swap16()],
  ["UTF-16LE without a mark", Buffer.from(PLAN, "utf16le")],
  ["UTF-16BE without a mark", Buffer.from(PLAN, "utf16le").swap16()],
])("%s reads as the same plan", (_name, bytes) => {
  expect(decodeMarkdown(bytes)).toBe(PLAN);
});

test("a file from an old Windows editor keeps its accents", () => {
  expect(decodeMarkdown(Buffer.from("Café", "latin1"))).toBe("Café");
});

test("a Word file, a PDF or a picture is not taken for text", () => {
  expect(utf8("PK\x03\x04\x14\0\x06\0\x08\0\0\0!\0")).toBeUndefined();
  expect(utf8("%PDF-1.7\n")).toBeUndefined();
  expect(decodeMarkdown(Buffer.from("\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "latin1"))).toBeUndefined();
});

describe("front matter", () => {
  test("gives the plan its title, and its other fields are kept", () => {
    expect(utf8('---\r\ntitle: "Move: phase 2"\r\nowner: alice\r\n---\r\n\r\nText\r\n')).toBe(
      "# Move: phase 2\n\n```yaml\nowner: alice\n```\n\nText\n",
    );
    expect(utf8('+++\ntitle = "Move"\n+++\nText')).toBe("# Move\n\nText");
  });

  test("goes under a heading that the file has already", () => {
    expect(utf8("---\ntitle: Other\n---\n# Move\nText")).toBe(
      "# Move\n\n```yaml\ntitle: Other\n```\n\nText",
    );
  });

  test("is not seen in a file that merely opens with a rule", () => {
    const ruled = "---\nSome words\n\n---\nMore";
    expect(utf8(ruled)).toBe(ruled);
  });
});
