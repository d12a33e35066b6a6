// A block of code, with a button that copies it.

import type { ReactNode } from "react";
import { CopyButton } from "../ui/CopyButton";
import styles from "./markdown.module.css";

export function CodeBlock({ code, language }: { code: string; language: string }): ReactNode {
  return (
    <div className={styles.code} dir="ltr">
      <div className={styles.caption}>
        <span>{language || "text"}</span>
        <CopyButton size="sm" text={code} label="Copy code" iconOnly />
      </div>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: long lines are scrolled by keyboard too */}
      <pre tabIndex={0}>
        <code>{code}</code>
      </pre>
    </div>
  );
}
