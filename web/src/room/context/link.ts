// Links to a message: /rooms/{id}?at={pos}.

import { useEffect, useState } from "react";
import type { RoomId } from "../../protocol/generated";

/** The router announces its own moves by the names of the history's methods. */
const MOVES = ["popstate", "pushState", "replaceState"];

/** For `Link` and `navigate`. */
export function messagePath(room: RoomId, pos: number): string {
  return `/rooms/${room}?at=${pos}`;
}

/** `pos` is unset when the address names no message. */
type Linked = { pos: number | undefined };

function linked(): Linked {
  const at = new URLSearchParams(location.search).get("at") ?? "";
  return { pos: /^[1-9]\d{0,14}$/.test(at) ? Number(at) : undefined };
}

/** A new object after every move, so that a link works a second time too. */
export function useLinked(): Linked {
  const [current, setCurrent] = useState(linked);
  useEffect(() => {
    const listening = new AbortController();
    const { signal } = listening;
    for (const move of MOVES) window.addEventListener(move, () => setCurrent(linked()), { signal });
    return () => listening.abort();
  }, []);
  return current;
}
