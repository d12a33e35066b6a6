// The message being written and whom it is for. It outlives a reload, and others can add to it.

import {
  createContext,
  type ReactNode,
  type RefObject,
  useCallback,
  useContext,
  useImperativeHandle,
  useMemo,
  useRef,
  useState,
} from "react";
import { usePreference } from "../../browser/preference";
import { type Destination, limits, type RoomId } from "../../protocol/generated";
import { mentionsPlanner } from "../../room/client/mention";
import type { Extras } from "../../room/client/outbox-store";
import { useRoomClient, useRoomInfo } from "../../room/context/RoomContext";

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

export function useStoredDraft(room: RoomId): [string, (text: string) => void] {
  return usePreference<string>(`draft:${useRoomClient().me}:${room}`, "");
}

export type Draft = {
  text: string;
  to: Destination;
  references: RoomId[];
  /** It stays on from one request to the next, so that a follow-up cannot write by surprise. */
  askOnly: boolean;
  write: (text: string) => void;
  refer: (rooms: RoomId[]) => void;
  setAskOnly: (askOnly: boolean) => void;
  choose: (to: Destination) => void;
};

export function useDraft(field: RefObject<HTMLElement | null>): Draft {
  const { me } = useRoomClient();
  const { id, members } = useRoomInfo();
  const [text, setText] = useStoredDraft(id);
  // The switch is stored with a draft. With no draft, it starts afresh.
  const [storedTo, storeTo] = usePreference<Destination>(`draft-to:${me}:${id}`, "room");
  const usual = members.length === 1 ? "planner" : "room";
  const [chosen, setChosen] = useState<Destination>(text === "" ? usual : storedTo);
  // A mention turns the switch for this message only, and its author can turn it back.
  const mentioned = useMemo(() => mentionsPlanner(text), [text]);
  const [overruled, setOverruled] = usePreference<boolean>(`draft-overruled:${me}:${id}`, false);
  const [referred, setReferred] = usePreference<string>(`draft-references:${me}:${id}`, "");
  const references = referred.split(" ").filter(Boolean);
  const [askOnly, setAskOnly] = usePreference<boolean>(`draft-ask-only:${me}:${id}`, false);

  function refer(rooms: RoomId[]): void {
    setReferred([...new Set(rooms)].slice(0, limits.MESSAGE_REFERENCES).join(" "));
  }

  function write(written: string): void {
    setText(written);
    storeTo(chosen);
    if (overruled && !mentionsPlanner(written)) setOverruled(false);
  }

  function choose(to: Destination, about: string = text): void {
    setChosen(to);
    storeTo(to);
    setOverruled(mentionsPlanner(about));
  }

  useImperativeHandle(useContext(Filler), () => (added, to, extras) => {
    const filled = text.trim() === "" ? added : `${text}\n\n${added}`;
    setText(filled);
    choose(to, filled);
    refer([...references, ...(extras?.references ?? [])]);
    if (extras?.askOnly) setAskOnly(true);
    field.current?.focus();
  });

  const to = mentioned && !overruled ? "planner" : chosen;
  return { text, to, references, askOnly, write, refer, setAskOnly, choose };
}
