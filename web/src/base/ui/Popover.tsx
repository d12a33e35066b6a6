// A small panel under a button.

import { type ReactElement, type ReactNode, useState } from "react";
import styles from "./floating.module.css";
import { Opener } from "./layers/Opener";
import { useLayers } from "./layers/useLayers";

type PopoverProps = {
  trigger: ReactElement;
  /** Names the panel for a screen reader. */
  label: string;
  open?: boolean;
  onOpenChange?: (open: boolean) => void;
  align?: "start" | "end";
  side?: "top" | "bottom";
  children: ReactNode;
};

export function Popover(props: PopoverProps): ReactNode {
  const [opened, setOpened] = useState(false);
  const { open = opened, onOpenChange = setOpened } = props;
  const { trigger, label, align = "end", side, children } = props;
  const Radix = useLayers(open)?.Popover;
  if (!Radix)
    return (
      <Opener opens="dialog" onOpen={() => onOpenChange(true)}>
        {trigger}
      </Opener>
    );
  return (
    <Radix.Root open={open} onOpenChange={onOpenChange}>
      <Radix.Trigger asChild>{trigger}</Radix.Trigger>
      <Radix.Portal>
        <Radix.Content
          className={styles.popover}
          aria-label={label}
          align={align}
          side={side}
          sideOffset={6}
          collisionPadding={8}
        >
          {children}
        </Radix.Content>
      </Radix.Portal>
    </Radix.Root>
  );
}
