// Opens the page on which a reviewer reads and answers.

import type { ReactNode } from "react";
import { Button } from "../../base/ui/Button";
import type { Review } from "../../protocol/generated";
import { REVIEW_VIEW, usePlan } from "../plan/pane/context";

export function ReviewButton(props: { earlier?: Review; onOpen?: () => void }): ReactNode {
  const { showView, showPanel } = usePlan();
  function open(): void {
    props.onOpen?.();
    // On a phone a panel would cover half of the review, and its buttons.
    showPanel(undefined);
    showView(REVIEW_VIEW);
  }
  return (
    <Button size="sm" onClick={open}>
      {props.earlier?.stale === false ? "Change answer" : "Review"}
    </Button>
  );
}
