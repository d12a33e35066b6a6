// What the parts of the comments share: the threads, their places, and which one is in hand.

import { createContext, type ReactNode, useContext, useEffect, useState } from "react";
import type { Query } from "../../api/query";
import { useUnsent } from "../../base/unsent/useUnsent";
import type { ThreadList } from "../../protocol/generated";
import { useTopic } from "../../room/context/topic";
import { usePlan, usePlanEdits } from "../plan/pane/context";
import type { Span } from "../plan/span";
import { isWhole, locate, type Quoted, quoteOf } from "./anchor";
import { showPlaces } from "./marks";

export const COMMENTS_PANEL = "comments";
/** Stands for the thread that is being written. */
const DRAFT = 0;

const RENEW_MILLISECONDS = 300;

type Place = Span & { number: number; words: string };

/** The thread that is being written, without its comment's words. */
export type Drafted = { quoted: Quoted; suggestion?: string };

export type Comments = {
  query: Query<ThreadList>;
  /** Of the open threads whose passages exist, and of the draft. */
  places: Place[];
  active: number | undefined;
  activate: (number: number) => void;
  /** Activates the narrowest thread that touches this part of the text, if there is one. */
  activateIn: (span: Span) => void;
  draft: Drafted | undefined;
  startDraft: (span: Span, suggests?: boolean) => void;
  /** Sets the replacement that the draft suggests. */
  suggest: (replacement: string) => void;
  endDraft: (made?: number) => void;
};

const Context = createContext<Comments | undefined>(undefined);

export function useComments(): Comments {
  const comments = useContext(Context);
  if (!comments) throw new Error("useComments needs a CommentsProvider around it");
  return comments;
}

export function CommentsProvider({ children }: { children: ReactNode }): ReactNode {
  const { room, text, editor, panel, showPanel } = usePlan();
  const query = useTopic(["comments", "history"], "/rooms/{id}/comments");
  const [places, setPlaces] = useState<Place[]>([]);
  const [chosen, choose] = useState<number>();
  const passage = useUnsent<Drafted & { text: string }>(`/rooms/${room.id}/passage`);
  const draft = passage.value;
  const drafted = draft?.quoted;
  const active = panel === COMMENTS_PANEL ? chosen : undefined;
  const threads = query.data?.threads;
  const edits = usePlanEdits(RENEW_MILLISECONDS);

  // biome-ignore lint/correctness/useExhaustiveDependencies: `edits` says that `text` changed
  useEffect(() => {
    const markdown = text.toString();
    const open = (threads ?? []).filter(({ resolved }) => !resolved);
    const found = [...open, ...(drafted ? [{ ...drafted, number: DRAFT }] : [])].flatMap(
      (quoted) => {
        const span = locate(text, markdown, quoted);
        return span
          ? { ...span, number: quoted.number, words: markdown.slice(span.from, span.to) }
          : [];
      },
    );
    setPlaces(found);
    editor.dispatch({ effects: showPlaces.of({ places: found, active }) });
  }, [editor, text, edits, threads, drafted, active]);

  // biome-ignore lint/correctness/useExhaustiveDependencies: only a comment from before a reload
  useEffect(() => void (draft && activate(DRAFT)), []);

  function activate(number: number): void {
    choose(number);
    showPanel(COMMENTS_PANEL);
  }

  function activateIn(span: Span): void {
    const [narrowest] = places
      .filter(({ from, to }) => from <= span.to && span.from <= to)
      .sort((one, other) => one.words.length - other.words.length);
    if (narrowest) activate(narrowest.number);
  }

  function startDraft(span: Span, suggests = false): void {
    const quoted = quoteOf(text, span);
    if (!quoted) return;
    // A replacement that was typed for another passage is kept, as the comment's words are.
    const typed = draft?.suggestion === drafted?.quote ? undefined : draft?.suggestion;
    keep(quoted, typed ?? (suggests && isWhole(quoted) ? quoted.quote : undefined));
    activate(DRAFT);
  }

  function keep(quoted: Quoted, suggestion: string | undefined): void {
    const text = suggestion === quoted.quote ? "" : (suggestion ?? "");
    passage.write({ text, quoted, suggestion });
  }

  function suggest(replacement: string): void {
    if (drafted) keep(drafted, replacement);
  }

  function endDraft(made?: number): void {
    passage.sent();
    choose(made);
  }

  const comments = {
    query,
    places,
    active,
    activate,
    activateIn,
    draft,
    startDraft,
    suggest,
    endDraft,
  };
  return <Context value={comments}>{children}</Context>;
}
