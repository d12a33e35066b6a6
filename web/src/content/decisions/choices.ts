// This member's picks: shown at once in every place that asks, and sent to the room in order.

import { useEffect } from "react";
import { api, asRefused } from "../../api/client";
import { Shared, useShared } from "../../base/browser/shared";
import { keyIn } from "../../base/ui/key-forms";
import { toastError } from "../../base/ui/Toast";
import { unsentStore } from "../../base/unsent/useUnsent";
import type { Choice, Question, RoomId } from "../../protocol/generated";
import { useRoom, useRoomClient, useRoomInfo } from "../../room/context/RoomContext";

/** Typing is sent once it pauses for this long. */
const PAUSE_MS = 500;
const NO_CHOICE: Choice = { options: [], text: "" };

const chosen = new Shared<ReadonlyMap<string, Choice>>(new Map());
let sending: Promise<unknown> = Promise.resolve();
const timers = new Map<string, ReturnType<typeof setTimeout>>();

/** A choice is kept in the browser until the room has it, or has no more use for it. */
function send(key: string, id: RoomId, number: number, choice: Choice): void {
  const settle = (): void => {
    if (unsentStore().read(key) === choice) unsentStore().write(key, undefined, true);
  };
  sending = sending
    .then(() => api.put("/rooms/{id}/questions/{number}/pick", { id, number, body: choice }))
    .then(settle, (error) => {
      const { code } = asRefused(error);
      // A conflict means that the question has just been closed, which everyone sees.
      if (code === "conflict") settle();
      else if (code !== "unavailable" && code !== "unauthorized") toastError(error);
    });
}

type Choices = {
  choiceFor: (question: Question) => Choice;
  choose: (question: Question, choice: Choice) => void;
};

export function useChoices(questions: Question[]): Choices {
  const { id } = useRoomInfo();
  const { me } = useRoomClient();
  const live = useRoom((room) => room.status === "live");
  const local = useShared(chosen);
  const keyOf = ({ number }: Question): string => `${me}/rooms/${id}/questions/${number}/pick`;
  const unsent = (question: Question): Choice | undefined =>
    unsentStore().read(keyOf(question)) as Choice | undefined;

  // biome-ignore lint/correctness/useExhaustiveDependencies: it is the connection's return that counts
  useEffect(() => {
    for (const question of live ? questions : []) {
      const choice = unsent(question);
      if (choice) choose(question, choice);
    }
  }, [live]);

  function choiceFor(question: Question): Choice {
    const stored = question.picks.find(({ handle }) => handle === me);
    const { options, text } = local.get(keyOf(question)) ?? unsent(question) ?? stored ?? NO_CHOICE;
    return { options, text };
  }

  function choose(question: Question, choice: Choice): void {
    const key = keyOf(question);
    const wait = choice.text === choiceFor(question).text ? 0 : PAUSE_MS;
    unsentStore().write(key, choice);
    chosen.set(new Map(chosen.get()).set(key, choice));
    clearTimeout(timers.get(key));
    // It reaches the room only with a decision, which warns first.
    if (keyIn(choice.text)) return;
    timers.set(key, setTimeout(send, wait, key, id, question.number, choice));
  }

  return { choiceFor, choose };
}
