// The message being written and whom it is for. It outlives a reload, and others can add to it.

import {
  createContext,
  type ReactNode,
  type RefObject,
  useCallback,
  useContext,
  useEffect,
  useImperativeHandle,
  useMemo,
  useRef,
  useState,
} from "react";
import { useUnsent } from "../base/unsent/useUnsent";
import type { Extras } from "../client/outbox-store";
import { mentionsPlanner } from "../content/mentions/mention";
import { type Destination, type Entry, limits, type RoomId } from "../protocol/generated";
import { useRoomInfo, useStanding } from "../room/context/RoomContext";

type Fill = (text: string, to: Destination, extras?: Extras) => void;

const Filler = createContext<RefObject<Fill | null>>({ current: null });

export function DraftProvider({ children }: { children: ReactNode }): ReactNode {
  return <Filler value={useRef<Fill>(null)}>{children}</Filler>;
}

/** Puts text into the composer, after whatever is there already, and moves the focus to it. */
export function useDraftFiller(): Fill {
  const filler = useContext(Filler);
  return useCallback((...filling) => filler.current?.(...filling), [filler]);
}

/** What is kept of a draft. A field that is added here is stored, and goes when it is sent. */
type Written = Extras & {
  text: string;
  /** Where the switch stood. Without a draft, it starts afresh. */
  to?: Destination;
  /** The switch was turned back after a mention had turned it. */
  overruled?: boolean;
  /** Where the switch stood before a reply to the Planner turned it. */
  toBeforeReply?: Destination;
};

const BLANK: Written = { text: "" };

export type Draft = Written & {
  to: Destination;
  references: RoomId[];
  /** It stays on from one request to the next, so that a follow-up cannot write by surprise. */
  askOnly: boolean;
  /** What is kept now, for work that ends after later renders. */
  latest: () => Written;
  /** Sets any fields. `undefined` removes one. */
  change: (fields: Partial<Written>) => void;
  write: (text: string) => void;
  refer: (rooms: RoomId[]) => void;
  setAskOnly: (askOnly: boolean) => void;
  choose: (to: Destination) => void;
  /** Quotes an entry, or with `undefined` no longer does. */
  reply: (entry: Entry | undefined) => void;
  /** Empties it, once the outbox has it. */
  clear: () => void;
};

export function useDraft(field: RefObject<HTMLElement | null>): Draft {
  const { id, members } = useRoomInfo();
  const { canEdit } = useStanding();
  const kept = useUnsent<Written>(`/rooms/${id}/messages`);
  const written = kept.value ?? BLANK;
  const { text, references = [], askOnly = false, overruled } = written;
  const alone = members.length === 1;
  const [resting, setResting] = useState<Destination>(alone ? "planner" : "room");
  // Or the greeting to the first guest would go to the Planner.
  useEffect(() => {
    if (!alone) setResting("room");
  }, [alone]);
  const chosen = (text !== "" && written.to) || resting;
  // A mention turns the switch for this message only, and its author can turn it back.
  const mentioned = useMemo(() => mentionsPlanner(text), [text]);

  const latest = (): Written => kept.latest() ?? BLANK;

  function change(fields: Partial<Written>): void {
    const changed = { ...latest(), ...fields };
    kept.write(isBlank(changed) ? undefined : changed);
  }

  function refer(rooms: RoomId[]): void {
    change({ references: [...new Set(rooms)].slice(0, limits.MESSAGE_REFERENCES) });
  }

  function write(text: string): void {
    setResting(chosen);
    change({ text, to: chosen, overruled: overruled && mentionsPlanner(text) });
  }

  function choose(to: Destination, about: string = text): void {
    setResting(to);
    change({ to, overruled: mentionsPlanner(about), toBeforeReply: undefined });
  }

  function reply(entry: Entry | undefined): void {
    const own = latest().toBeforeReply ?? chosen;
    const turns = entry?.author.kind === "agent";
    const to = turns ? "planner" : own;
    setResting(to);
    change({ replyTo: entry?.pos, to, toBeforeReply: turns ? own : undefined });
  }

  function clear(): void {
    setResting(chosen);
    kept.sent(askOnly ? { ...BLANK, askOnly } : undefined);
  }

  useImperativeHandle(useContext(Filler), () => (added, to, extras = {}) => {
    const filled = text.trim() === "" ? added : `${text}\n\n${added}`;
    const attachments = [...(written.attachments ?? []), ...(extras.attachments ?? [])];
    change({ ...extras, text: filled, attachments, askOnly: askOnly || extras.askOnly });
    choose(to, filled);
    refer([...references, ...(extras.references ?? [])]);
    field.current?.focus();
  });

  const wanted = mentioned && !overruled ? "planner" : chosen;
  const to = canEdit ? wanted : "room";
  const setAskOnly = (askOnly: boolean): void => change({ askOnly });
  return {
    ...written,
    to,
    references,
    askOnly,
    latest,
    change,
    write,
    refer,
    setAskOnly,
    choose,
    reply,
    clear,
  };
}

function isBlank({ to: _, ...fields }: Written): boolean {
  return Object.values(fields).every((value) => (Array.isArray(value) ? !value.length : !value));
}
