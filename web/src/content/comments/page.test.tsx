// @vitest-environment jsdom

import { renderToStaticMarkup } from "react-dom/server";
import { expect, test } from "vitest";
import { parse } from "../plan/reading/parse/parse";
import { render } from "../plan/reading/render";
import { rangeOf, spanOf } from "./page";

const MARKDOWN = `1. 1 apple, [see](https://a.example/pear) pear &amp; a&eacute;m

> [!NOTE]
> Not 😀
> wrapped[^n]

| left | right |
| --- | --- |
| left<br>again | <b>b</b>old |

\`\`\`go
go run
\`\`\`

[^n]: n is last
`;

const page = Object.assign(document.createElement("div"), {
  innerHTML: parse(MARKDOWN)
    .map(({ json }) => render(JSON.parse(json), { onToggle: undefined }))
    .map((block) => renderToStaticMarkup(block))
    .join(""),
});

test.each([
  ["1 apple", "1 apple"],
  ["pear &amp; a&eacute;m", "pear & aém"],
  ["Not 😀\n> wrapped", "Not 😀\nwrapped"],
  ["left<br>again", "leftagain"],
  ["b</b>old", "bold"],
  ["go run", "go run"],
  ["n is last", "n is last"],
])("%j is found on the page, and from there in the Markdown", (source, shown) => {
  const from = MARKDOWN.indexOf(source);
  const span = { from, to: from + source.length };
  const range = rangeOf(page, MARKDOWN, span);
  expect(range?.toString()).toBe(shown);
  expect(range && spanOf(page, MARKDOWN, range)).toEqual(span);
});
