// What a thread suggests: its passage's Markdown, with the words that would go and come.

import { type ReactNode, useMemo } from "react";
import { undisguised } from "../../base/markdown/bidi";
import { changedPieces } from "../plan/diff/words";
import styles from "./comments.module.css";

const TAGS = { same: "span", removed: "del", added: "ins" } as const;

export function SuggestedChange(props: { quote: string; replacement: string }): ReactNode {
  const { quote, replacement } = props;
  const pieces = useMemo(() => changedPieces(quote, replacement), [quote, replacement]);
  return (
    // biome-ignore lint/a11y/useSemanticElements: a fieldset is for a form's controls
    <div className={styles.suggested} role="group" aria-label="Suggested change" dir="auto">
      {pieces.map(({ kind, text }, index) => {
        const Tag = TAGS[kind];
        // biome-ignore lint/suspicious/noArrayIndexKey: the pieces have no other identity
        return text && <Tag key={index}>{undisguised(text)}</Tag>;
      })}
    </div>
  );
}
