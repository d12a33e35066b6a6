// Each room's files that are not in its draft yet. They stay while another room is open.

import { Shared } from "../../base/browser/shared";
import type { RoomId } from "../../protocol/generated";

export type Upload = {
  key: number;
  file: File;
  /** The encoding that its sender chose. */
  charset?: string;
  /** The draft's words that it stands for, which leave the draft once it is stored. */
  words?: string;
  stop: AbortController;
  /** From 0 to 1. */
  share: number;
  error?: string;
};

type Uploads = {
  files: Shared<Upload[]>;
  /** Ends when the last of them has been tried. */
  line: Promise<void>;
  /** The room's composer is on the screen. */
  shown: boolean;
};

const rooms = new Map<RoomId, Uploads>();

export function uploadsOf(room: RoomId): Uploads {
  let uploads = rooms.get(room);
  if (!uploads) {
    uploads = { files: new Shared<Upload[]>([]), line: Promise.resolve(), shown: false };
    uploads.files.subscribe(guardLeaving);
    rooms.set(room, uploads);
  }
  return uploads;
}

function warn(event: Event): void {
  event.preventDefault();
}

/** A file that is still on its way is the one part of a draft that a reload would lose. */
function guardLeaving(): void {
  const all = [...rooms.values()].flatMap(({ files }) => files.get());
  if (all.some(({ error }) => error === undefined)) window.addEventListener("beforeunload", warn);
  else window.removeEventListener("beforeunload", warn);
}
