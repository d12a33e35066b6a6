// The formatting toolbar: one stop for Tab, with the arrow keys between its buttons.

import { syntaxTree } from "@codemirror/language";
import type { EditorState } from "@codemirror/state";
import { type Command, EditorView } from "@codemirror/view";
import { type LucideIcon, Redo2, Undo2 } from "lucide-react";
import { Toolbar as Radix } from "radix-ui";
import { memo, type ReactNode, useMemo, useState } from "react";
import { yUndoManagerKeymap } from "y-codemirror.next";
import { Button } from "../../../base/ui/Button";
import { keepFocus } from "../../../base/ui/completion/useCompletion";
import { IS_APPLE, keyNames, shortcutText } from "../../../base/ui/shortcut";
import { Tooltip } from "../../../base/ui/Tooltip";
import { useEditorExtension, usePlan } from "../pane/context";
import { editedCell, tableAround } from "../table/editing";
import { ACTION_GROUPS, TABLE_GROUPS } from "./actions";
import { enclosing } from "./inline";
import { prefixOf } from "./prefix";
import styles from "./Toolbar.module.css";

type Tool = { label: string; icon: LucideIcon; key?: string; run?: Command; activeIn?: string };

function historyTool(label: string, icon: LucideIcon, key: string): Tool {
  return { label, icon, key, run: yUndoManagerKeymap.find((binding) => binding.key === key)?.run };
}

const history = [historyTool("Undo", Undo2, "Mod-z"), historyTool("Redo", Redo2, "Mod-Shift-z")];
const GROUPS: Record<string, Tool[]> = { ...ACTION_GROUPS, history };
const IN_TABLE: Record<string, Tool[]> = { ...TABLE_GROUPS, history };

function isInTable(state: EditorState): boolean {
  return Boolean(state.field(editedCell) ?? tableAround(state, state.selection.main.head));
}

/** The labels of the tools in effect at the cursor, as one string, so that few keys re-render. */
function activeLabels(state: EditorState): string {
  const { main } = state.selection;
  const { kind } = prefixOf(state.doc.lineAt(main.from).text);
  return Object.values(GROUPS)
    .flat()
    .filter(({ activeIn }) => activeIn && (activeIn === kind || enclosing(state, main, activeIn)))
    .map(({ label }) => label)
    .join();
}

type ToolButtonProps = { tool: Tool; active: boolean; editor: EditorView };

/** Memoised, since the plan's context changes twice with every save. */
const ToolButton = memo(function ToolButton({ tool, active, editor }: ToolButtonProps): ReactNode {
  const { label, icon, key, run, activeIn } = tool;
  return (
    <Tooltip label={key ? `${label} · ${shortcutText(key)}` : label}>
      <Radix.Button asChild>
        <Button
          className={styles.tool}
          variant="ghost"
          icon={icon}
          aria-label={label}
          aria-pressed={activeIn ? active : undefined}
          aria-keyshortcuts={key && keyNames(key, IS_APPLE ? "Meta" : "Control").join("+")}
          // The editor keeps the focus, and a phone its keyboard.
          onMouseDown={keepFocus}
          onClick={() => {
            run?.(editor);
            if (!editor.contentDOM.contains(document.activeElement)) editor.focus();
          }}
        />
      </Radix.Button>
    </Tooltip>
  );
});

export function Toolbar(): ReactNode {
  const { editor } = usePlan();
  const [active, setActive] = useState("");
  const [inTable, setInTable] = useState(false);
  useEditorExtension(
    useMemo(
      () =>
        EditorView.updateListener.of(({ startState, state, selectionSet, docChanged }) => {
          // On a busy machine the parser catches up after the key.
          const parsed = syntaxTree(state) !== syntaxTree(startState);
          if (!selectionSet && !docChanged && !parsed) return;
          setActive(activeLabels(state));
          setInTable(isInTable(state));
        }),
      [],
    ),
  );
  return (
    <Radix.Root className={styles.toolbar} aria-label="Formatting">
      {Object.entries(inTable ? IN_TABLE : GROUPS).map(([name, tools]) => (
        <div key={name} className={styles.group}>
          {tools.map((tool) => (
            <ToolButton
              key={tool.label}
              tool={tool}
              editor={editor}
              active={active.split(",").includes(tool.label)}
            />
          ))}
        </div>
      ))}
    </Radix.Root>
  );
}
