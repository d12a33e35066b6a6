// A field that grows with its text, and its buttons. Enter submits it.

import type { ComponentProps, KeyboardEvent, ReactNode, RefObject } from "react";
import type { Action } from "../../api/action";
import { Button } from "./Button";
import { Suggestions } from "./completion/Suggestions";
import { keepFocus, type Source, useCompletion } from "./completion/useCompletion";
import { Form } from "./Field";
import styles from "./InlineForm.module.css";
import { isComposing, isSendingEnter } from "./keys";
import { ErrorNotice } from "./Notice";
import { useKeyWarning } from "./useKeyWarning";

type InlineFormProps = {
  field: RefObject<HTMLTextAreaElement | null>;
  fieldProps: ComponentProps<"textarea">;
  text: string;
  write: (text: string) => void;
  /** What completes the word at the caret. */
  completes?: Source;
  submit: Action;
  submitLabel: string;
  buttons?: "ready" | "disabled" | "hidden";
  onCancel: () => void;
  onEscape?: () => void;
  children?: ReactNode;
};

export function InlineForm(props: InlineFormProps): ReactNode {
  const { field, text, write, completes, submit, buttons = "ready", onEscape } = props;
  const completion = useCompletion(field, { text, write }, completes ? [completes] : []);
  const [warning, guard] = useKeyWarning();

  /** The form's other fields, such as a decision's reason, go to the room too. */
  function send(): void {
    const whole = field.current?.closest("[data-sent-together]") ?? field.current?.form;
    const others = Array.from(whole?.querySelectorAll<HTMLInputElement>("input, textarea") ?? []);
    guard([text, ...others.map(({ value }) => value)].join("\n"), submit.run);
  }

  function onKeyDown(event: KeyboardEvent): void {
    if (isComposing(event) || completion.takeKey(event)) return;
    const escapes = event.key === "Escape" && onEscape !== undefined;
    if (!escapes && !isSendingEnter(event)) return;
    event.preventDefault();
    if (escapes) onEscape();
    else send();
  }

  return (
    <Form className={styles.form} onSubmit={send}>
      <div className={styles.grower} data-text={text}>
        <textarea
          ref={field}
          dir="auto"
          readOnly={submit.pending}
          value={text}
          {...props.fieldProps}
          {...(completes && completion.fieldProps)}
          onChange={({ target }) => {
            write(target.value);
            completion.follow();
          }}
          onKeyDown={onKeyDown}
        />
      </div>
      <Suggestions inFlow completion={completion} />
      {props.children}
      {warning}
      <ErrorNotice error={submit.error} />
      {buttons !== "hidden" && (
        <div className={styles.buttons}>
          <Button size="sm" variant="ghost" onMouseDown={keepFocus} onClick={props.onCancel}>
            Cancel
          </Button>
          <Button
            size="sm"
            variant="primary"
            type="submit"
            onMouseDown={keepFocus}
            disabled={buttons === "disabled"}
            busy={submit.pending}
          >
            {props.submitLabel}
          </Button>
        </div>
      )}
    </Form>
  );
}

export function focusAtEnd(field: HTMLTextAreaElement | null): void {
  field?.focus();
  field?.setSelectionRange(field.value.length, field.value.length);
}
