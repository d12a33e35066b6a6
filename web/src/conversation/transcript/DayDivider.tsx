// The line above a day's first entry.

import type { ReactNode } from "react";
import { useMinute } from "../../base/browser/minute";
import { nowSeconds } from "../../base/ui/format";
import styles from "./EntryRow.module.css";
import { dayName } from "./grouping";

export function DayDivider({ at }: { at: number }): ReactNode {
  // "Today" must turn into "Yesterday" in a tab that stays open. A timer for midnight itself
  // would run late by as long as the machine slept.
  useMinute();
  return <p className={styles.day}>{dayName(at, nowSeconds())}</p>;
}
