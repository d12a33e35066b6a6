// Reads a part of the room that is not broadcast, and reads it again whenever it changes.

import { useEffect } from "react";
import { type Query, refresh, useQuery } from "../../api/query";
import type { Topic } from "../../protocol/generated";
import { useRoom } from "./RoomContext";

/** The `seq` that each path was last read for, so that its readers share one request. */
const readFor = new Map<string, number>();

export function useTopic<T>(topics: Topic | Topic[], path: string): Query<T> {
  const seq = useRoom(({ changed }) =>
    Math.max(...[topics].flat().map((topic) => changed[topic] ?? changed.all ?? 0)),
  );
  useEffect(() => {
    const last = readFor.get(path);
    readFor.set(path, seq);
    if (last !== undefined && last !== seq) void refresh(path);
  }, [path, seq]);
  return useQuery<T>(path);
}
