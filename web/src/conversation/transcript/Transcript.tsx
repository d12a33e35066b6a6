// The transcript as a virtual list: only the rows near the viewport exist.

import { useVirtualizer } from "@tanstack/react-virtual";
import { ArrowDown } from "lucide-react";
import { type ReactNode, useCallback, useEffect, useMemo, useRef, useState } from "react";
import type { Entry, Handle } from "../../protocol/generated";
import type { Outgoing } from "../../room/client/outbox";
import { useRoom, useRoomClient } from "../../room/context/RoomContext";
import { Button } from "../../ui/Button";
import { Spinner } from "../../ui/Spinner";
import { isBoundForQueue } from "../turn/queued";
import { EntryRow } from "./EntryRow";
import { useFollowing } from "./following";
import { continuesGroup, startsDay } from "./grouping";
import styles from "./Transcript.module.css";

const USUAL_ROW_PX = 56;
/** Room above the first row for news of the page before it. */
const HEAD_PX = 44;
const FOOT_PX = 12;
/** The page before is asked for while this many rows are still above the viewport. */
const ROWS_AHEAD = 15;

export function Transcript(): ReactNode {
  const client = useRoomClient();
  const { entries, more } = useRoom((room) => room.transcript);
  const older = useRoom((room) => room.older);
  const busy = useRoom((room) => room.busy);
  const outbox = useRoom((room) => room.outbox);
  const pending = outbox.filter((message) => !isBoundForQueue(message, busy));
  const drafts = useMemo(
    () => new Map(outbox.map((message) => [message.id, asEntry(message, client.me)])),
    [outbox, client],
  );
  // A row's look depends on the entry before it. So the first one loaded waits for its own
  // neighbour, or it would change height under the reader when the older page arrives.
  const held = more && entries.length > 1 ? 1 : 0;
  const shown = entries.length - held;
  const pendingAt = (index: number): Outgoing | undefined => pending[index - shown];
  const entryAt = (index: number): Entry | undefined =>
    entries[index + held] ?? drafts.get(pendingAt(index)?.id ?? "");

  const scroller = useRef<HTMLDivElement>(null);
  const { following, follow } = useFollowing(scroller);
  const rows = [entries[held]?.id, shown, ...pending.map(({ id }) => id)].join();
  const list = useVirtualizer({
    count: shown + pending.length,
    getScrollElement: () => scroller.current,
    estimateSize: () => USUAL_ROW_PX,
    // biome-ignore lint/correctness/useExhaustiveDependencies: a new function lays out every row
    getItemKey: useCallback((index: number) => entryAt(index)?.id ?? index, [rows]),
    anchorTo: "end",
    overscan: 8,
    paddingStart: HEAD_PX,
    paddingEnd: FOOT_PX,
  });
  const items = list.getVirtualItems();

  const nearTop = (items[0]?.index ?? ROWS_AHEAD) < ROWS_AHEAD;
  const cramped = entries.length < 3 * ROWS_AHEAD;
  const wantsOlder = more && older === "idle" && nearTop && (!following || cramped);
  // biome-ignore lint/correctness/useExhaustiveDependencies: a short page can leave the top in sight
  useEffect(() => void (wantsOlder && client.loadOlder()), [client, wantsOlder, entries[0]?.id]);

  // Sending takes the writer down to their message.
  const sent = useRoom((room) => room.sent);
  // biome-ignore lint/correctness/useExhaustiveDependencies: it is the change that matters
  useEffect(follow, [follow, sent]);

  return (
    <div className={styles.transcript}>
      <div
        ref={scroller}
        className={styles.scroller}
        role="log"
        aria-label="Transcript"
        // Rows come and go with the scroll, which is no news. The Announcer tells what is.
        aria-live="off"
        // biome-ignore lint/a11y/noNoninteractiveTabindex: it is scrolled by keyboard too
        tabIndex={0}
      >
        <div className={styles.rows} style={{ height: list.getTotalSize() }}>
          {more && <Older failed={older === "failed"} />}
          <div style={{ transform: `translateY(${items[0]?.start ?? 0}px)` }}>
            {items.map(({ key, index }) => {
              const [previous, entry] = [entryAt(index - 1), entryAt(index)];
              return (
                <div key={key} ref={list.measureElement} data-index={index}>
                  {entry && (
                    <EntryRow
                      entry={entry}
                      outgoing={pendingAt(index)}
                      newDay={startsDay(entry, previous)}
                      grouped={continuesGroup(entry, previous)}
                    />
                  )}
                </div>
              );
            })}
          </div>
        </div>
      </div>
      {!following && <WayDown newest={entries.at(-1)} onClick={follow} />}
    </div>
  );
}

function asEntry({ id, to, text, askOnly, written }: Outgoing, handle: Handle): Entry {
  const ts = Math.floor(written / 1000);
  const author = { kind: "member", handle } as const;
  return { id, pos: Number.POSITIVE_INFINITY, author, to, text, askOnly, ts };
}

function Older({ failed }: { failed: boolean }): ReactNode {
  const client = useRoomClient();
  return (
    <div className={styles.older} style={{ height: HEAD_PX }}>
      {!failed && <Spinner size={13} />}
      {failed ? "Earlier messages didn’t load." : "Loading earlier messages…"}
      {failed && (
        <Button size="sm" onClick={() => client.loadOlder()}>
          Retry
        </Button>
      )}
    </div>
  );
}

/** Mounted when the reader leaves the end, so what changes after that is news to them. */
function WayDown({ newest, onClick }: { newest?: Entry; onClick: () => void }): ReactNode {
  const [seen] = useState(newest);
  const news = newest?.id !== seen?.id || newest?.text !== seen?.text;
  return (
    <Button
      className={styles.pill}
      size="sm"
      variant={news ? "primary" : "secondary"}
      icon={ArrowDown}
      onClick={onClick}
    >
      {news ? "New messages" : "Jump to latest"}
    </Button>
  );
}
