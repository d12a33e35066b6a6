// What every part of the plan's pane can reach: the room, the shared text and the editor.

import { Compartment, type Extension, StateEffect } from "@codemirror/state";
import type { EditorView } from "@codemirror/view";
import { createContext, useContext, useEffect, useState } from "react";
import type * as Y from "yjs";
import type { Handle, RoomInfo } from "../../protocol/generated";
import type { SyncState } from "../sync/connection";

export type Plan = {
  room: RoomInfo;
  me: Handle;
  /** The member may change the text now: their role allows it, and the plan is open. */
  canEdit: boolean;
  /** The pane is not folded away, or behind the conversation on a phone. */
  shown: boolean;
  /** For relative positions. Change the text through `editor`, which keeps limit and undo. */
  text: Y.Text;
  /** Stays alive, and up to date, while another view is shown. */
  editor: EditorView;
  sync: SyncState;
  view: string;
  showView: (id: string) => void;
  panel: string | undefined;
  showPanel: (id: string | undefined) => void;
};

export const EDIT_VIEW = "edit";
export const READING_VIEW = "read";

export const PlanContext = createContext<Plan | undefined>(undefined);

export function usePlan(): Plan {
  const plan = useContext(PlanContext);
  if (!plan) throw new Error("usePlan needs a PlanPane around it");
  return plan;
}

/** Adds to the editor while the caller is mounted. Pass a constant or a memoised value. */
export function useEditorExtension(extension: Extension): void {
  const { editor } = usePlan();
  const [slot] = useState(() => new Compartment());
  useEffect(() => {
    const effects = slot.get(editor.state)
      ? slot.reconfigure(extension)
      : StateEffect.appendConfig.of(slot.of(extension));
    editor.dispatch({ effects });
    return () => editor.dispatch({ effects: slot.reconfigure([]) });
  }, [editor, slot, extension]);
}

/** The plan's Markdown, renewed at most every `milliseconds` while people type. */
export function usePlanText(milliseconds: number): string {
  const { text } = usePlan();
  const [markdown, setMarkdown] = useState(() => text.toString());
  useEffect(() => {
    let timer: ReturnType<typeof setTimeout> | undefined;
    let shown = "";
    function renew(): void {
      const latest = text.toString();
      timer = latest === shown ? undefined : setTimeout(renew, milliseconds);
      shown = latest;
      setMarkdown(latest);
    }
    const onChange = () => timer ?? renew();
    renew();
    text.observe(onChange);
    return () => {
      text.unobserve(onChange);
      clearTimeout(timer);
    };
  }, [text, milliseconds]);
  return markdown;
}
