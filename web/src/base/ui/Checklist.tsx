// Checkboxes of which any number can be ticked. A long list scrolls.

import type { ReactNode } from "react";
import styles from "./Checklist.module.css";

type ChecklistProps = {
  legend: string;
  options: Array<{ value: string; label: ReactNode; depth?: number }>;
  ticked: string[];
  /** With this many ticked, the rest are disabled. */
  most?: number;
  onChange: (ticked: string[]) => void;
};

export function Checklist(props: ChecklistProps): ReactNode {
  const { legend, options, ticked, most = Infinity, onChange } = props;
  return (
    <fieldset className={styles.checklist}>
      <legend>{legend}</legend>
      <div>
        {options.map(({ value, label, depth = 0 }) => (
          <label key={value} style={{ marginInlineStart: `${depth}em` }}>
            <input
              type="checkbox"
              checked={ticked.includes(value)}
              disabled={ticked.length >= most && !ticked.includes(value)}
              onChange={({ target }) =>
                onChange(target.checked ? [...ticked, value] : ticked.filter((it) => it !== value))
              }
            />
            {label}
          </label>
        ))}
      </div>
    </fieldset>
  );
}
