// A short text and its button. What is typed outlives the page, and a retry repeats its request id.

import { type ReactNode, useEffect, useRef, useState } from "react";
import { useAction } from "../../api/action";
import { uuid } from "../../client/uuid";
import { limits, type RequestId } from "../../protocol/generated";
import { useUnsent } from "../unsent/useUnsent";
import type { Source } from "./completion/useCompletion";
import { focusAtEnd, InlineForm } from "./InlineForm";

export type Remark = { text: string; requestId: RequestId };

type RemarkFormProps = {
  /** Names what is being written, starting with `/rooms/{id}/`. */
  draft: string;
  label: string;
  submitLabel: string;
  initial?: string;
  maxLength?: number;
  /** It can be submitted without words. */
  optional?: boolean;
  /** What completes the word at the caret. */
  completes?: Source;
  /** Without it the form is a quiet field, whose button appears with the first letter. */
  onCancel?: () => void;
  onSubmit: (remark: Remark) => Promise<unknown>;
  children?: ReactNode;
};

export function RemarkForm(props: RemarkFormProps): ReactNode {
  const { draft, label, submitLabel, initial = "", onCancel, onSubmit, children } = props;
  const kept = useUnsent<Remark>(draft);
  const [untouched, setUntouched] = useState(() => ({ text: initial, requestId: uuid() }));
  const remark = kept.value ?? untouched;
  const field = useRef<HTMLTextAreaElement>(null);
  const asked = onCancel !== undefined;
  useEffect(() => {
    if (asked) focusAtEnd(field.current);
  }, [asked]);

  function write(text: string): void {
    setUntouched({ text: "", requestId: uuid() });
    kept.write(text ? { text, requestId: uuid() } : undefined);
  }

  const blank = remark.text.trim() === "" && !props.optional;
  const hasButtons = asked || !blank;
  // The browser brings only the caret into sight, which in a low panel leaves the buttons out.
  useEffect(() => {
    if (hasButtons && field.current === document.activeElement)
      field.current?.form?.scrollIntoView({ block: "nearest" });
  }, [hasButtons]);

  const submit = useAction(async () => {
    if (blank) return;
    await onSubmit(remark);
    kept.sent();
    write("");
  });

  function cancel(): void {
    write("");
    onCancel?.();
  }

  return (
    <InlineForm
      field={field}
      fieldProps={{
        "aria-label": label,
        placeholder: `${label}…`,
        maxLength: props.maxLength ?? limits.REMARK_CHARS,
      }}
      text={remark.text}
      write={write}
      completes={props.completes}
      submit={submit}
      submitLabel={submitLabel}
      buttons={hasButtons ? (blank ? "disabled" : "ready") : "hidden"}
      onCancel={cancel}
      onEscape={onCancel}
    >
      {children}
    </InlineForm>
  );
}
