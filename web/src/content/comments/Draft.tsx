// The thread that is being written: a comment on a passage, or a replacement for it.

import { PencilLine } from "lucide-react";
import { type ReactNode, useEffect, useRef } from "react";
import { api } from "../../api/client";
import { excerpt } from "../../base/markdown/excerpt";
import { Button } from "../../base/ui/Button";
import { keepFocus } from "../../base/ui/completion/useCompletion";
import { focusAtEnd } from "../../base/ui/InlineForm";
import { type Remark, RemarkForm } from "../../base/ui/RemarkForm";
import { limits } from "../../protocol/generated";
import { useStanding } from "../../room/context/RoomContext";
import { useMentionSource } from "../mentions/names";
import { usePlan } from "../plan/pane/context";
import { isWhole } from "./anchor";
import styles from "./comments.module.css";
import { type Drafted, useComments } from "./context";

export function Draft({ draft }: { draft: Drafted }): ReactNode {
  const { quoted, suggestion } = draft;
  const { room, editor } = usePlan();
  const { query, suggest, endDraft } = useComments();
  const names = useMentionSource({ withPlanner: useStanding().canEdit });
  const suggests = suggestion !== undefined;
  const changes = suggests && suggestion !== quoted.quote;
  const field = useRef<HTMLTextAreaElement>(null);
  useEffect(() => {
    if (suggests) focusAtEnd(field.current);
  }, [suggests]);

  async function post(remark: Remark): Promise<void> {
    const { number } = await api.post("/rooms/{id}/comments", {
      id: room.id,
      body: { ...remark, ...quoted, suggestion: changes ? suggestion : undefined },
    });
    await query.refresh();
    endDraft(number);
  }

  function cancel(): void {
    endDraft();
    editor.focus();
  }

  return (
    <article className={styles.thread} aria-label="New comment" aria-current data-sent-together>
      <p className={styles.quote} dir="auto">
        <span>{excerpt(quoted.quote)}</span>
      </p>
      {suggests && (
        <div className={styles.replacement} data-text={suggestion}>
          <textarea
            ref={field}
            dir="auto"
            aria-label="Replace with"
            placeholder="Leave empty to delete the passage"
            maxLength={limits.SUGGESTION_CHARS}
            value={suggestion}
            onChange={({ target }) => suggest(target.value)}
          />
        </div>
      )}
      <RemarkForm
        draft={`/rooms/${room.id}/comments`}
        label="Add a comment"
        submitLabel={changes ? "Suggest" : "Comment"}
        optional={changes}
        completes={names}
        onSubmit={post}
        onCancel={cancel}
      >
        {!suggests && isWhole(quoted) && (
          <Button
            className={styles.suggest}
            size="sm"
            variant="ghost"
            icon={PencilLine}
            onMouseDown={keepFocus}
            onClick={() => suggest(quoted.quote)}
          >
            Suggest a change
          </Button>
        )}
      </RemarkForm>
    </article>
  );
}
