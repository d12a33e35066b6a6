// Owns one plan's Yjs document, its socket and its local copy, and says how they stand.

import { peekVarUint } from "lib0/decoding";
import { createEncoder, toUint8Array, writeVarUint } from "lib0/encoding";
import { messageYjsSyncStep1, writeUpdate } from "y-protocols/sync";
import { messageSync, WebsocketProvider } from "y-websocket";
import * as Y from "yjs";
import { onClockJump } from "../../../base/browser/clock";
import { markUnsaved, planCopyName } from "../../../base/browser/kept";
import { Shared } from "../../../base/browser/shared";
import { close, type Handle, type RoomId } from "../../../protocol/generated";
import { LocalCopy, PLAN_TEXT, unsharedText } from "./localCopy";
import { Receipts } from "./receipts";
import { forgetUndosAtRenewal } from "./renewal";
import { Rescue } from "./rescue";

const MESSAGE_SAVED = 102;
/** The message type and an empty payload: with one probe out at a time, it needs no number. */
const PROBE = Uint8Array.of(MESSAGE_SAVED, 0);

/** Why the server ended the connection for good. */
export type Halt = "withdrawn" | "deleted" | "refused" | "too-large";

const HALTS = new Map<number, Halt>([
  [close.ACCESS_WITHDRAWN, "withdrawn"],
  [close.ROOM_DELETED, "deleted"],
  [close.UPDATE_REFUSED, "refused"],
  [close.UPDATE_TOO_LARGE, "too-large"],
]);

export function isShutOut(halt: Halt | undefined): boolean {
  return halt === "withdrawn" || halt === "deleted";
}

export type SyncState = {
  link: "connecting" | "online" | "offline";
  /** The text is the plan, from the server or the local copy, and not just an empty start. */
  loaded: boolean;
  /** The server has confirmed every edit. */
  saved: boolean;
  /** Edits are kept in this browser until they are saved. */
  keptLocally: boolean;
  halt?: Halt;
  /** The plan with edits that the member made here, and can no longer save. */
  stranded?: string;
};

const OPENING: SyncState = { link: "connecting", loaded: false, saved: true, keptLocally: false };

type ConnectionOptions = {
  /** The socket's address without the room's id. */
  url: string;
  room: RoomId;
  me: Handle;
  canEdit: boolean;
};

export class PlanConnection {
  readonly doc = new Y.Doc();
  readonly text = this.doc.getText(PLAN_TEXT);
  /** Tracks no origin until the editor adds its own, so it never undoes another's typing. */
  readonly undoManager = new Y.UndoManager(this.text, { trackedOrigins: new Set() });
  readonly awareness: WebsocketProvider["awareness"];
  readonly state = new Shared(OPENING);

  private readonly provider: WebsocketProvider;
  private readonly receipts = new Receipts(() => this.provider.ws?.send(PROBE));
  private readonly localDoc: Y.Doc;
  private readonly localCopy: LocalCopy;
  private readonly rescue: Rescue;
  private readonly markUnsaved: (unsaved: boolean) => void;
  /** Edits of a local copy that was read late, until the server has confirmed them. */
  private late: { message: Uint8Array<ArrayBuffer>; confirmed: () => void } | undefined;
  private readonly ended = new AbortController();

  constructor({ url, room, me, canEdit }: ConnectionOptions) {
    // Below the server's numbers, so that what the Planner appends goes after what is typed here.
    this.doc.clientID >>>= 1;
    // Tabs meet at the server only: an edit passed from tab to tab would escape the receipts.
    this.provider = new WebsocketProvider(url, room, this.doc, {
      connect: false,
      disableBc: true,
      params: { account: me },
      shouldReconnect: (event) => !HALTS.has(event.code),
    });
    this.awareness = this.provider.awareness;
    this.awareness.setLocalStateField("user", { name: me });
    // A viewer sees the server's text alone. What they wrote as an editor is only compared to it.
    this.localDoc = canEdit ? this.doc : new Y.Doc();
    this.localCopy = new LocalCopy(planCopyName(room, me), this.localDoc, (stored) =>
      this.takeLate(stored),
    );
    this.rescue = new Rescue(room, me);
    this.markUnsaved = (unsaved) => markUnsaved(room, me, unsaved);
    forgetUndosAtRenewal(this.doc, this.undoManager);
    this.followReceipts();
    this.followSocket();
    this.followWindow();
    this.localCopy.read.then(() => {
      this.change({ keptLocally: true, loaded: this.state.get().loaded || this.text.length > 0 });
      this.findStranded();
    });
    this.localCopy.awaited.then(() => this.ended.signal.aborted || this.provider.connect());
  }

  /** Forgets what this browser holds. The connection is of no use afterwards. */
  discardLocalCopy(): Promise<void> {
    this.rescue.settled();
    this.markUnsaved(false);
    return this.localCopy.erase();
  }

  /** Access is withdrawn when a session ends too, and comes back with the next sign-in. */
  resume(): void {
    if (this.state.get().halt !== "withdrawn") return;
    this.change({ halt: undefined });
    this.provider.connect();
  }

  /** The editor has closed, and the connection stays only to save what is left. */
  leave(): void {
    this.awareness.setLocalState(null);
    this.rescue.closing(this.text.toString());
  }

  /** Takes back a "saved": the server says that too when it has ignored a viewer's edits. */
  doubtSaved(): void {
    this.rescue.edited();
    this.markUnsaved(true);
  }

  destroy(): void {
    const { halt, saved, stranded } = this.state.get();
    if (isShutOut(halt) && saved && stranded === undefined) void this.localCopy.erase();
    this.rescue.closing(this.text.toString());
    this.ended.abort();
    this.provider.destroy();
    this.localDoc.destroy();
    this.doc.destroy();
  }

  /** Only the server can find the place of edits from before a renewal, so it gets them first. */
  private async takeLate(stored: Y.Doc): Promise<void> {
    if (this.localDoc !== this.doc) return;
    const update = Y.encodeStateAsUpdate(stored, Y.encodeStateVector(this.doc));
    if (this.doc.store.clients.size === 0) return Y.applyUpdate(this.doc, update, this.localCopy);
    const encoder = createEncoder();
    writeVarUint(encoder, messageSync);
    writeUpdate(encoder, update);
    await new Promise<void>((confirmed) => {
      this.late = { message: toUint8Array(encoder), confirmed };
      this.sendLate();
      this.receipts.edited();
      this.change({ saved: false });
    });
    this.late = undefined;
  }

  private sendLate(): void {
    if (this.late && this.provider.wsconnected) this.provider.ws?.send(this.late.message);
  }

  private followReceipts(): void {
    const { provider, receipts } = this;
    this.doc.on("update", (_update, origin) => {
      if (origin === provider) return;
      if (!this.localCopy.isOrigin(origin)) {
        this.rescue.edited();
        this.markUnsaved(true);
      }
      receipts.edited();
      this.change({ saved: false });
    });
    provider.messageHandlers[MESSAGE_SAVED] = () => {
      receipts.echoed();
      if (receipts.settled && !this.localCopy.overdue) {
        this.late?.confirmed();
        this.rescue.settled();
        if (this.localDoc === this.doc) this.markUnsaved(false);
      }
      this.change({ saved: receipts.settled });
    };
    const readSync = provider.messageHandlers[messageSync];
    provider.messageHandlers[messageSync] = (encoder, decoder, ...rest) => {
      // Offline edits travel in the answer to the server's first step, which the provider sends
      // after this handler returns. A probe ahead of that answer would confirm nothing.
      if (peekVarUint(decoder) === messageYjsSyncStep1) {
        this.sendLate();
        queueMicrotask(() => receipts.link());
      }
      readSync?.(encoder, decoder, ...rest);
    };
  }

  private followSocket(): void {
    this.provider.on("sync", (synced) => {
      if (!synced) return;
      // Others ignore a cursor whose clock they saw before it left, so move the clock on.
      this.awareness.setLocalState(this.awareness.getLocalState());
      this.change({ link: "online", loaded: true });
      this.findStranded();
    });
    this.provider.on("connection-close", (event) => {
      this.receipts.unlink();
      const halt = event ? HALTS.get(event.code) : undefined;
      this.change({ link: "offline", halt });
    });
  }

  private findStranded(): void {
    if (this.localDoc === this.doc || !this.provider.synced) return;
    const stranded = unsharedText(this.localDoc, this.doc);
    this.markUnsaved(stranded !== undefined);
    this.change({ stranded });
  }

  private followWindow(): void {
    const { signal } = this.ended;
    // A socket outlives its network by half a minute, and the status would say "saving" so long.
    const redial = () => {
      if (!this.provider.shouldConnect) return;
      this.provider.disconnect();
      this.provider.connect();
    };
    const guardUnsaved = (event: BeforeUnloadEvent) => {
      const { saved, keptLocally } = this.state.get();
      if (!saved && !keptLocally) event.preventDefault();
    };
    window.addEventListener("offline", redial, { signal });
    onClockJump(redial, signal);
    window.addEventListener("pagehide", () => this.rescue.closing(this.text.toString()), {
      signal,
    });
    window.addEventListener("beforeunload", guardUnsaved, { signal });
  }

  private change(change: Partial<SyncState>): void {
    const keys = Object.keys(change) as (keyof SyncState)[];
    const state = this.state.get();
    if (keys.some((key) => change[key] !== state[key])) this.state.set({ ...state, ...change });
  }
}
