// Keeps the Planner's open questions above the composer, where they cannot scroll away.

import { ChevronDown, CircleHelp } from "lucide-react";
import { type ReactNode, useState } from "react";
import { deferred } from "../../base/ui/Deferred";
import { plural } from "../../base/ui/format";
import { useRoom } from "../../room/context/RoomContext";
import styles from "./QuestionTray.module.css";
import { useQuestions } from "./queries";

const Questions = deferred(() => import("./Questions"));

export function QuestionTray(): ReactNode {
  const questions = useQuestions().data?.questions ?? [];
  const approval = useRoom((room) => room.turn?.approvals?.[0]);
  const [choice, setChoice] = useState<{ open: boolean; during: string }>();
  const newest = questions.at(-1)?.number;
  if (newest === undefined) return null;

  // A waiting approval holds up the turn, so it gets the space. A member's choice lasts until
  // another question or approval comes.
  const during = `${newest} ${approval}`;
  const open = choice?.during === during ? choice.open : approval === undefined;
  const proposals = questions.filter(({ proposal }) => proposal).length;
  const asked = questions.length - proposals;
  const counts = [asked && plural(asked, "question"), proposals && plural(proposals, "proposal")];
  return (
    <section className={styles.tray} aria-label="The Planner’s questions">
      <button
        type="button"
        className={styles.fold}
        aria-expanded={open}
        onClick={() => setChoice({ open: !open, during })}
      >
        <CircleHelp size={15} />
        <span>The Planner has {counts.filter(Boolean).join(" and ")}</span>
        <ChevronDown size={15} />
      </button>
      {open && <Questions questions={questions} />}
    </section>
  );
}
