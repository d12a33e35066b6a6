// Watches which entries are really on screen, and moves the member's read mark over them.

import { type RefObject, useEffect, useEffectEvent, useRef, useState } from "react";
import { useGet } from "../../api/query";
import type { Entry } from "../../protocol/generated";
import { useRoomClient, useRoomInfo } from "../../room/context/RoomContext";
import { dismissMention, markRead } from "./marks";
import { Progress } from "./progress";
import { readPastAnswer, useInbox } from "./queries";

/** A pane that unfolds or a dialog that closes sends no event here, so the screen is looked at. */
const LOOK_MS = 250;
const STORE_MS = 1_000;
/** A row counts once this much of it shows. */
const SHOWN_PX = 12;

type Reading = {
  /** The entry that the "new" line stands before. */
  line?: number;
  /** The first unread entry, if it is above what is on screen. */
  above?: number;
};

function onScreen(scroller: HTMLElement | null): number[] {
  if (!scroller || document.hidden || scroller.closest("[inert], [aria-hidden=true]")) return [];
  const view = scroller.getBoundingClientRect();
  const shown = [...scroller.querySelectorAll<HTMLElement>("[data-pos]")].filter((row) => {
    const { top, bottom } = row.getBoundingClientRect();
    return Math.min(bottom, view.bottom) - Math.max(top, view.top) >= SHOWN_PX;
  });
  return shown.map((row) => Number(row.dataset.pos));
}

/** Each row inside `scroller` must carry its entry's `data-pos`. */
export function useReading(
  scroller: RefObject<HTMLElement | null>,
  entries: readonly Entry[],
  following: boolean,
): Reading {
  const { me } = useRoomClient();
  const { id } = useRoomInfo();
  const { pos: stored, nextUnread } = useGet("/rooms/{id}/read", { id }).data ?? {};
  const inbox = useInbox().data?.items ?? [];
  const [progress] = useState(() => new Progress(me));
  const [dismissed] = useState(() => new Set<number>());
  const [line, setLine] = useState<number>();
  const [above, setAbove] = useState<number>();
  const storedAt = useRef(Number.NEGATIVE_INFINITY);

  // A failure needs no word: the stored mark stays behind, so the next look tries again.
  const store = useEffectEvent(() => {
    if (stored === undefined || progress.mark <= stored) return;
    storedAt.current = performance.now();
    markRead(id, progress.mark).catch(() => {});
  });

  const look = useEffectEvent(() => {
    if (stored === undefined) return;
    progress.hear(stored, entries, nextUnread);
    const ahead = (entries.at(-1)?.pos ?? 0) > progress.mark;
    const shown = ahead ? onScreen(scroller.current) : [];
    progress.see(entries, shown, following && shown.length > 0);
    const count = progress.readPastAnswer(entries);
    if (count !== (readPastAnswer.get()?.count ?? 0)) {
      readPastAnswer.set(count > 0 ? { room: id, count } : undefined);
    }
    const unread = progress.firstUnread(entries);
    setLine(progress.line(entries));
    setAbove(unread !== undefined && unread < (shown[0] ?? 0) ? unread : undefined);
    if (performance.now() - storedAt.current >= STORE_MS) store();
    for (const { kind, room, place } of inbox) {
      if (kind !== "mention" || room !== id || dismissed.has(place)) continue;
      if (!progress.sawAhead(place)) continue;
      dismissed.add(place);
      dismissMention(id, place).catch(() => setTimeout(() => dismissed.delete(place), STORE_MS));
    }
  });

  // biome-ignore lint/correctness/useExhaustiveDependencies: either change is a reason to look
  useEffect(() => look(), [entries.length, stored]);
  useEffect(() => {
    const listening = new AbortController();
    const timer = setInterval(() => look(), LOOK_MS);
    const options = { passive: true, signal: listening.signal };
    scroller.current?.addEventListener("scroll", () => look(), options);
    return () => {
      listening.abort();
      clearInterval(timer);
      readPastAnswer.set(undefined);
      store();
    };
  }, [scroller]);
  return { line, above };
}
