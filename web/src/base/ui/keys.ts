// Tells the Enter that sends a text from the ones that do not.

import type { KeyboardEvent } from "react";
import { isTouchScreen } from "../browser/viewport";

/** Safari ends a composition before the Enter that confirms it, which then has this key code. */
const IME_KEY_CODE = 229;

export function isComposing(event: KeyboardEvent | globalThis.KeyboardEvent): boolean {
  const { isComposing, keyCode } = "nativeEvent" in event ? event.nativeEvent : event;
  return isComposing || keyCode === IME_KEY_CODE;
}

/**
 * Shift+Enter breaks the line, and an Enter that ends IME composition does neither. A phone has no
 * Shift+Enter, so there Enter breaks the line, and a keyboard that is plugged in sends with Ctrl.
 */
export function isSendingEnter(event: KeyboardEvent): boolean {
  if (event.key !== "Enter" || event.shiftKey || isComposing(event)) return false;
  return !isTouchScreen() || event.ctrlKey || event.metaKey;
}
