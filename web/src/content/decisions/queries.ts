// A room's decisions and open questions, kept up to date.

import type { Query } from "../../api/query";
import { formatList } from "../../base/ui/format";
import type { DecisionList, QuestionList } from "../../protocol/generated";
import { useTopic } from "../../room/context/topic";

export function useDecisions(): Query<DecisionList> {
  // The history tells of an undo, which takes a decision out of the plan again.
  return useTopic(["decisions", "history"], "/rooms/{id}/decisions");
}

export function useQuestions(): Query<QuestionList> {
  return useTopic("questions", "/rooms/{id}/questions");
}

/** "decision 3", "decisions 3, 4 and 7" */
export function nameDecisions(decisions: number[]): string {
  return `decision${decisions.length === 1 ? "" : "s"} ${formatList(decisions.map(String))}`;
}
