// Edits a message or a waiting request where it stands.

import { type ReactNode, useEffect, useRef } from "react";
import { useAction } from "../../api/action";
import { api } from "../../api/client";
import { focusAtEnd, InlineForm } from "../../base/ui/InlineForm";
import { useMentionSource } from "../../content/mentions/names";
import { useRoomInfo } from "../../room/context/RoomContext";
import { useAmending } from "./amending";
import { useEdit } from "./edit";

export function Editor(): ReactNode {
  const room = useRoomInfo().id;
  const kept = useEdit();
  const { summons, focusComposer } = useAmending();
  const field = useRef<HTMLTextAreaElement>(null);
  const edit = kept.value;
  // An edit starts no turn, so it does not offer to ask the Planner.
  const names = useMentionSource({ withPlanner: false });
  useEffect(() => {
    if (!summons || summons.answered || !field.current) return;
    summons.answered = true;
    focusAtEnd(field.current);
    field.current.form?.scrollIntoView({ block: "nearest" });
  }, [summons]);

  function write(text: string): void {
    if (edit) kept.write({ ...edit, text, changed: true });
  }

  function close(): void {
    kept.sent();
    focusComposer();
  }

  const save = useAction(async () => {
    const latest = kept.latest();
    if (latest === undefined) return;
    const { id, pos, text, changed, pending } = latest;
    if (changed && pending) throw new Error("The room doesn’t have it yet. Save once it is sent.");
    const edit = { id: room, body: { text } };
    const posted = pos !== undefined;
    if (changed && posted) await api.patch("/rooms/{id}/entries/{pos}", { ...edit, pos });
    else if (changed) await api.patch("/rooms/{id}/queue/{request}", { ...edit, request: id });
    if (kept.latest()?.id === id) close();
  });

  if (edit === undefined) return null;
  return (
    <InlineForm
      field={field}
      fieldProps={{ "aria-label": "New text" }}
      text={edit.text}
      write={write}
      completes={names}
      submit={save}
      submitLabel="Save"
      onCancel={close}
      onEscape={close}
    />
  );
}
