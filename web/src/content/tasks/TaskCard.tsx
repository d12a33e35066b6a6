// One task in the list, and the facts that its dialog shows too.

import { ChevronRight } from "lucide-react";
import type { ReactNode } from "react";
import { safeAddress } from "../../base/markdown/address";
import { Markdown } from "../../base/markdown/Markdown";
import { Person } from "../../base/people/Person";
import { IconButton } from "../../base/ui/Button";
import { Time } from "../../base/ui/Time";
import type { Task } from "../../protocol/generated";
import styles from "./tasks.module.css";

export function TaskCard({ task, onOpen }: { task: Task; onOpen: () => void }): ReactNode {
  const { number, text, owner, waitsFor, missing, note } = task;
  const waits = [
    ...waitsFor.map((other) => `task ${other}`),
    ...missing.map((name) => `“${name}”`),
  ];
  return (
    <li className={styles.card}>
      <span className={styles.number}>{number}</span>
      <div className={styles.body}>
        <Markdown text={text} />
        {owner && (
          <p className={styles.fact}>
            Owner: <Person handle={owner} />
          </p>
        )}
        {waits.length > 0 && <p className={styles.fact}>Waits for {waits.join(", ")}</p>}
        <Work task={task} />
        {note && (
          <p className={styles.note} dir="auto">
            {note}
          </p>
        )}
      </div>
      <IconButton size="sm" icon={ChevronRight} label={`Open task ${number}`} onClick={onOpen} />
    </li>
  );
}

/** Who works on it or finished it, and its link. */
export function Work({ task: { claim, finishedBy, link } }: { task: Task }): ReactNode {
  const address = link && safeAddress(link);
  return (
    <>
      {claim && (
        <p className={styles.fact}>
          Claimed by <Person handle={claim.by} />
          {claim.agent && (
            <>
              ’s agent, <bdi>{claim.agent}</bdi>
            </>
          )}
          . Lapses <Time at={claim.until} />.
        </p>
      )}
      {finishedBy && (
        <p className={styles.fact}>
          Finished by <Person handle={finishedBy} />
        </p>
      )}
      {address && (
        <a className={styles.link} href={address} target="_blank" rel="noopener noreferrer">
          {address.replace(/^https:\/\//, "")}
        </a>
      )}
    </>
  );
}
