// Reads where the sign-off stands, and puts it into words.

import type { Query } from "../../api/query";
import { formatList } from "../../base/ui/format";
import type { Tone } from "../../base/ui/Notice";
import type { Reviewer, SignOff } from "../../protocol/generated";
import { useRoomClient, useRoomInfo } from "../../room/context/RoomContext";
import { useTopic } from "../../room/context/topic";

export function useSignOff(): Query<SignOff> {
  return useTopic(["signOff", "decisions"], "/rooms/{id}/sign-off");
}

/** The member's own place among the reviewers, while the room waits for their answer. */
export function useAwaitedReview(): Reviewer | undefined {
  const { me } = useRoomClient();
  const { archived } = useRoomInfo();
  const mine = useSignOff().data?.reviewers.find(({ handle }) => handle === me);
  return archived || mine?.review?.stale === false ? undefined : mine;
}

/** “Costs” and “Risks” */
export function nameSections(titles: string[]): string {
  return formatList(titles.map((title) => `“${title}”`));
}

export function standingOf({ left, review }: Reviewer): { label: string; tone: Tone } {
  if (left) return { label: "Left the room", tone: "neutral" };
  if (!review) return { label: "Waiting", tone: "neutral" };
  if (review.verdict === "changes") return { label: "Asked for changes", tone: "danger" };
  return review.stale
    ? { label: "Approval is stale", tone: "warning" }
    : { label: "Approved", tone: "success" };
}

/** The tone of the reviewer who most needs attention. */
export function overallTone({ reviewers, asked }: SignOff): Tone {
  const tones = reviewers.filter(({ left }) => !left).map((one) => standingOf(one).tone);
  const pressing = (["danger", "warning", "neutral"] as const).find((one) => tones.includes(one));
  return pressing ?? (asked > 0 ? "success" : "neutral");
}
