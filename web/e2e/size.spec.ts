import { readFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { expect, test } from "./fixtures";

const BUDGET_BYTES = 200 * 1024;

function built(path: string): Buffer {
  return readFileSync(new URL(`../dist/${path}`, import.meta.url));
}

test("the scripts and styles that load up front fit the budget when compressed", () => {
  const assets = [
    ...(built("index.html")
      .toString()
      .match(/assets\/[^"]+/g) ?? []),
  ];
  expect(assets.some((path) => path.endsWith(".js"))).toBe(true);
  const bytes = assets.reduce((sum, path) => sum + gzipSync(built(path)).length, 0);
  expect(bytes).toBeLessThan(BUDGET_BYTES);
});
