// Offers a check of the plan, and says what came of the last one.

import { ScanSearch } from "lucide-react";
import type { ReactNode } from "react";
import { useAction } from "../../api/action";
import { api } from "../../api/client";
import { Button } from "../../base/ui/Button";
import { plural } from "../../base/ui/format";
import { ErrorNotice, Notice } from "../../base/ui/Notice";
import { Time } from "../../base/ui/Time";
import type { PlanCheck } from "../../protocol/generated";
import { useStanding } from "../../room/context/RoomContext";
import { useTopic } from "../../room/context/topic";
import { COMMENTS_PANEL, useComments } from "../comments/context";
import { usePlan } from "../plan/pane/context";
import styles from "./check.module.css";

/** `onShow` is called as the findings open beside the plan. */
export function CheckPlan({ onShow }: { onShow: () => void }): ReactNode {
  const { room, showPanel } = usePlan();
  const { canEdit } = useStanding();
  const { data, refresh } = useTopic(["check", "history"], "/rooms/{id}/check");
  const threads = useComments().query.data?.threads ?? [];
  const check = data?.check;
  const running = check?.state === "running";
  const act = useAction(async () => {
    await api.post(running ? "/rooms/{id}/check/cancel" : "/rooms/{id}/check", { id: room.id });
    await refresh();
  });
  if (!data || (!check && !canEdit)) return null;

  function show(): void {
    showPanel(COMMENTS_PANEL);
    onShow();
  }

  const open = threads.filter(({ finding, resolved }) => finding && !resolved).length;
  const isClean = check?.state === "done" && !check.outdated && !check.detail;
  const tone = open > 0 || check?.state === "failed" ? "warning" : isClean ? "success" : "neutral";
  return (
    <section className={styles.check} aria-label="Check of the plan">
      <Notice tone={tone} icon={ScanSearch}>
        {check ? (
          <Outcome {...check} />
        ) : (
          "Have the plan checked for gaps, contradictions and concerns that it dropped."
        )}
        <div className={styles.actions}>
          {canEdit && (
            <Button size="sm" action={act}>
              {running ? "Cancel the check" : check ? "Check again" : "Check the plan"}
            </Button>
          )}
          {open > 0 && (
            <Button size="sm" onClick={show}>
              Show {plural(open, "open finding")}
            </Button>
          )}
        </div>
      </Notice>
      <ErrorNotice error={act.error} />
    </section>
  );
}

function Outcome({ state, detail, found, outdated, startedAt }: PlanCheck): ReactNode {
  if (state === "running") return `${detail ?? "Checking the plan"}…`;
  const made = found > 0 ? `made ${plural(found, "comment")}` : "found nothing new";
  const ended = state === "failed" ? "failed" : "was cancelled";
  const fate = state === "done" ? made : found > 0 ? `${made}, and ${ended}` : ended;
  return (
    <>
      The last check (<Time at={startedAt} />) {fate}. {detail}
      {outdated && " The plan has been edited since."}
    </>
  );
}
