// A short label that appears on hover and on keyboard focus.

import { Tooltip as Radix } from "radix-ui";
import type { FocusEvent, ReactElement, ReactNode } from "react";
import styles from "./floating.module.css";

export const TooltipProvider = Radix.Provider;

const LAYER = "[role=dialog], [role=menu], body";

/** Focus that a dialog or menu moves as it opens or closes is no request for a tooltip. */
function ignoreHandover(event: FocusEvent): void {
  if (event.relatedTarget?.closest(LAYER) !== event.target.closest(LAYER)) event.preventDefault();
}

export function Tooltip(props: { label: ReactNode; children: ReactElement }): ReactNode {
  return (
    <Radix.Root disableHoverableContent>
      <Radix.Trigger asChild onFocus={ignoreHandover}>
        {props.children}
      </Radix.Trigger>
      <Radix.Portal>
        {/* A screen reader gets it as the trigger's description, not as stray text. */}
        <Radix.Content aria-hidden className={styles.tooltip} sideOffset={6} collisionPadding={8}>
          {props.label}
        </Radix.Content>
      </Radix.Portal>
    </Radix.Root>
  );
}
