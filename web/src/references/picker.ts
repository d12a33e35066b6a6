// Picks another room's plan from a text field. The title never enters the text, which all can read.

import { type ComponentProps, type KeyboardEvent, type RefObject, useId, useState } from "react";
import { flushSync } from "react-dom";
import { limits, type RoomId, type RoomSummary } from "../protocol/generated";
import { useRoomInfo } from "../room/context/RoomContext";
import { useRooms } from "../shell/rooms";
import { matching, searchAt } from "./search";

const MOST_SUGGESTED = 6;

type Draft = {
  text: string;
  references: RoomId[];
  write: (text: string) => void;
  refer: (rooms: RoomId[]) => void;
};

export type Picker = {
  id: string;
  rooms: RoomSummary[];
  active: RoomSummary | undefined;
  /** Why a bare # has nothing to offer. */
  obstacle: string | undefined;
  fieldProps: ComponentProps<"textarea">;
  /** Types a # at the caret. */
  begin: () => void;
  /** Call it when the text changes. */
  follow: () => void;
  pick: (room: RoomSummary) => void;
  /** Returns whether the key was for the picker. */
  takeKey: (event: KeyboardEvent) => boolean;
};

export function usePicker(field: RefObject<HTMLTextAreaElement | null>, draft: Draft): Picker {
  const { text, references } = draft;
  const id = useId();
  const here = useRoomInfo().id;
  const known = useRooms().data?.rooms;
  const [caret, setCaret] = useState<number>();
  const [dismissed, dismiss] = useState<number>();
  const [place, setPlace] = useState(0);

  const typed = caret === undefined ? undefined : searchAt(text, caret);
  const search = typed?.start === dismissed ? undefined : typed;
  const full = references.length >= limits.MESSAGE_REFERENCES;
  const others = known?.filter((room) => room.id !== here && !references.includes(room.id)) ?? [];
  const rooms = search && !full ? matching(others, search.words).slice(0, MOST_SUGGESTED) : [];
  const active = rooms[place] ?? rooms[0];
  const lack = full
    ? `A message has at most ${limits.MESSAGE_REFERENCES} references.`
    : "There is no other room of yours to reference.";

  function follow(): void {
    const { value = "", selectionEnd = 0 } = field.current ?? {};
    setCaret(selectionEnd);
    if (!searchAt(value, selectionEnd)) dismiss(undefined);
    if (selectionEnd !== caret) setPlace(0);
  }

  function replace(start: number, end: number, inserted: string): void {
    flushSync(() => draft.write(text.slice(0, start) + inserted + text.slice(end)));
    field.current?.focus();
    field.current?.setSelectionRange(start + inserted.length, start + inserted.length);
    follow();
  }

  function begin(): void {
    const at = field.current?.selectionEnd ?? text.length;
    replace(at, at, /\S$/.test(text.slice(0, at)) ? " #" : "#");
  }

  function pick(room: RoomSummary): void {
    draft.refer([...references, room.id]);
    if (search) replace(search.start, search.end, "");
  }

  function takeKey(event: KeyboardEvent): boolean {
    if (!search || event.shiftKey) return false;
    if (event.key === "Escape") dismiss(search.start);
    else if (!active) return false;
    else if (event.key === "Enter" || event.key === "Tab") pick(active);
    else if (event.key === "ArrowDown") setPlace((place + 1) % rooms.length);
    else if (event.key === "ArrowUp") setPlace((place + rooms.length - 1) % rooms.length);
    else return false;
    event.preventDefault();
    return true;
  }

  const fieldProps: Picker["fieldProps"] = {
    "aria-autocomplete": "list",
    "aria-controls": active && id,
    "aria-activedescendant": active && `${id}${active.id}`,
    onSelect: follow,
    onBlur: () => setCaret(undefined),
  };
  const obstacle = known && search?.words === "" && !active ? lack : undefined;
  return { id, rooms, active, obstacle, fieldProps, begin, follow, pick, takeKey };
}
