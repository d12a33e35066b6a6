// Gives everything inside a room's screen its client and its state.

import {
  createContext,
  type ReactNode,
  useContext,
  useEffect,
  useMemo,
  useSyncExternalStore,
} from "react";
import { Shared } from "../../base/browser/shared";
import { useMe } from "../../base/session/session";
import type { RoomClient, RoomSnapshot } from "../../client/room-client";
import type { Handle, Role, RoomId, RoomInfo } from "../../protocol/generated";
import { browserClient } from "./browser-client";
import { runRoom } from "./deliveries";

/** A burst of frames is rendered once. Not by animation frame: a hidden tab gets none. */
const BATCH_MS = 16;

type RoomStore = {
  client: RoomClient;
  /** The client's snapshot as of the last batch. */
  shown: Shared<RoomSnapshot>;
};

function storeOf(client: RoomClient): RoomStore {
  const shown = new Shared(client.snapshot);
  let batching = false;
  client.subscribe(() => {
    if (batching) return;
    batching = true;
    setTimeout(() => {
      batching = false;
      shown.set(client.snapshot);
    }, BATCH_MS);
  });
  return { client, shown };
}

const Room = createContext<RoomStore | undefined>(undefined);

export function RoomProvider({ id, children }: { id: RoomId; children: ReactNode }): ReactNode {
  const { handle } = useMe();
  const store = useMemo(() => storeOf(browserClient(id, handle)), [id, handle]);
  useEffect(() => runRoom(id, store.client), [id, store]);
  return <Room value={store}>{children}</Room>;
}

function useStore(): RoomStore {
  const store = useContext(Room);
  if (!store) throw new Error("A room's hooks need a RoomProvider");
  return store;
}

export function useRoomClient(): RoomClient {
  return useStore().client;
}

/** Renders again when what `select` picks changes. It must not build a new object. */
export function useRoom<T>(select: (room: RoomSnapshot) => T): T {
  const { shown } = useStore();
  return useSyncExternalStore(shown.subscribe, () => select(shown.get()));
}

/** For the panes and the header, which are shown only once the room has loaded. */
export function useRoomInfo(): RoomInfo {
  const info = useRoom((room) => room.info);
  if (!info) throw new Error("useRoomInfo needs a room that has loaded");
  return info;
}

type Standing = { me: Handle; role: Role; canTalk: boolean; canEdit: boolean };

export function edits(role: Role): boolean {
  return role === "editor" || role === "admin";
}

/** Who this member is, and what they may do here. The server has the last word. */
export function useStanding(): Standing {
  const { me } = useRoomClient();
  const { members, archived } = useRoomInfo();
  const role = members.find((member) => member.handle === me)?.role ?? "viewer";
  return { me, role, canTalk: role !== "viewer" && !archived, canEdit: edits(role) && !archived };
}
