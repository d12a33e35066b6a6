// Sets a plan's Markdown as a page, as GitHub would. Each part carries its place in the text.

import { memo, type ReactNode, useCallback, useLayoutEffect, useMemo, useRef } from "react";
import { undisguised } from "../../../base/markdown/bidi";
import prose from "../../../base/markdown/markdown.module.css";
import { classes } from "../../../base/ui/classes";
import { Notice } from "../../../base/ui/Notice";
import { Loading } from "../../../base/ui/Spinner";
import styles from "./Page.module.css";
import type { Block } from "./parse/tree";
import { type Rendering, render } from "./render";
import { carried, shownText } from "./shown";
import { useBlocks } from "./useBlocks";

const FAILURES = {
  limit: "This text is too intricate to lay out, so it is shown as written.",
  unloaded: "The part of Planroom that lays out a plan didn’t load, so this is shown as written.",
};

type PageProps = {
  text: string;
  /** Makes task boxes clickable. `offset` is that of the character between the brackets. */
  onToggleTask?: ((offset: number, checked: boolean) => void) | undefined;
  /** Called after each render in which the page shows `text`, and not an earlier one or none. */
  onLaidOut?: (() => void) | undefined;
};

export function Page({ text, onToggleTask, onLaidOut }: PageProps): ReactNode {
  const shown = useBlocks(text);
  const page = useRef<HTMLElement>(null);
  const toggle = useRef<Rendering["onToggle"]>(undefined);
  useLayoutEffect(() => {
    if (!shown || !page.current) return;
    shownText.set(page.current, shown.text);
    if (shown.text === text) onLaidOut?.();
    toggle.current = (item, checked) => {
      const from = shown.text.indexOf("[", item) + 1;
      const box = carried({ from, to: from + 1 }, shown.text, text);
      if (box) onToggleTask?.(box.from, checked);
    };
  });
  // A caller's new closure must not render every block again.
  const stable = useCallback((item: number, on: boolean) => toggle.current?.(item, on), []);
  const onToggle = onToggleTask && stable;
  const rendering = useMemo(() => ({ onToggle }), [onToggle]);
  const blocks = useMemo(
    () =>
      shown?.blocks.map(({ key, from, to, json }) => (
        <TopBlock key={key} {...{ from, to, json, rendering }} />
      )),
    [shown, rendering],
  );

  return (
    <article ref={page} className={styles.page} data-plan-page aria-busy={shown?.text !== text}>
      {!shown && <Loading />}
      <div className={classes(prose.markdown, styles.text)}>
        {shown?.failure ? (
          <>
            <Notice tone="warning">{FAILURES[shown.failure]}</Notice>
            <pre data-block data-from={0} data-to={shown.text.length}>
              {undisguised(shown.text)}
            </pre>
          </>
        ) : (
          blocks
        )}
      </div>
    </article>
  );
}

const TopBlock = memo(function TopBlock(props: Block & { rendering: Rendering }): ReactNode {
  const { from, to, json, rendering } = props;
  const outer = { dir: "auto", "data-block": true, "data-from": from, "data-to": to };
  return render(JSON.parse(json), rendering, outer);
});
