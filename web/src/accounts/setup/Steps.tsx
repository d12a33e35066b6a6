// Shows how far set-up has come.

import { Check } from "lucide-react";
import type { ReactNode } from "react";
import { useGet } from "../../api/query";
import styles from "./Steps.module.css";

const STEPS = ["Account", "Model", "Team", "Room"];
const MODEL = STEPS.indexOf("Model");

/** For the steps after the model's, which may have been skipped. */
export function LaterSteps({ current }: { current: number }): ReactNode {
  const providers = useGet("/providers").data?.providers;
  return <Steps current={current} skipped={providers?.length ? undefined : MODEL} />;
}

export function Steps({ current, skipped }: { current: number; skipped?: number }): ReactNode {
  const isDone = (index: number): boolean => index < current && index !== skipped;
  return (
    <ol className={styles.steps} aria-label="Set-up">
      {STEPS.map((name, index) => (
        <li key={name} aria-current={index === current ? "step" : undefined}>
          <span className={styles.mark} data-done={isDone(index)} aria-hidden>
            {isDone(index) ? <Check size={12} /> : index + 1}
          </span>
          {name}
        </li>
      ))}
    </ol>
  );
}
