// Sorts one's rooms by whose move it is.

import { unaccented } from "../../base/ui/format";
import type { Handle, InboxItem, RoomState, RoomSummary, Stage } from "../../protocol/generated";
import { namePeople } from "../../room/list/waiting";

export type Filter = { words: string; stage?: Stage };

/** What is wanted of the member, since when, and where they do it. */
export type Move = { what: string; since: number; path: string };

type Sorted = {
  /** The longest wait is first, here and in `theirs`. */
  mine: Array<{ room: RoomSummary; move: Move }>;
  theirs: RoomSummary[];
  rest: RoomSummary[];
  archived: RoomSummary[];
};

/** The inbox's items that hold someone up. Its others are news. */
const HOLDS_UP: Partial<Record<InboxItem["kind"], string>> = {
  approval: "Allow or deny what the Planner wants to do",
  question: "Answer the Planner’s question",
  accessRequest: "Answer a request for access",
  signOff: "Review the plan",
};

function moveIn(id: string, state: RoomState, me: Handle): Move | undefined {
  const { stage, waitsFor, askedBy, since = 0 } = state;
  if (!waitsFor.includes(me)) return undefined;
  const others = askedBy.filter((handle) => handle !== me);
  const who = namePeople(others, me);
  const path = `/rooms/${id}`;
  if (stage === "inReview") {
    return { what: `Review the plan${who && ` for ${who}`}`, since, path: `${path}?review` };
  }
  if (stage === "changesAsked") {
    return { what: `Make the changes that ${who || "you"} asked for`, since, path };
  }
  return { what: "Finish your tasks", since, path: `${path}?task` };
}

export function sortRooms(
  rooms: RoomSummary[],
  inbox: InboxItem[],
  me: Handle,
  { words, stage }: Filter,
): Sorted {
  const wanted = unaccented(words).split(/\s+/).filter(Boolean);
  const asked = new Map<string, Move>();
  // The inbox has the newest first, so the oldest of each room stays.
  for (const { kind, room, ts, path } of inbox) {
    const what = HOLDS_UP[kind];
    if (what) asked.set(room, { what, since: ts, path });
  }
  const sorted: Sorted = { mine: [], theirs: [], rest: [], archived: [] };
  for (const room of rooms) {
    const { id, state } = room;
    if (stage && state.stage !== stage) continue;
    if (!wanted.every((word) => unaccented(room.title).includes(word))) continue;
    const move = moveIn(id, state, me) ?? asked.get(id);
    if (room.archived) sorted.archived.push(room);
    else if (move) sorted.mine.push({ room, move });
    else if (state.askedBy.includes(me) && state.waitsFor.length > 0) sorted.theirs.push(room);
    else sorted.rest.push(room);
  }
  sorted.mine.sort((one, other) => one.move.since - other.move.since);
  sorted.theirs.sort((one, other) => (one.state.since ?? 0) - (other.state.since ?? 0));
  return sorted;
}
