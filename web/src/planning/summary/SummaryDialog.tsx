// What the Planner reads in place of a room's earlier messages, and the button that renews it.

import { ScrollText } from "lucide-react";
import { type ReactNode, useRef } from "react";
import { useAction } from "../../api/action";
import { Markdown } from "../../base/markdown/Markdown";
import { Button } from "../../base/ui/Button";
import { Actions, Dialog, type OpenProps } from "../../base/ui/Dialog";
import { EmptyState } from "../../base/ui/EmptyState";
import { formatDateTime, plural } from "../../base/ui/format";
import { Loaded } from "../../base/ui/Loaded";
import { ErrorNotice, Notice } from "../../base/ui/Notice";
import { Sheet } from "../../base/ui/Sheet";
import { uuid } from "../../client/uuid";
import type { Summary } from "../../protocol/generated";
import { useRoom, useRoomInfo, useStanding } from "../../room/context/RoomContext";
import { askForSummary, useSummary } from "./summary";
import styles from "./summary.module.css";

export default function SummaryDialog(props: OpenProps): ReactNode {
  const query = useSummary();
  const { canEdit } = useStanding();
  return (
    <Dialog
      {...props}
      wide
      title="Summary"
      description="The Planner reads this in place of earlier messages. The transcript keeps them all."
    >
      <Loaded query={query}>
        {({ summary }) =>
          summary ? (
            <Written summary={summary} />
          ) : (
            <EmptyState icon={ScrollText} title="No summary now" level={3}>
              One is written when the conversation nearly fills the model’s context. Editing or
              deleting a message that it covers removes it.
            </EmptyState>
          )
        }
      </Loaded>
      {canEdit && (
        <Renew compacting={query.data?.compacting} onAsked={() => props.onOpenChange(false)} />
      )}
    </Dialog>
  );
}

function Written({ summary }: { summary: Summary }): ReactNode {
  const { text, through, leftOut, model, ts } = summary;
  return (
    <>
      <Sheet label="The summary">
        <Markdown text={text} headingLevel={3} />
      </Sheet>
      <p className={styles.origin}>
        Written by {model} from {plural(through - leftOut, "message")}, {formatDateTime(ts)}.
      </p>
      {leftOut > 0 && (
        <Notice tone="warning">
          It leaves out {plural(leftOut, "older message")}: there were too many to read.
        </Notice>
      )}
    </>
  );
}

/** The request shows in the conversation, and so does what comes of it. */
function Renew(props: { compacting?: boolean; onAsked: () => void }): ReactNode {
  const { id } = useRoomInfo();
  // A turn that is stopped says nothing more of its summary.
  const running = useRoom((room) => room.busy) && props.compacting;
  const request = useRef(uuid());
  const ask = useAction(() => askForSummary(id, request.current).then(props.onAsked));
  return (
    <>
      <ErrorNotice error={ask.error} />
      <Actions>
        <Button variant="primary" busy={ask.pending || running} onClick={() => ask.run()}>
          {running ? "Summarising…" : "Summarise now"}
        </Button>
      </Actions>
    </>
  );
}
