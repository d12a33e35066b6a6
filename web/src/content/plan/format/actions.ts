// Names each way to format the plan, once, for both the toolbar and the keyboard.

import type { StateCommand } from "@codemirror/state";
import type { KeyBinding } from "@codemirror/view";
import {
  BetweenHorizontalEnd,
  BetweenHorizontalStart,
  BetweenVerticalEnd,
  BetweenVerticalStart,
  Bold,
  Code,
  FileCode,
  Grid2x2X,
  Heading1,
  Heading2,
  Heading3,
  Italic,
  Link,
  List,
  ListOrdered,
  ListTodo,
  ListX,
  type LucideIcon,
  SquareCode,
  Strikethrough,
  Table,
  TextQuote,
  Workflow,
} from "lucide-react";
import * as table from "../table/commands";
import { CELL_SCOPE } from "../table/editing";
import { insertCode, insertDiagram, insertTable } from "./blocks";
import { toggleInline, toggleLink } from "./inline";
import { liftItem, nestItem, tickTasks, toggleLines, toggleQuote } from "./lines";
import type { LineKind } from "./prefix";

type Action = {
  label: string;
  icon: LucideIcon;
  key?: string;
  run: StateCommand;
  /** The kind of line or the syntax node at the cursor for which the button shows as pressed. */
  activeIn?: string;
};

function lines(label: string, icon: LucideIcon, key: string, kind: LineKind): Action {
  return { label, icon, key, run: toggleLines(kind), activeIn: kind };
}

function inline(label: string, icon: LucideIcon, key: string, node: string, mark: string): Action {
  return { label, icon, key, run: toggleInline(node, mark), activeIn: node };
}

export const ACTION_GROUPS: Record<string, Action[]> = {
  headings: [
    lines("Heading 1", Heading1, "Mod-Alt-1", "heading1"),
    lines("Heading 2", Heading2, "Mod-Alt-2", "heading2"),
    lines("Heading 3", Heading3, "Mod-Alt-3", "heading3"),
  ],
  text: [
    inline("Bold", Bold, "Mod-b", "StrongEmphasis", "**"),
    inline("Italic", Italic, "Mod-i", "Emphasis", "*"),
    inline("Strikethrough", Strikethrough, "Mod-Shift-x", "Strikethrough", "~~"),
    inline("Code", Code, "Mod-e", "InlineCode", "`"),
    { label: "Link", icon: Link, key: "Mod-k", run: toggleLink, activeIn: "Link" },
  ],
  lists: [
    lines("Bulleted list", List, "Mod-Shift-8", "bullet"),
    lines("Numbered list", ListOrdered, "Mod-Shift-7", "number"),
    lines("Task list", ListTodo, "Mod-Shift-9", "task"),
  ],
  blocks: [
    {
      label: "Quote",
      icon: TextQuote,
      key: "Mod-Shift-.",
      run: toggleQuote,
      activeIn: "Blockquote",
    },
    { label: "Code block", icon: SquareCode, key: "Mod-Alt-c", run: insertCode },
    { label: "Table", icon: Table, run: insertTable },
    { label: "Diagram", icon: Workflow, run: insertDiagram },
  ],
};

/** In a table, these take the place of all that would break it. */
export const TABLE_GROUPS: Record<string, Action[]> = {
  text: ACTION_GROUPS.text ?? [],
  rows: [
    { label: "Add row above", icon: BetweenHorizontalStart, run: table.addRowAbove },
    {
      label: "Add row below",
      icon: BetweenHorizontalEnd,
      key: "Mod-Enter",
      run: table.addRowBelow,
    },
    { label: "Delete row", icon: ListX, run: table.deleteRow },
  ],
  columns: [
    { label: "Add column before", icon: BetweenVerticalStart, run: table.addColumnBefore },
    {
      label: "Add column after",
      icon: BetweenVerticalEnd,
      key: "Mod-Shift-Enter",
      run: table.addColumnAfter,
    },
    { label: "Delete column", icon: Grid2x2X, run: table.deleteColumn },
  ],
  source: [
    {
      label: "Show or hide the Markdown",
      icon: FileCode,
      key: "Mod-Alt-Enter",
      run: table.toggleSource,
    },
  ],
};

function bindings(groups: Record<string, Action[]>, more: KeyBinding): KeyBinding[] {
  return Object.values(groups)
    .flat()
    .flatMap(({ key, run }) => (key ? { key, run, ...more } : []));
}

export const formattingKeys: KeyBinding[] = [
  ...bindings(ACTION_GROUPS, { preventDefault: true }),
  ...bindings(TABLE_GROUPS, { scope: `editor ${CELL_SCOPE}` }),
  { key: "Mod-Enter", run: tickTasks },
  // Where none of these applies, Tab moves the focus as it does anywhere else.
  { key: "Tab", run: table.nextCell, shift: table.previousCell },
  { key: "Tab", run: nestItem, shift: liftItem },
];
