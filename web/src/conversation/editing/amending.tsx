// Lets a row start an edit or a reply, and sees to it that an overtaken edit is not lost.

import {
  createContext,
  type ReactNode,
  type RefObject,
  useContext,
  useEffect,
  useMemo,
  useRef,
  useState,
} from "react";
import { toast } from "../../base/ui/Toast";
import { entryAt, findEntry } from "../../client/transcript";
import type { Entry } from "../../protocol/generated";
import { useRoom, useRoomClient, useStanding } from "../../room/context/RoomContext";
import { useDraftFiller } from "../draft";
import { type Editable, useEdit } from "./edit";

type ComposerHandle = { focus: () => void; reply: (entry: Entry) => void };

/** A member's wish to see their editor. It takes the focus once, not whenever its row returns. */
type Summons = { pos: number | undefined; answered: boolean };

type Amending = {
  /** The id of what is being edited. */
  editing: string | undefined;
  summons: Summons | undefined;
  composer: RefObject<ComposerHandle | null>;
  edit: (message: Editable) => void;
  reply: (entry: Entry) => void;
  focusComposer: () => void;
};

const Context = createContext<Amending | undefined>(undefined);

export function useAmending(): Amending {
  const amending = useContext(Context);
  if (!amending) throw new Error("useAmending needs an AmendingProvider");
  return amending;
}

export function AmendingProvider({ children }: { children: ReactNode }): ReactNode {
  const kept = useEdit();
  const composer = useRef<ComposerHandle>(null);
  const [summons, summon] = useState<Summons>();
  const editing = useStanding().canTalk ? kept.value?.id : undefined;
  useRescue();
  useArrival((pos) => {
    // An editor that has moved to the queue, or from there, is a new one.
    if (document.activeElement === document.body) summon({ pos, answered: false });
  });

  function edit(message: Editable): void {
    const open = kept.latest();
    const pos = "pos" in message ? message.pos : undefined;
    const { id, text } = message;
    const pending = "written" in message;
    if (!open?.changed) kept.write({ id, pos, pending, text, changed: false });
    else if (open.id !== id) toast("Save or cancel this edit first.", "danger");
    summon({ pos: kept.latest()?.pos, answered: false });
  }

  // biome-ignore lint/correctness/useExhaustiveDependencies: typing must not render every row
  const amending = useMemo(() => {
    const reply = (entry: Entry): void => composer.current?.reply(entry);
    const focusComposer = (): void => composer.current?.focus();
    return { editing, summons, composer, edit, reply, focusComposer };
  }, [editing, summons]);
  return <Context value={amending}>{children}</Context>;
}

/** The edit of a message on its way goes on where the room has put that message. */
function useArrival(onArrived: (pos: number | undefined) => void): void {
  const client = useRoomClient();
  const kept = useEdit();
  const { id, pending } = kept.value ?? {};
  const shownIn = useRoom(({ outbox, transcript }) => {
    // What is rendered is a batch behind the client, and may not have had the message yet.
    const onItsWay = [...outbox, ...client.snapshot.outbox].some((one) => one.id === id);
    return pending && !onItsWay ? transcript : undefined;
  });

  useEffect(() => {
    const edit = kept.latest();
    if (!shownIn || !edit?.pending) return;
    const pos = findEntry(shownIn, edit.id)?.pos;
    kept.write({ ...edit, pos, pending: false });
    onArrived(pos);
  });
}

/** When a request leaves the queue, or a message is deleted, its open edit goes to the composer. */
function useRescue(): void {
  const client = useRoomClient();
  const kept = useEdit();
  const fill = useDraftFiller();
  const { canTalk } = useStanding();
  const { id, pos, pending } = kept.value ?? {};
  const overtaken = useRoom(({ queue, transcript }) =>
    pos === undefined
      ? id !== undefined && !pending && !queue.some((request) => request.id === id)
      : entryAt(transcript, pos)?.deleted === true,
  );

  useEffect(() => {
    const edit = kept.latest();
    if (!overtaken || !canTalk || edit === undefined) return;
    kept.sent();
    const entry = findEntry(client.snapshot.transcript, edit.id);
    if (!edit.changed || [entry?.text, ""].includes(edit.text.trim())) return;
    const started = entry !== undefined && !entry.deleted;
    const to = entry?.to ?? (edit.pos === undefined ? "planner" : "room");
    fill(edit.text, to, started ? { replyTo: entry.pos, askOnly: entry.askOnly } : {});
    const why = started ? "The Planner had already started." : "That message is gone.";
    toast(`${why} Your edit is in the message box, not yet sent.`, "danger");
  });
}
