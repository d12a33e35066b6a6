// Follows a text with its parsed blocks, each under a key that lasts through edits.

import { startTransition, useEffect, useRef, useState } from "react";
import { type Parsed, parseLatest } from "./parse/ask";
import type { Block } from "./parse/tree";

type Keyed = Block & { key: number; source: string };

type Shown = { text: string; blocks: Keyed[]; failure?: Exclude<Parsed, Block[]> };

/** The pause before a worker that did not load is asked for again. */
const RETRY_MS = 3_000;

let lastKey = 0;

/** A block keeps the key of one that read the same, or else of the one whose place it takes. */
export function withKeys(blocks: Block[], text: string, before: Keyed[]): Keyed[] {
  const bySource = new Map<string, number[]>();
  for (const [index, { source }] of [...before.entries()].reverse()) {
    const same = bySource.get(source);
    if (same) same.push(index);
    else bySource.set(source, [index]);
  }
  const sources = blocks.map(({ from, to }) => text.slice(from, to));
  const matches = sources.map((source) => bySource.get(source)?.pop());
  const taken = new Set(matches);
  let place = -1;
  return blocks.map((block, index) => {
    const found = matches[index] ?? (taken.has(place + 1) ? undefined : place + 1);
    taken.add(found);
    place = found ?? place;
    return { ...block, source: sources[index] ?? "", key: before[found ?? -1]?.key ?? ++lastKey };
  });
}

export function useBlocks(text: string): Shown | undefined {
  const [shown, setShown] = useState<Shown>();
  const latest = useRef(text);
  const [tries, setTries] = useState(0);
  useEffect(() => {
    if (shown?.failure !== "unloaded") return;
    const timer = setTimeout(() => setTries((count) => count + 1), RETRY_MS);
    return () => clearTimeout(timer);
  }, [shown]);
  // biome-ignore lint/correctness/useExhaustiveDependencies: each try asks again
  useEffect(() => {
    latest.current = text;
    void parseLatest(() => latest.current).then(({ text, parsed }) => {
      const next = (before?: Shown): Shown => {
        if (typeof parsed === "string") return { text, blocks: [], failure: parsed };
        return { text, blocks: withKeys(parsed, text, before?.blocks ?? []) };
      };
      startTransition(() => setShown(next));
    });
  }, [text, tries]);
  return shown;
}
