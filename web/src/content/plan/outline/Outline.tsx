// Lists the plan's headings, marks the one being read, and goes to the one chosen.

import { ensureSyntaxTree } from "@codemirror/language";
import { EditorView } from "@codemirror/view";
import { type CSSProperties, type ReactNode, useEffect, useState } from "react";
import { Loading } from "../../../base/ui/Spinner";
import { EDIT_VIEW, READING_VIEW, REVIEW_VIEW, usePlan, usePlanText } from "../pane/context";
import { PAGE } from "../reading/shown";
import { type Heading, headingsOf } from "./headings";
import styles from "./Outline.module.css";

const RENEW_MILLISECONDS = 500;
const PARSE_MILLISECONDS = 30;
const MARGIN_PIXELS = 24;
/** A heading this near the top of the view counts as the one being read. */
const READING_LINE_PIXELS = 80;

function pageBlocks(): HTMLElement[] {
  return [...document.querySelectorAll<HTMLElement>(`${PAGE} [data-block]`)];
}

/** The place in the text that has been scrolled to, in the editor or the reading view. */
function useScrolledOffset(editor: EditorView): number {
  const [offset, setOffset] = useState(0);
  useEffect(() => {
    function onScroll({ target }: Event): void {
      if (!(target instanceof Element)) return;
      const line = target.getBoundingClientRect().top + READING_LINE_PIXELS;
      if (target === editor.scrollDOM) {
        setOffset(editor.lineBlockAtHeight(line - editor.documentTop).from);
      } else if (target.querySelector(`:scope > ${PAGE}`)) {
        const passed = pageBlocks().findLast((block) => block.getBoundingClientRect().top <= line);
        setOffset(Number(passed?.dataset.from ?? 0));
      }
    }
    document.addEventListener("scroll", onScroll, true);
    return () => document.removeEventListener("scroll", onScroll, true);
  }, [editor]);
  return offset;
}

/** The editor parses only near what is in sight. The rest is done in slices, between keys. */
function useHeadings(editor: EditorView): Heading[] | undefined {
  const markdown = usePlanText(RENEW_MILLISECONDS);
  const [headings, setHeadings] = useState<Heading[]>();
  // biome-ignore lint/correctness/useExhaustiveDependencies: the text says when to look again
  useEffect(() => {
    let timer: ReturnType<typeof setTimeout> | undefined;
    function parse(): void {
      const { state } = editor;
      const tree = ensureSyntaxTree(state, state.doc.length, PARSE_MILLISECONDS);
      if (tree) setHeadings(headingsOf(tree, state.doc.toString()));
      else timer = setTimeout(parse);
    }
    parse();
    return () => clearTimeout(timer);
  }, [editor, markdown]);
  return headings;
}

export function Outline(): ReactNode {
  const { editor, view, showView } = usePlan();
  const offset = useScrolledOffset(editor);
  const headings = useHeadings(editor);

  function goTo({ from, to }: Heading): void {
    if (view === READING_VIEW || (view === REVIEW_VIEW && pageBlocks().length > 0)) {
      pageBlocks()
        .find((block) => Number(block.dataset.to) > from)
        ?.scrollIntoView();
      return;
    }
    showView(EDIT_VIEW);
    const anchor = Math.min(to, editor.state.doc.length);
    const effects = EditorView.scrollIntoView(anchor, { y: "start", yMargin: MARGIN_PIXELS });
    editor.dispatch({ selection: { anchor }, effects });
    editor.focus();
  }

  if (!headings) return <Loading />;
  if (headings.length === 0) {
    return <p className={styles.empty}>Headings show here. Start a line with # to make one.</p>;
  }
  const top = headings.reduce((least, { level }) => Math.min(least, level), 6);
  const current = headings.findLast(({ from }) => from <= offset) ?? headings[0];
  return (
    <ol className={styles.outline}>
      {headings.map((heading, index) => (
        // biome-ignore lint/suspicious/noArrayIndexKey: titles repeat, and offsets change at each key
        <li key={index} style={{ "--depth": heading.level - top } as CSSProperties}>
          <button
            type="button"
            dir="auto"
            aria-current={heading === current ? "location" : undefined}
            onClick={() => goTo(heading)}
          >
            {heading.title}
          </button>
        </li>
      ))}
    </ol>
  );
}
