// Fetches and shows the changes between two revisions.

import type { ReactNode } from "react";
import { useQuery } from "../../api/query";
import type { PlanDiff, RoomId } from "../../protocol/generated";
import { Loaded } from "../../ui/Loaded";
import { DiffView } from "./DiffView";

const LIVE_REFRESH_MS = 3_000;

type RevisionDiffProps = {
  room: RoomId;
  /** 0 is the empty plan. */
  from: number;
  /** Unset: the plan as it is now, followed as it changes. */
  to?: number;
};

export function RevisionDiff({ room, from, to }: RevisionDiffProps): ReactNode {
  const live = to === undefined;
  const path = `/rooms/${room}/plan/diff?from=${from}${live ? "" : `&to=${to}`}`;
  const query = useQuery<PlanDiff>(path, live ? LIVE_REFRESH_MS : undefined);
  return <Loaded query={query}>{(diff) => <DiffView key={path} diff={diff} />}</Loaded>;
}
