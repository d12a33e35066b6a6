// The loaded part of a transcript: an unbroken run of entries that ends at the newest.

import type { Entry, EntryId, EntryPage } from "../../protocol/generated";

export interface Transcript {
  /** In order of `pos`, with none missing between the first and the last. */
  readonly entries: readonly Entry[];
  /** There are entries before the first. */
  readonly more: boolean;
  /**
   * Entries before the first that the socket has sent. Showing them would leave a hole, and
   * forgetting them would let a page that was read a moment earlier bring back their old text.
   */
  readonly aside: readonly Entry[];
}

/** The server adds the entry that is streaming to this page, even from far above it. */
export function latestPage({ entries, more }: EntryPage): Transcript {
  const [first, second] = entries;
  const apart = more && first?.streaming && second !== undefined && second.pos > first.pos + 1;
  return apart ? { entries: entries.slice(1), more, aside: [first] } : { entries, more, aside: [] };
}

/** Searches from the end, where nearly every change is. */
export function findEntry(transcript: Transcript, id: EntryId): Entry | undefined {
  const named = (entry: Entry) => entry.id === id;
  return transcript.entries.findLast(named) ?? transcript.aside.find(named);
}

/** Adds each entry, or replaces the one at its place. */
export function withEntries(transcript: Transcript, changed: readonly Entry[]): Transcript {
  if (changed.length === 0) return transcript;
  const first = transcript.more ? transcript.entries[0] : undefined;
  const entries = [...transcript.entries];
  const aside = [...transcript.aside];
  for (const entry of changed) {
    place(first !== undefined && entry.pos < first.pos ? aside : entries, entry);
  }
  return { entries, more: transcript.more, aside };
}

/** Puts the page that was asked for with `before` in front, unless the front has moved since. */
export function withOlderPage(transcript: Transcript, before: number, page: EntryPage): Transcript {
  if (transcript.entries[0]?.pos !== before) return transcript;
  const entries = [...page.entries, ...transcript.entries];
  return withEntries({ entries, more: page.more, aside: [] }, transcript.aside);
}

function place(entries: Entry[], entry: Entry): void {
  const previous = entries.findLastIndex((other) => other.pos <= entry.pos);
  if (entries[previous]?.pos === entry.pos) entries[previous] = entry;
  else entries.splice(previous + 1, 0, entry);
}
