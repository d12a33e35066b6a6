// This member's picks: shown at once in every place that asks, and sent to the room in order.

import { useSyncExternalStore } from "react";
import { api, asRefused } from "../api/client";
import type { Choice, Question } from "../protocol/generated";
import { useRoomClient, useRoomInfo } from "../room/context/RoomContext";
import { toastError } from "../ui/Toast";

/** Typing is sent once it pauses for this long. */
const PAUSE_MS = 500;
const NO_CHOICE: Choice = { options: [], text: "" };

let chosen: ReadonlyMap<string, Choice> = new Map();
let sending: Promise<unknown> = Promise.resolve();
const timers = new Map<string, ReturnType<typeof setTimeout>>();
const readers = new Set<() => void>();

function subscribe(reader: () => void): () => void {
  readers.add(reader);
  return () => readers.delete(reader);
}

function send(path: string, choice: Choice): void {
  sending = sending
    .then(() => api.put(path, choice))
    // A conflict means that the question has just been closed, which everyone sees.
    .catch((error) => asRefused(error).code === "conflict" || toastError(error));
}

export type Choices = {
  choiceFor: (question: Question) => Choice;
  choose: (question: Question, choice: Choice) => void;
};

export function useChoices(): Choices {
  const { id } = useRoomInfo();
  const { me } = useRoomClient();
  const local = useSyncExternalStore(subscribe, () => chosen);
  const pathOf = ({ number }: Question): string => `/rooms/${id}/questions/${number}/pick`;
  const keyOf = (question: Question): string => `${me} ${pathOf(question)}`;

  function choiceFor(question: Question): Choice {
    const stored = question.picks.find(({ handle }) => handle === me);
    const { options, text } = local.get(keyOf(question)) ?? stored ?? NO_CHOICE;
    return { options, text };
  }

  function choose(question: Question, choice: Choice): void {
    const key = keyOf(question);
    const wait = choice.text === choiceFor(question).text ? 0 : PAUSE_MS;
    chosen = new Map(chosen).set(key, choice);
    for (const reader of readers) reader();
    clearTimeout(timers.get(key));
    timers.set(key, setTimeout(send, wait, pathOf(question), choice));
  }

  return { choiceFor, choose };
}
