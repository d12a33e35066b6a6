// Takes the plan's pane to the place that the address names, and then clears the address.

import { EditorView } from "@codemirror/view";
import { type ReactNode, useEffect } from "react";
import { useSearchParams } from "wouter";
import { EDIT_VIEW, usePlan } from "../../content/plan/pane/context";
import { whenShown } from "../../content/plan/reading/place";
import { nearest } from "./hits";

export function PlanLink(): ReactNode {
  const { editor, sync, shown, showView } = usePlan();
  const [address, setAddress] = useSearchParams();
  const offset = address.get("plan");
  const match = address.get("match") ?? "";
  const decision = address.get("decision");
  const question = address.has("question");
  // The browser's own copy loads first, and may lack the match.
  const ready = shown && sync.loaded && sync.link !== "connecting";

  useEffect(() => {
    if (!ready) return;
    const done = (): void => setAddress({}, { replace: true });
    const goTo = (element: HTMLElement): void => {
      element.scrollIntoView({ block: "center" });
      element.focus({ focusVisible: true });
      done();
    };
    if (question || decision !== null) {
      showView("decisions");
      const wanted = question ? "[data-questions]" : `[data-decision="${Number(decision)}"]`;
      return whenShown(
        () => document.querySelector<HTMLElement>(`[data-testid=plan] ${wanted}`),
        goTo,
      );
    }
    if (offset === null) return;
    const [anchor, head] = nearest(editor.state.doc.toString(), match, Math.trunc(+offset) || 0);
    showView(EDIT_VIEW);
    const effects = EditorView.scrollIntoView(anchor, { y: "center" });
    editor.dispatch({ selection: { anchor, head }, effects });
    editor.focus();
    done();
  }, [ready, editor, showView, setAddress, offset, match, decision, question]);
  return null;
}
