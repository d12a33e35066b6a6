// Records a decision, by itself or in place of another.

import { type ReactNode, useState } from "react";
import { api } from "../api/client";
import type { Decision, NewDecision } from "../protocol/generated";
import { useRoomInfo } from "../room/context/RoomContext";
import { type Remark, RemarkForm } from "../ui/RemarkForm";
import styles from "./decisions.module.css";

type DecisionFormProps = { supersedes?: Decision; onClose: () => void };

export function DecisionForm({ supersedes, onClose }: DecisionFormProps): ReactNode {
  const path = `/rooms/${useRoomInfo().id}/decisions`;
  const [apply, setApply] = useState(true);

  async function record(remark: Remark): Promise<void> {
    const decision: NewDecision = { ...remark, apply, supersedes: supersedes?.number };
    await api.post(path, decision);
    onClose();
  }

  return (
    <RemarkForm
      draft={`${path}/${supersedes?.number ?? "new"}`}
      label={supersedes ? "What holds instead" : "What the room has decided"}
      submitLabel={supersedes ? "Supersede" : "Record"}
      onSubmit={record}
      onCancel={onClose}
    >
      <label className={styles.apply}>
        <input type="checkbox" checked={apply} onChange={() => setApply(!apply)} />
        Have the Planner apply it to the plan
      </label>
    </RemarkForm>
  );
}
