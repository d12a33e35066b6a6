// Keeps a scrolled list at its end as it grows, unless the reader has scrolled away from there.

import { type RefObject, useCallback, useLayoutEffect, useRef, useState } from "react";

/** This close to the end counts as being there. */
const AT_END_PX = 8;
/** When a row above shrinks, the list moves up by itself, though by no more than this. */
const DRIFT_PX = 100;
/** A move this soon after one of these is the reader's own. */
const HANDLED_MS = 1_000;
const HANDLING = ["wheel", "touchmove", "keydown", "focusin", "pointerdown", "pointerup"];

type Following = {
  following: boolean;
  follow: () => void;
  /** Call it after scrolling to a row. It follows on only if that is still the end. */
  letGo: () => void;
  /** Runs a move that the list makes by itself, so that it is not taken for the reader's. */
  shift: (move: () => void) => void;
};

/** A list that does not reach the newest entry has no end to follow: `endless`. */
export function useFollowing(scroller: RefObject<HTMLElement | null>, endless: boolean): Following {
  const [following, setFollowing] = useState(true);
  // Events come faster than renders, so they keep their own record.
  const last = useRef({ following: true, top: 0 });

  const follow = useCallback(() => {
    const element = scroller.current;
    if (!element) return;
    element.scrollTop = element.scrollHeight;
    last.current = { following: true, top: element.scrollTop };
    setFollowing(true);
  }, [scroller]);

  const lacksEnd = useRef(endless);
  const handledAt = useRef(Number.NEGATIVE_INFINITY);

  // Only moving up lets go. Growth also opens a gap below, but never lowers `scrollTop`.
  const note = useCallback(() => {
    const element = scroller.current;
    if (!element) return;
    const top = element.scrollTop;
    const atEnd = isAtEnd(element);
    const rise = last.current.top - top;
    const followed = last.current.following && !lacksEnd.current;
    const idle = performance.now() - handledAt.current > HANDLED_MS;
    // The list's own move can leave a gap with no change of size, as when the "new" line moves.
    const drifted = rise > 0 ? idle && rise <= DRIFT_PX : !atEnd;
    if (followed && drifted) return follow();
    const stays = atEnd && !lacksEnd.current;
    last.current = { following: stays, top };
    setFollowing(stays);
  }, [scroller, follow]);

  const letGo = useCallback(() => {
    last.current.following = false;
    note();
  }, [note]);

  useLayoutEffect(() => {
    lacksEnd.current = endless;
    if (endless) letGo();
  }, [endless, letGo]);

  useLayoutEffect(() => {
    const element = scroller.current;
    if (!element) return;
    const sizes = new ResizeObserver(() => (last.current.following ? follow() : note()));
    for (const observed of [element, ...element.children]) sizes.observe(observed);
    const listening = new AbortController();
    const options = { passive: true, signal: listening.signal };
    // A scrollbar that is being dragged sends nothing between the press and the release.
    const handle = ({ type }: Event): void => {
      handledAt.current = type === "pointerdown" ? Number.POSITIVE_INFINITY : performance.now();
    };
    for (const type of HANDLING) element.addEventListener(type, handle, options);
    element.addEventListener("scroll", note, options);
    follow();
    return () => {
      sizes.disconnect();
      listening.abort();
    };
  }, [scroller, follow, note]);

  // A render that shrinks the list moves it up. By the scroll's event, it may have grown again.
  useLayoutEffect(() => {
    const element = scroller.current;
    if (element && isAtEnd(element)) last.current.top = element.scrollTop;
  });

  function shift(move: () => void): void {
    const element = scroller.current;
    if (!element) return;
    // At the end, a rise so far is the browser's answer to a list that has shrunk.
    const rise = isAtEnd(element) ? 0 : last.current.top - element.scrollTop;
    move();
    last.current.top = element.scrollTop + rise;
  }

  return { following, follow, letGo, shift };
}

function isAtEnd({ scrollHeight, clientHeight, scrollTop }: HTMLElement): boolean {
  return scrollHeight - clientHeight - scrollTop <= AT_END_PX;
}
