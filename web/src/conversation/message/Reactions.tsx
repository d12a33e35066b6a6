// The reactions under an entry. Pressing one adds or takes back this member's own.

import type { ReactNode } from "react";
import { api } from "../../api/client";
import { nameOf, useNames } from "../../base/people/names";
import { formatList } from "../../base/ui/format";
import { toastError } from "../../base/ui/Toast";
import { Tooltip } from "../../base/ui/Tooltip";
import type { Entry, Reaction } from "../../protocol/generated";
import { useRoomClient, useRoomInfo } from "../../room/context/RoomContext";
import styles from "./message.module.css";

const NAMED = 12;

export function useReactionToggle({ pos, reactions }: Entry): (emoji: string) => void {
  const { me } = useRoomClient();
  const { id } = useRoomInfo();
  return (emoji) => {
    const route = "/rooms/{id}/entries/{pos}/reactions/{emoji}";
    const input = { id, pos, emoji };
    const mine = reactions?.some((it) => it.emoji === emoji && it.by.includes(me));
    (mine ? api.delete(route, input) : api.put(route, input)).catch(toastError);
  };
}

function describe({ emoji, by }: Reaction): string {
  const others = by.length > NAMED ? [`${by.length - NAMED} more`] : [];
  return `${formatList([...by.slice(0, NAMED).map(nameOf), ...others])} reacted with ${emoji}`;
}

export function Reactions({ entry }: { entry: Entry }): ReactNode {
  const { me } = useRoomClient();
  const { archived } = useRoomInfo();
  const toggle = useReactionToggle(entry);
  useNames();
  if (!entry.reactions) return null;
  return (
    <ul className={styles.reactions} aria-label="Reactions">
      {entry.reactions.map((reaction) => (
        <li key={reaction.emoji}>
          <Tooltip label={describe(reaction)}>
            <button
              type="button"
              aria-label={`${reaction.emoji} ${reaction.by.length}: ${describe(reaction)}`}
              aria-pressed={reaction.by.includes(me)}
              aria-disabled={archived}
              onClick={() => archived || toggle(reaction.emoji)}
            >
              <span>{reaction.emoji}</span> {reaction.by.length}
            </button>
          </Tooltip>
        </li>
      ))}
    </ul>
  );
}
