// Dresses emphasis, code and links, and hides their marks away from the cursor.

import { Decoration } from "@codemirror/view";
import type { SyntaxNode } from "@lezer/common";
import { undisguised } from "../../../base/markdown/bidi";
import { isRemote } from "../../../base/picture/remote";
import { pictureName, pictureUrl, planRoom } from "../pictures/address";
import type { Span } from "../span";
import type { Canvas } from "./canvas";
import { addressOf, linkTarget } from "./links";
import { PictureWidget, RoomPictureWidget } from "./picture";

function hideMarks(canvas: Canvas, node: SyntaxNode, name: string): void {
  if (canvas.revealed(node)) return;
  for (const mark of node.getChildren(name)) canvas.hide(mark);
}

function markLink(canvas: Canvas, label: Span, target: SyntaxNode): void {
  const address = addressOf(target, canvas.text(target));
  const attributes = address ? { "data-address": address, title: address } : undefined;
  canvas.mark(label, { class: "plan-link", attributes });
}

/** Whether the image is shown in place of its source. */
function picture(canvas: Canvas, node: SyntaxNode): boolean {
  const [opening, closing] = node.getChildren("LinkMark");
  const target = linkTarget(node);
  if (!opening || !closing || !target) return false;
  const alt = undisguised(canvas.text({ from: opening.to, to: closing.from }));
  const [room, name] = [canvas.state.facet(planRoom), pictureName(canvas.text(target))];
  if (room && name) {
    const widget = new RoomPictureWidget(pictureUrl(room, name), alt);
    // It stays beside its source, so that a paste shows it and the page does not jump.
    if (canvas.revealed(node))
      canvas.ranges.push(Decoration.widget({ widget, side: 1 }).range(node.to));
    else canvas.hide(node, widget);
    return !canvas.revealed(node);
  }
  const address = addressOf(target, canvas.text(target));
  if (!isRemote(address) || canvas.revealed(node)) return false;
  canvas.hide(node, new PictureWidget({ address, alt }));
  return true;
}

function link(canvas: Canvas, node: SyntaxNode): void {
  const [opening, closing] = node.getChildren("LinkMark");
  const target = linkTarget(node);
  if (!opening || !closing || !target || opening.to === closing.from) return;
  markLink(canvas, { from: opening.to, to: closing.from }, target);
  const tail = { from: closing.from, to: node.to };
  if (canvas.revealed(node)) {
    canvas.mark(tail, { class: "plan-mark" });
  } else {
    canvas.hide(opening);
    canvas.hide(tail);
  }
}

export function dressInline(canvas: Canvas, node: SyntaxNode): void {
  switch (node.name) {
    case "Emphasis":
    case "StrongEmphasis":
      hideMarks(canvas, node, "EmphasisMark");
      break;
    case "Strikethrough":
      hideMarks(canvas, node, "StrikethroughMark");
      break;
    case "InlineCode":
      canvas.mark(node, { class: "plan-inline-code", attributes: { spellcheck: "false" } });
      hideMarks(canvas, node, "CodeMark");
      break;
    case "Autolink":
      hideMarks(canvas, node, "LinkMark");
      break;
    case "Image":
      if (!picture(canvas, node)) link(canvas, node);
      break;
    case "Link":
      link(canvas, node);
      break;
    case "URL":
      if (!node.matchContext(["Link"]) && !node.matchContext(["Image"])) {
        markLink(canvas, node, node);
      }
      break;
    case "Escape":
    case "HardBreak":
      if (!canvas.revealed(node)) canvas.hide({ from: node.from, to: node.from + 1 });
      break;
  }
}
