// Keeps the list of revisions up to date, and names them.

import { useEffect, useState } from "react";
import { type Action, useAction } from "../../../api/action";
import { api } from "../../../api/client";
import type { Query } from "../../../api/query";
import { nameOf, useNames } from "../../../base/people/names";
import { formatList } from "../../../base/ui/format";
import type { Handle, Revision, RevisionList, RoomId } from "../../../protocol/generated";
import { useTopic } from "../../../room/context/topic";
import { joined, oldest, readDownTo } from "./pages";

export function nameAuthors(authors: Handle[]): string {
  return formatList(authors.map(nameOf)) || "Planner";
}

/** What made a revision, where its authors' names do not say. */
export function describeCause({ cause, undoneBy, byAgent }: Revision): string | undefined {
  if (byAgent) return "Via their coding agent";
  if (cause.kind === "restore") return `Restored revision ${cause.revision}`;
  if (cause.kind === "undo") return "Undid a turn";
  return undoneBy && `Undone by ${nameOf(undoneBy)}`;
}

export type Revisions = { query: Query<RevisionList>; loadOlder: Action };

export function useRevisions(id: RoomId): Revisions {
  // Whoever lists revisions names their authors.
  useNames();
  const latest = useTopic("history", "/rooms/{id}/plan/revisions");
  const first = latest.data;
  const [older, setOlder] = useState<RevisionList>();
  const list = first && joined(first, older);
  const read = (before?: number) => api.get("/rooms/{id}/plan/revisions", { id, before });

  // The first page moves on, and an undo changes old rows, so those are read again with it.
  // biome-ignore lint/correctness/useExhaustiveDependencies: only a new first page calls for it
  useEffect(() => {
    if (!first || !older) return;
    let current = true;
    // After a failure the list ends where it is whole, and offers the rest again.
    readDownTo(first, oldest(older), read).then(
      (all) => current && setOlder((had) => joined(all, had)),
      () => {},
    );
    return () => {
      current = false;
    };
  }, [first]);

  const loadOlder = useAction(async () => {
    if (list) setOlder(joined(list, await read(oldest(list))));
  });
  return { query: { ...latest, data: list }, loadOlder };
}
