// A short label that appears on hover and on keyboard focus.

import { Tooltip as Radix } from "radix-ui";
import type { ReactElement, ReactNode } from "react";
import styles from "./floating.module.css";

export const TooltipProvider = Radix.Provider;

export function Tooltip(props: { label: ReactNode; children: ReactElement }): ReactNode {
  return (
    <Radix.Root disableHoverableContent>
      <Radix.Trigger
        asChild
        // Focus that a dialog or menu hands over is no request for a tooltip.
        onFocus={(event) => event.relatedTarget ?? event.preventDefault()}
      >
        {props.children}
      </Radix.Trigger>
      <Radix.Portal>
        <Radix.Content className={styles.tooltip} sideOffset={6} collisionPadding={8}>
          {props.label}
        </Radix.Content>
      </Radix.Portal>
    </Radix.Root>
  );
}
