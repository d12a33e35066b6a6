// The rooms that a # could mean, above the composer. The focus stays in the text field.

import { Hash } from "lucide-react";
import type { ReactNode } from "react";
import type { Picker } from "./picker";
import styles from "./references.module.css";

export function Suggestions({ picker }: { picker: Picker }): ReactNode {
  const { id, rooms, active, obstacle, pick } = picker;
  if (!active && !obstacle) return null;
  return (
    <div className={styles.suggestions}>
      <p role="status">{obstacle ?? "Reference another room’s plan"}</p>
      {active && (
        <div id={id} role="listbox" aria-label="Plans to reference">
          {rooms.map((room) => (
            <button
              key={room.id}
              id={`${id}${room.id}`}
              type="button"
              role="option"
              tabIndex={-1}
              aria-selected={room === active}
              onMouseDown={(event) => event.preventDefault()}
              onClick={() => pick(room)}
            >
              <Hash size={14} />
              <span dir="auto">{room.title}</span>
              {room.archived && <small>Archived</small>}
            </button>
          ))}
        </div>
      )}
    </div>
  );
}
