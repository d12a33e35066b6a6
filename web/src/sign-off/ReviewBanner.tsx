// Tells a reviewer that the room is waiting for them.

import { BadgeCheck } from "lucide-react";
import type { ReactNode } from "react";
import { usePlan } from "../plan/pane/context";
import { Banner } from "../ui/Notice";
import { ReviewButton } from "./ReviewButton";
import { useSignOff } from "./status";

export function ReviewBanner(): ReactNode {
  const { me, room } = usePlan();
  const mine = useSignOff().data?.reviewers.find(({ handle }) => handle === me);
  if (!mine || room.archived || mine.review?.stale === false) return null;
  const { review, askedBy } = mine;
  const deed = review?.verdict === "approve" ? "approved it" : "asked for changes";
  const asker = askedBy === me ? "You are" : `${askedBy} asked you`;
  const look = review
    ? ({ tone: "warning" } as const)
    : ({ tone: "accent", icon: BadgeCheck } as const);
  return (
    <Banner {...look} action={<ReviewButton earlier={review} />}>
      {review ? `The plan has changed since you ${deed}.` : `${asker} to sign off this plan.`}
    </Banner>
  );
}
