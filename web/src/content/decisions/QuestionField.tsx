// One of the Planner's questions: its options, who picked each, and answers in free text.

import { X } from "lucide-react";
import { type ReactNode, useId } from "react";
import { Person } from "../../base/people/Person";
import { Avatar } from "../../base/ui/Avatar";
import { IconButton } from "../../base/ui/Button";
import { Input } from "../../base/ui/Field";
import { formatList } from "../../base/ui/format";
import { type Choice, type Handle, limits, type Question } from "../../protocol/generated";
import { useRoomClient } from "../../room/context/RoomContext";
import styles from "./questions.module.css";

const FACES = 4;

type QuestionFieldProps = {
  question: Question;
  choice: Choice;
  disabled: boolean;
  onChoose: (choice: Choice) => void;
  onDismiss?: () => void;
  children?: ReactNode;
};

export function QuestionField(props: QuestionFieldProps): ReactNode {
  const { question, choice, disabled, onChoose, onDismiss } = props;
  const { text, options, descriptions, multiple, picks } = question;
  const { me } = useRoomClient();
  const id = useId();
  const others = picks.filter(({ handle }) => handle !== me);
  const everyone = [...others, { ...choice, handle: me }];

  function toggle(place: number): void {
    const kept = multiple ? choice.options.filter((other) => other !== place) : [];
    onChoose({ ...choice, options: choice.options.includes(place) ? kept : [...kept, place] });
  }

  return (
    <fieldset className={styles.question} aria-labelledby={id} disabled={disabled}>
      <div className={styles.asking}>
        <p id={id} dir="auto">
          {text} {multiple && options.length > 1 && <small>Pick any</small>}
        </p>
        {onDismiss && (
          <IconButton icon={X} size="sm" label="Dismiss this question" onClick={onDismiss} />
        )}
      </div>
      {options.map((option, place) => (
        // biome-ignore lint/suspicious/noArrayIndexKey: an option is known by its place
        <label key={place} className={styles.option}>
          <input
            type={multiple ? "checkbox" : "radio"}
            name={id}
            checked={choice.options.includes(place)}
            // A click, not a change, so that a second one takes a radio button's pick back.
            readOnly
            onClick={() => toggle(place)}
          />
          <span dir="auto">
            {option}{" "}
            {descriptions?.[place] && (
              <span className={styles.description}>{descriptions[place]}</span>
            )}
          </span>
          <Pickers
            handles={everyone.filter((it) => it.options.includes(place)).map((it) => it.handle)}
          />
        </label>
      ))}
      {others
        .filter((pick) => pick.text !== "")
        .map((pick) => (
          <p key={pick.handle} className={styles.written}>
            <Avatar handle={pick.handle} size={18} />
            <span>
              <strong>
                <Person handle={pick.handle} />
              </strong>{" "}
              <bdi>{pick.text}</bdi>
            </span>
          </p>
        ))}
      <Input
        dir="auto"
        aria-label="Your own words"
        placeholder={options.length > 0 ? "Something else, or a note…" : "Your answer…"}
        maxLength={limits.ANSWER_CHARS}
        value={choice.text}
        onChange={(text) => onChoose({ ...choice, text })}
      />
      {props.children}
    </fieldset>
  );
}

function Pickers({ handles }: { handles: Handle[] }): ReactNode {
  if (handles.length === 0) return null;
  const label = `Picked by ${formatList(handles)}`;
  return (
    <span className={styles.pickers} role="img" aria-label={label} title={label}>
      {handles.slice(0, FACES).map((handle) => (
        <Avatar key={handle} handle={handle} size={18} />
      ))}
      {handles.length > FACES && <small>+{handles.length - FACES}</small>}
    </span>
  );
}
