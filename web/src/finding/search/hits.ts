// Puts a hit of a search into words, and says where it leads.

import { nameOf } from "../../base/people/names";
import type { Author, InboxItem, SearchHit, SnippetPiece } from "../../protocol/generated";
import { messagePath } from "../../room/context/link";

function authorName(author: Author | undefined): string {
  return author?.kind === "member" ? nameOf(author.handle) : "The Planner";
}

export function headline({ kind, by, place, retired }: SearchHit): string {
  switch (kind) {
    case "message":
      return authorName(by);
    case "plan":
      return "The plan";
    case "decision":
      return `Decision ${place}${retired ? ", no longer standing" : ""}`;
    case "comment":
      return `A comment by ${authorName(by)}`;
    case "question":
      return retired ? "A closed question" : "An open question";
    case "room":
      return "The title";
    case "file":
      return `A file from ${authorName(by)}`;
  }
}

/** Tells a hit from all others. A plan's `place` moves with every edit before it. */
export function keyOf({ kind, room, place }: SearchHit): string {
  return `${room} ${kind} ${kind === "plan" ? 0 : place}`;
}

/** The server's headline for an item of the inbox, which opens with the handle of whoever acted. */
export function namedHeadline({ headline, by }: InboxItem): string {
  const opensWithHandle = by.kind === "member" && headline.startsWith(`${by.handle} `);
  return opensWithHandle ? nameOf(by.handle) + headline.slice(by.handle.length) : headline;
}

export function linkTo({ kind, room, place, snippet, retired, decision }: SearchHit): string {
  if (kind === "message" || kind === "file") return messagePath(room, place);
  if (kind === "decision") return `/rooms/${room}?decision=${place}`;
  if (kind === "comment") return `/rooms/${room}?comment=${place}`;
  if (decision !== undefined) return `/rooms/${room}?decision=${decision}`;
  if (kind === "question" && !retired) return `/rooms/${room}?question=${place}`;
  if (kind !== "plan") return `/rooms/${room}`;
  const match = snippet.find(({ matched }) => matched)?.text ?? "";
  return `/rooms/${room}?${new URLSearchParams({ plan: String(place), match })}`;
}

/** Leaves out Markdown's marks. A snippet is one line, so a heading's may stand anywhere in it. */
export function withoutMarks(snippet: SnippetPiece[]): SnippetPiece[] {
  return snippet.map(({ text, ...piece }, index) => {
    const bare = text.replace(/\*\*|~~|`|(?<=\s)#{1,6} /g, "");
    return { ...piece, text: index === 0 ? bare.replace(/^#{1,6} /, "") : bare };
  });
}

/** Where `match` is now. The plan may have been edited since it was found at `offset`. */
export function nearest(text: string, match: string, offset: number): [number, number] {
  const places = match ? [text.indexOf(match, offset), text.lastIndexOf(match, offset)] : [];
  const [place] = places
    .filter((at) => at >= 0)
    .sort((one, other) => Math.abs(one - offset) - Math.abs(other - offset));
  const within = Math.max(0, Math.min(offset, text.length));
  return place === undefined ? [within, within] : [place, place + match.length];
}
