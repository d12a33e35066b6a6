// Tabs that switch between panels, and a segmented choice that looks like them.

import type { LucideIcon } from "lucide-react";
import { Tabs as Radix } from "radix-ui";
import { type ReactNode, useId } from "react";
import styles from "./Tabs.module.css";

/** Takes `value` and `onValueChange`, and holds a TabList and its TabPanels. */
export const Tabs = Radix.Root;
export const TabPanel = Radix.Content;

export function TabList({ label, children }: { label: string; children: ReactNode }): ReactNode {
  return (
    <Radix.List className={styles.track} aria-label={label}>
      {children}
    </Radix.List>
  );
}

type TabProps = { value: string; children: ReactNode };

export function Tab({ value, children }: TabProps): ReactNode {
  return (
    <Radix.Trigger className={styles.segment} value={value}>
      {children}
    </Radix.Trigger>
  );
}

type SegmentedProps<T> = {
  label: string;
  value: T;
  options: ReadonlyArray<{ value: T; label: string; icon?: LucideIcon }>;
  onChange: (value: T) => void;
};

/** One of a few options, as radio buttons. */
export function Segmented<T extends string>(props: SegmentedProps<T>): ReactNode {
  const name = useId();
  return (
    <div className={styles.track} role="radiogroup" aria-label={props.label}>
      {props.options.map(({ value, label, icon: Icon }) => (
        <label key={value} className={styles.segment}>
          <input
            type="radio"
            name={name}
            checked={value === props.value}
            onChange={() => props.onChange(value)}
          />
          {Icon && <Icon size={14} />}
          {label}
        </label>
      ))}
    </div>
  );
}
