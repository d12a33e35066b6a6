// Completes an @ to a member of the room, or to the Planner.

import { useNames } from "../../base/people/names";
import { Person } from "../../base/people/Person";
import { Avatar, PlannerAvatar } from "../../base/ui/Avatar";
import type { Option, Search, Source } from "../../base/ui/completion/useCompletion";
import { unaccented } from "../../base/ui/format";
import type { Handle } from "../../protocol/generated";
import { useRoom, useRoomClient, useRoomInfo } from "../../room/context/RoomContext";

const MOST_SUGGESTED = 6;
const AVATAR_PX = 18;
/** Not inside an address or code. Chinese, Japanese and Korean put no space before a mention. */
const TYPED = /(?<=^|[\s(*_~[\u2e80-\uffff]|@[\w.-]+\/)@([\p{L}\p{M}\w.-]{0,39})$/u;

export function mentionAt(text: string, caret: number): Search | undefined {
  const found = TYPED.exec(text.slice(0, caret));
  if (!found || /^\w/.test(text.slice(caret))) return undefined;
  return { start: found.index, end: caret, words: (found[1] ?? "").toLowerCase() };
}

/** A name matches from its start or that of a part of it. An exact match comes first. */
export function matchingNames(names: Handle[], words: string): Handle[] {
  const starting = names.filter((name) => name.startsWith(words));
  const byPart = names.filter((name) => name.split(/[-_.]/).some((it) => it.startsWith(words)));
  return [...new Set([...names.filter((name) => name === words), ...starting, ...byPart])];
}

/** A display name matches from the start of any of its words, with or without accents. */
export function matchesDisplayName(name: string, words: string): boolean {
  return unaccented(name)
    .split(/[\s-]/)
    .some((word) => word.startsWith(unaccented(words)));
}

export function useMentionSource({ withPlanner }: { withPlanner: boolean }): Source {
  const { me } = useRoomClient();
  const { members } = useRoomInfo();
  const online = useRoom((room) => room.online);
  const displayNames = useNames();

  function option(name: Handle): Option {
    const shared = { key: name, label: name, insert: `@${name} ` };
    if (name === "planner") {
      return { ...shared, icon: <PlannerAvatar size={AVATAR_PX} />, detail: "Ask the Planner" };
    }
    const detail = name === me ? "You" : online.includes(name) ? "Here now" : undefined;
    return {
      ...shared,
      label: <Person handle={name} />,
      icon: <Avatar handle={name} size={AVATAR_PX} />,
      detail,
    };
  }

  function options(words: string): Option[] {
    const rank = (name: Handle): number => (name === me ? 2 : online.includes(name) ? 0 : 1);
    const handles = members.map(({ handle }) => handle).sort((a, b) => rank(a) - rank(b));
    const names = matchingNames(withPlanner ? ["planner", ...handles] : handles, words);
    const called = handles.filter((it) => matchesDisplayName(displayNames.get(it) ?? "", words));
    return [...new Set([...names, ...called])].slice(0, MOST_SUGGESTED).map(option);
  }

  return { heading: "Mention someone", label: "Names to mention", searchAt: mentionAt, options };
}
