// A line of a list that leads into a room: a hit of a search, or an item of the inbox.

import type { LucideIcon } from "lucide-react";
import type { ReactNode } from "react";
import { Link } from "wouter";
import { Row } from "../../base/ui/List";
import { Time } from "../../base/ui/Time";
import type { SnippetPiece } from "../../protocol/generated";
import { withoutMarks } from "./hits";
import styles from "./search.module.css";

type ResultRowProps = {
  icon: LucideIcon;
  href: string;
  headline: string;
  source: { title: string; ts: number; snippet: SnippetPiece[] };
  onOpen?: () => void;
  children?: ReactNode;
};

export function ResultRow(props: ResultRowProps): ReactNode {
  const { icon: Icon, href, headline, source, children } = props;
  const title = (
    <>
      <Link href={href} onClick={props.onOpen}>
        {headline} <span className={styles.quiet}>in</span> <bdi>{source.title}</bdi>
      </Link>
      <Time className={styles.time} at={source.ts} />
    </>
  );
  const snippet = source.snippet.length > 0 && (
    <p className={styles.snippet} dir="auto">
      {withoutMarks(source.snippet).map(({ text, matched }, index) =>
        // biome-ignore lint/suspicious/noArrayIndexKey: the pieces have no other identity
        matched ? <mark key={index}>{text}</mark> : text,
      )}
    </p>
  );
  return (
    <Row lead={<Icon size={16} />} title={title} detail={snippet}>
      {children}
    </Row>
  );
}
