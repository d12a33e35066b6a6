// The rooms of the account that is signed in.

import { type Query, refresh, useQuery } from "../api/query";
import type { RoomList } from "../protocol/generated";

/** Only the open room has a socket, so news of the others comes by asking. */
export const ROOMS_POLL_MS = 10_000;

export function useRooms(everyMs?: number): Query<RoomList> {
  return useQuery<RoomList>("/rooms", everyMs);
}

/** Call it when a room's title, state or members change, so that the sidebar follows at once. */
export function refreshRooms(): Promise<void> {
  return refresh("/rooms");
}
