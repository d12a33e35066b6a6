// Says whom a room waits for, and for how long.

import { nameOf } from "../../base/people/names";
import { DAY, formatList, HOUR, MINUTE, nowSeconds, plural } from "../../base/ui/format";
import type { Handle, RoomState } from "../../protocol/generated";

const NAMED = 3;

/** "you, ann and 3 others" */
export function namePeople(handles: Handle[], me: Handle): string {
  const others = handles.filter((handle) => handle !== me).map(nameOf);
  const all = others.length < handles.length ? ["you", ...others] : others;
  if (all.length <= NAMED) return formatList(all);
  return formatList([...all.slice(0, NAMED - 1), plural(all.length - NAMED + 1, "other")]);
}

/** "2 days" */
export function lasted(since: number, now: number = nowSeconds()): string {
  const seconds = now - since;
  if (seconds < MINUTE) return "under a minute";
  if (seconds < HOUR) return plural(Math.floor(seconds / MINUTE), "minute");
  if (seconds < DAY) return plural(Math.floor(seconds / HOUR), "hour");
  return plural(Math.floor(seconds / DAY), "day");
}

/** "waiting for ann and bob · 2 days", if it waits for anyone. */
export function describeWait({ waitsFor, since }: RoomState, me: Handle): string | undefined {
  if (waitsFor.length === 0 || since === undefined) return undefined;
  return `waiting for ${namePeople(waitsFor, me)} · ${lasted(since)}`;
}
