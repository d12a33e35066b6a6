// Which of the keyboard's dialogs is open. Anything on the screen can open one.

import { Shared, useShared } from "../../base/browser/shared";

type Overlay = "palette" | "shortcuts" | "new-room" | undefined;

const open = new Shared<Overlay>(undefined);

export function showOverlay(overlay: Overlay): void {
  open.set(overlay);
}

export function useOverlay(): Overlay {
  return useShared(open);
}
