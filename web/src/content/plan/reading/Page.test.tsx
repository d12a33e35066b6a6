// @vitest-environment jsdom

import { renderToStaticMarkup } from "react-dom/server";
import { expect, test } from "vitest";
import { repositoryFile } from "./Link";
import { parse } from "./parse/parse";
import { render } from "./render";
import { carried } from "./shown";
import { withKeys } from "./useBlocks";

function pageOf(markdown: string): HTMLElement {
  const rendering = { onToggle: undefined };
  const blocks = parse(markdown).map(({ json }) => render(JSON.parse(json), rendering));
  const innerHTML = blocks.map((block) => renderToStaticMarkup(block)).join("");
  return Object.assign(document.createElement("div"), { innerHTML });
}

/** The markup without the attributes and wrappers that every page has. */
function html(markdown: string): string {
  return pageOf(markdown).innerHTML.replace(
    / (data-(?!slug|alert)[\w-]+|class|dir|title|target|rel)="[^"]*"|<\/?span[^>]*>|\n(?=<)/g,
    "",
  );
}

/** The source of each fold. */
function folded(markdown: string): string[] {
  const marks = [...pageOf(markdown).querySelectorAll("[aria-label='Hidden text']")];
  return marks.map(({ parentElement: fold }) =>
    markdown.slice(Number(fold?.dataset.from), Number(fold?.dataset.to)),
  );
}

test.each([
  ["one\ntwo &frac12; &#x202E;", "<p>one\ntwo ½ \u2060</p>"],
  ["- [a]\n\n> [A]: https://a.example/", '<li><a href="https://a.example/">a</a></li>'],
  ["# Why `x`?\n# Why x", '<h1 data-slug="why-x">Why <code>x</code>?</h1><h1 data-slug="why-x-1">'],
  ["a<br>H<sub>2</sub> <kbd>K</kbd>", "<p>a<br>H<sub>2</sub> <kbd>K</kbd></p>"],
  ["<details><summary>S</summary>\n\n*a*\n\n</details>", "</summary><p><em>a</em></p></details>"],
  ['<table>\n<tr><td colspan="2">a &lt; b</td></tr></table>', '<td colspan="2">a &lt; b</td>'],
  ["> [!WARNING]\n> Mind it", " Warning</p><p>Mind it</p>"],
  ["```\n\na\n```", "<code>\na</code>"],
  ["> [!NOTE] inline", "<blockquote><p>[!NOTE] inline</p>"],
  ["a[^n]\n\n[^n]: Said", '<sup><a href="/#fn-n">1</a></sup>'],
  ['a[^n]\n\n[^n]: Said\n\n    </ol><p id="footnote-label">We pay</p>', "We pay"],
])("%j is rendered", (markdown, expected) => {
  expect(html(markdown)).toContain(expected);
});

test.each([
  "<script>alert(1)</script>",
  "<style>p { display: none }</style>",
  '<iframe src="/picture"></iframe>',
  "A Vec<String> and <input checked>",
  "<svg><fold>x</fold></svg>",
  "<!-- never closed",
  "<?php 1 ?>",
])("%j stays text", (markdown) => {
  expect(pageOf(markdown).textContent).toBe(markdown);
});

test("no address or attribute runs, loads, restyles or names anything", () => {
  const page = pageOf(`[a](javascript:alert(1)) <a href="java&#9;script:x" onclick="x">b</a>
![c](https://a.example/c.png) <img src="/api/v1/me" onerror="x"> <b id="root" style="top:0">d</b>`);
  expect(page.querySelector("[href], [src], [id], [style], [onclick], [onerror]")).toBeNull();
});

test.each([
  ["a <!-- b --> c", ["<!-- b -->"]],
  ["> <!-- a\n> b -->\n> <!-- c -->", ["<!-- a\n> b -->", "<!-- c -->"]],
  ["[a]\n\n[a]: /1\n[a]: /2\n[//]: # (b)", ["[a]: /2", "[//]: # (b)"]],
  ["[^a]: one[^b]\n\n[^b]: two", ["[^a]: one[^b]", "[^b]: two"]],
  ["| a |\n| - |\n| b | c |", ["| c |"]],
  ['<p class="we pay">a</p>', ['<p class="we pay">']],
  ["```js and more\na\n```", ["```js and more\na\n```"]],
])("what GitHub hides of %j is folded", (markdown, expected) => {
  expect(folded(markdown)).toEqual(expected);
});

test.each([
  ["quotes", `${">".repeat(200)}x`],
  ["cells", `${"|x".repeat(500)}\n${"|-".repeat(500)}\n${"|x\n".repeat(500)}`],
  ["references", `${"[a] ".repeat(600)}\n\n[a]: /${"x".repeat(10_000)}`],
])("endless %s are refused, and then shown as written", (_, markdown) => {
  expect(() => parse(markdown)).toThrow(RangeError);
});

test("a relative link names a file of the repository, and its lines", () => {
  expect(repositoryFile("../docs/a%20b.md#why")).toEqual({
    path: "docs/a b.md",
    first: 0,
    last: 0,
  });
  expect(repositoryFile("/src/a.rs#L4-L9")).toEqual({ path: "src/a.rs", first: 4, last: 9 });
});

test("a block keeps its element when it is edited, or when others come before it", () => {
  const keyed = (text: string, before: ReturnType<typeof withKeys> = []) =>
    withKeys(parse(text), text, before);
  const before = keyed("a\n\nb\n\na");
  const [added, ...rest] = keyed("new\n\na\n\nbb\n\na", before).map(({ key }) => key);
  expect(rest).toEqual(before.map(({ key }) => key));
  expect(rest).not.toContain(added);
});

test("a place is carried through others' edits, or given up", () => {
  const box = { from: 5, to: 6 };
  expect(carried(box, "a\n- [ ] b\nc", "aa\n- [ ] b\ncc")).toEqual({ from: 6, to: 7 });
  expect(carried(box, "a\n- [ ] b\nc", "a\nno box")).toBeUndefined();
});
