// Shows commented passages in the editor and on pages, and answers their clicks.

import { EditorView } from "@codemirror/view";
import { type ReactNode, useEffect, useRef } from "react";
import { isTouchScreen } from "../../base/browser/viewport";
import { spanInTable, TABLE_FIGURE } from "../plan/live/table";
import { EDIT_VIEW, useEditorExtension, usePlan } from "../plan/pane/context";
import { reveal } from "../plan/reading/place";
import { carried, PAGE, shownText } from "../plan/reading/shown";
import type { Span } from "../plan/span";
import { COMMENTS_PANEL, useComments } from "./context";
import { commentMarks, MARK_CLASS } from "./marks";
import { rangeOf } from "./page";
import { blockTarget, sourceOf, spanOnPage, WORDLESS } from "./selection";

const COMMENTED = "data-commented";

/** A diagram or a picture takes no highlight, so it is outlined. */
function outline(editor: EditorView, holder: Element, spans: Span[]): void {
  for (const element of holder.querySelectorAll(WORDLESS)) {
    const block = spans.length > 0 ? sourceOf(editor, element) : undefined;
    const isCommented = block && spans.some(({ from, to }) => from < block.to && to > block.from);
    element.toggleAttribute(COMMENTED, Boolean(isCommented));
  }
}

const editorMarks = [
  commentMarks,
  EditorView.updateListener.of(({ view, startState, state, viewportChanged, selectionSet }) => {
    const marks = state.field(commentMarks);
    if (marks === startState.field(commentMarks, false) && !viewportChanged && !selectionSet)
      return;
    const spans: Span[] = [];
    marks.between(
      view.viewport.from,
      view.viewport.to,
      (from, to) => void spans.push({ from, to }),
    );
    outline(view, view.contentDOM, spans);
  }),
];

export function Highlights(): ReactNode {
  useEditorExtension(editorMarks);
  usePageHighlights();
  useClicks();
  useScrollToActive();
  return null;
}

/** The page in sight, and the way from a place in the plan to the same words in the page's text. */
function shownPage(markdown: string) {
  const page = document.querySelector(`[data-testid=plan] ${PAGE}`);
  if (!page) return undefined;
  const shown = shownText.get(page) ?? markdown;
  return { page, shown, carry: (span: Span) => carried(span, markdown, shown) };
}

/** A page is React's, so its passages are painted over it and not wrapped in elements. */
function usePageHighlights(): void {
  const { text, editor, view } = usePlan();
  const { places, active } = useComments();
  useEffect(() => {
    if (view === EDIT_VIEW) return;
    const markdown = text.toString();
    function paint(): void {
      const found = shownPage(markdown);
      if (!found) return;
      const { page, shown, carry } = found;
      const spans = (isActive: boolean): Span[] =>
        places.flatMap((place) => ((place.number === active) === isActive && carry(place)) || []);
      const [others, current] = [spans(false), spans(true)];
      outline(editor, page, [...others, ...current]);
      const highlight = (some: Span[]): Highlight =>
        new Highlight(...some.flatMap((span) => rangeOf(page, shown, span) ?? []));
      CSS.highlights?.set("plan-comment", highlight(others));
      CSS.highlights?.set("plan-comment-active", highlight(current));
    }
    paint();
    // A page appears after its tab is chosen, and follows the text a moment late.
    const observer = new MutationObserver(paint);
    const changes = { subtree: true, childList: true, characterData: true };
    for (const panel of document.querySelectorAll("[data-testid=plan] [role=tabpanel]")) {
      if (!panel.querySelector(".cm-editor")) observer.observe(panel, changes);
    }
    return () => observer.disconnect();
  }, [text, editor, view, places, active]);
}

function useClicks(): void {
  const { editor, panel } = usePlan();
  const { activateIn } = useComments();
  useEffect(() => {
    function onClick({ target }: MouseEvent): void {
      const selection = getSelection();
      if (!(target instanceof Element) || selection?.isCollapsed === false) return;
      const span = clicked(target, selection?.rangeCount ? selection.getRangeAt(0) : undefined);
      if (!span) return;
      // A first tap is for reading the thread, which the keyboard would cover.
      const focus = document.activeElement;
      const covers = panel !== COMMENTS_PANEL && isTouchScreen() && editor.dom.contains(focus);
      if (covers && focus instanceof HTMLElement) focus.blur();
      activateIn(span);
    }

    function clicked(target: Element, caret: Range | undefined): Span | undefined {
      const block = target.closest(`[${COMMENTED}]`);
      if (block) return target.closest("button") ? undefined : blockTarget(editor, block).span();
      const page = target.closest(PAGE);
      if (page) return caret && spanOnPage(editor, page, caret);
      const mark = target.closest(`.${MARK_CLASS}`);
      const table = mark?.closest(TABLE_FIGURE);
      if (mark && table) {
        const words = new Range();
        words.selectNodeContents(mark);
        return spanInTable(editor, table, words);
      }
      if (!mark || !caret || !editor.contentDOM.contains(caret.startContainer)) return undefined;
      // The editor itself learns where a tap put the caret only after the click.
      const anchor = editor.posAtDOM(caret.startContainer, caret.startOffset);
      editor.dispatch({ selection: { anchor } });
      return { from: anchor, to: anchor };
    }

    document.addEventListener("click", onClick);
    return () => document.removeEventListener("click", onClick);
  });
}

function useScrollToActive(): void {
  const { text, editor } = usePlan();
  const { places, active } = useComments();
  const shown = useRef(active);
  useEffect(() => {
    if (shown.current === active) return;
    // A draft gets its place a render late, and the panel that it opens may push that out of sight.
    const place = places.find(({ number }) => number === active);
    shown.current = place?.number;
    if (!place) return;
    const found = shownPage(text.toString());
    const span = found?.carry(place);
    const range = found && span && rangeOf(found.page, found.shown, span);
    const start = range?.startContainer;
    const element = start instanceof Element ? start : start?.parentElement;
    if (element) reveal(element, "nearest");
    const from = Math.min(place.from, editor.state.doc.length);
    editor.dispatch({ effects: EditorView.scrollIntoView(from, { yMargin: 60 }) });
  }, [text, editor, places, active]);
}
