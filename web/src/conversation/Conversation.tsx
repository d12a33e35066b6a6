// The conversation pane: the transcript, what the Planner is doing, and the composer.

import { Eye } from "lucide-react";
import type { ReactNode } from "react";
import { nameOf } from "../base/people/names";
import { formatList } from "../base/ui/format";
import { Notice } from "../base/ui/Notice";
import { QuestionTray } from "../content/decisions/QuestionTray";
import { WorkspaceMachine } from "../outside/workspace/parts";
import { ApprovalTray } from "../planning/approvals/ApprovalTray";
import { ResearchTray } from "../planning/research/parts";
import { useRoom, useStanding } from "../room/context/RoomContext";
import { Beginning } from "./Beginning";
import styles from "./Conversation.module.css";
import { Composer } from "./composer/Composer";
import { DraftProvider } from "./draft";
import { AmendingProvider } from "./editing/amending";
import { Transcript } from "./transcript/Transcript";
import { TurnTray } from "./turn/TurnTray";

const NAMED_TYPISTS = 3;

export function Conversation(): ReactNode {
  const { role, canTalk } = useStanding();
  const empty = useRoom((room) => room.transcript.entries.length + room.outbox.length === 0);
  return (
    <DraftProvider>
      <AmendingProvider>
        <div className={styles.conversation} data-takes-files>
          {empty ? <Beginning /> : <Transcript />}
          <div className={styles.foot}>
            <WorkspaceMachine />
            <ResearchTray />
            <QuestionTray />
            <ApprovalTray />
            <TurnTray />
            {canTalk && <Composer />}
            {role === "viewer" && (
              <Notice icon={Eye}>
                You can read along. To write here, ask a room admin for a higher role.
              </Notice>
            )}
            <Typing />
          </div>
        </div>
      </AmendingProvider>
    </DraftProvider>
  );
}

/** Not announced to screen readers, for whom it would be constant chatter. */
function Typing(): ReactNode {
  const typing = useRoom((room) => room.typing);
  const who = typing.length > NAMED_TYPISTS ? "Several people" : formatList(typing.map(nameOf));
  return (
    <p className={styles.typing}>
      {typing.length > 0 && `${who} ${typing.length === 1 ? "is" : "are"} typing…`}
    </p>
  );
}
