// Goes on sending a room's messages when that room is not open.

import { roomsWithOutbox } from "../../base/browser/kept";
import { Shared, useShared } from "../../base/browser/shared";
import { toast } from "../../base/ui/Toast";
import type { Outgoing } from "../../client/outbox";
import type { RoomClient } from "../../client/room-client";
import type { Handle, RoomId } from "../../protocol/generated";
import { browserClient, keepRunning } from "./browser-client";

type Undelivered = "waiting" | "refused";

/** How to stop each room's client, whether the room is open or only sends. */
const running = new Map<RoomId, () => void>();
const undelivered = new Shared<Record<RoomId, Undelivered | undefined>>({});

/** What became of the messages that were left behind in a room. */
export function useUndelivered(room: RoomId): Undelivered | undefined {
  return useShared(undelivered)[room];
}

function note(room: RoomId, state: Undelivered | undefined): void {
  if (undelivered.get()[room] !== state) undelivered.set({ ...undelivered.get(), [room]: state });
}

function isRefused({ refusal }: Outgoing): boolean {
  return refusal !== undefined;
}

function waits({ snapshot }: RoomClient): boolean {
  return snapshot.outbox.some((message) => !message.acknowledged && !isRefused(message));
}

/** Runs an open room's client until the returned function is called and its messages are sent. */
export function runRoom(room: RoomId, client: RoomClient): () => void {
  running.get(room)?.();
  note(room, undefined);
  const stop = keepRunning(client);
  running.set(room, stop);
  return () => finishSending(room, client, stop);
}

/** Sends what an earlier page, or a session that ended, has left. */
export function sendStored(me: Handle): void {
  for (const room of roomsWithOutbox(me)) {
    if (running.has(room)) continue;
    const client = browserClient(room, me);
    finishSending(room, client, waits(client) ? keepRunning(client) : undefined);
  }
}

function finishSending(room: RoomId, client: RoomClient, stop?: () => void): void {
  const told = new Set(client.snapshot.outbox.filter(isRefused).map(({ id }) => id));
  const unsubscribe = client.subscribe(look);
  running.set(room, end);
  look();

  function end(): void {
    unsubscribe();
    running.delete(room);
    stop?.();
  }

  function look(): void {
    const { outbox, status, info } = client.snapshot;
    const refused = outbox.filter(isRefused);
    for (const { id, refusal } of refused.filter((message) => !told.has(message.id))) {
      told.add(id);
      const where = info ? `“${info.title}”` : "another room";
      toast(`Your message in ${where} was not sent. ${refusal}`, "danger");
    }
    note(room, refused.length > 0 ? "refused" : waits(client) ? "waiting" : undefined);
    if (!waits(client) || ["signed-out", "removed", "deleted"].includes(status)) end();
  }
}
