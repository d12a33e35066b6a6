// Offers to comment on the selected text or on a block without words, beside it and by a shortcut.

import { MessageSquarePlus, PencilLine } from "lucide-react";
import { type ReactNode, useEffect, useRef, useState } from "react";
import { Button } from "../../base/ui/Button";
import { keepFocus } from "../../base/ui/completion/useCompletion";
import { shortcutText } from "../../base/ui/shortcut";
import { toast } from "../../base/ui/Toast";
import { usePlan } from "../plan/pane/context";
import type { Span } from "../plan/span";
import styles from "./comments.module.css";
import { useComments } from "./context";
import { blockTarget, focusedSpan, selectedTarget, type Target, WORDLESS } from "./selection";

export const SHORTCUT = shortcutText("Mod-Alt-m");

/** The size of the two buttons, and their distance from the text. */
const BUTTONS = { width: 210, height: 34, gap: 8 };

type Offer = { target: Target; left: number; top: number };

/**
 * Under a selection's end, since a phone puts its own menu above, or on a block's upper edge.
 * Unset when out of sight.
 */
function offerFor(target: Target, origin: DOMRect): Offer | undefined {
  const box = target.box();
  const frame = target.element.closest(".cm-scroller, [role=tabpanel]")?.getBoundingClientRect();
  if (!box || !frame || box.bottom < frame.top || box.top > frame.bottom) return undefined;
  const { width, height, gap } = BUTTONS;
  const wanted = target.isBlock ? box.left + gap : box.right - width / 2;
  const left = Math.max(frame.left + gap, Math.min(wanted, frame.right - width - gap));
  const fitsBelow = box.bottom + gap + height < frame.bottom;
  const beside = fitsBelow ? box.bottom + gap : box.top - gap - height;
  // They overlap the edge, so that the pointer can reach them without leaving the block.
  const top = target.isBlock ? Math.max(box.top - height + 1.5 * gap, frame.top + gap) : beside;
  return { target, left: left - origin.left, top: top - origin.top };
}

export function CommentButton(): ReactNode {
  const { room, editor } = usePlan();
  const { startDraft } = useComments();
  const origin = useRef<HTMLDivElement>(null);
  const [offer, setOffer] = useState<Offer>();

  function comment(span: Span | undefined, suggests = false): void {
    if (room.archived) return;
    if (!span)
      return void toast("That passage has changed, or occurs twice. Select it under Read.");
    const { main } = editor.state.selection;
    if (span === main) editor.dispatch({ selection: { anchor: main.to } });
    const selection = getSelection();
    if (selection?.rangeCount && !selection.isCollapsed) selection.collapseToEnd();
    setOffer(undefined);
    startDraft(span, suggests);
  }

  useEffect(() => {
    const listening = new AbortController();
    const options = { signal: listening.signal, capture: true };
    let dragging = false;
    // Going to the next cell selects its words, to be typed over and not commented on.
    let changedCell = false;
    let pointed: Element | undefined;
    function place(): void {
      const block = pointed?.isConnected ? blockTarget(editor, pointed) : undefined;
      const target = dragging || changedCell ? undefined : (selectedTarget(editor) ?? block);
      const box = target && origin.current?.getBoundingClientRect();
      setOffer(target && box && offerFor(target, box));
    }
    function onMouse({ type, target }: MouseEvent): void {
      // It would get in the way of a selection that is being dragged out.
      changedCell = false;
      dragging = type === "mousedown" && !origin.current?.contains(target as Node);
      place();
    }
    function onKey({ key, target }: KeyboardEvent): void {
      const inEditor = editor.contentDOM.contains(target as Node);
      changedCell = inEditor && (key === "Tab" || key === "Enter");
    }
    function onPointer({ target, pointerType }: PointerEvent): void {
      if (!(target instanceof Element) || origin.current?.contains(target)) return;
      const block = target.closest(WORDLESS) ?? undefined;
      if (block === pointed) return;
      pointed = block;
      changedCell &&= !block;
      // A tap's own click must not land on buttons that have just appeared under it.
      if (pointerType === "mouse" || !block) place();
    }
    document.addEventListener("mousedown", onMouse, options);
    document.addEventListener("mouseup", onMouse, options);
    document.addEventListener("keydown", onKey, options);
    document.addEventListener("pointerover", onPointer, options);
    document.addEventListener("selectionchange", place, options);
    document.addEventListener("scroll", place, options);
    const resizing = new ResizeObserver(place);
    if (origin.current) resizing.observe(origin.current);
    return () => {
      listening.abort();
      resizing.disconnect();
    };
  }, [editor]);

  useEffect(() => {
    function onKeyDown(event: KeyboardEvent): void {
      const held = event.altKey && (event.ctrlKey || event.metaKey);
      if (event.code !== "KeyM" || !held || event.getModifierState("AltGraph")) return;
      event.preventDefault();
      const target = selectedTarget(editor);
      const span = target ? target.span() : focusedSpan(editor);
      if (target || span) comment(span);
    }
    document.addEventListener("keydown", onKeyDown);
    return () => document.removeEventListener("keydown", onKeyDown);
  });

  return (
    <div className={styles.origin} ref={origin}>
      {offer && !room.archived && (
        <div className={styles.floating} style={{ left: offer.left, top: offer.top }}>
          <Button
            size="sm"
            icon={MessageSquarePlus}
            title={SHORTCUT}
            onMouseDown={keepFocus}
            onClick={() => comment(offer.target.span())}
          >
            Comment
          </Button>
          <Button
            size="sm"
            icon={PencilLine}
            onMouseDown={keepFocus}
            onClick={() => comment(offer.target.span(), true)}
          >
            Suggest
          </Button>
        </div>
      )}
    </div>
  );
}
