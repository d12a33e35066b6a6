// What a / command is, and when a message is one.

import type { LucideIcon } from "lucide-react";
import type { ComponentType } from "react";
import type { OpenProps } from "../../base/ui/Dialog";
import type { RoomClient } from "../../client/room-client";
import type { Destination } from "../../protocol/generated";
import type { Draft } from "../draft";

/** What a command can act on. */
export type Surroundings = {
  client: RoomClient;
  draft: Draft;
  /** Sends words with whatever else the draft carries. */
  send: (text: string, to: Destination, askOnly?: boolean) => void;
  /** Opens a dialog, which may be `lazy`, inside the room's context. */
  show: (dialog: ComponentType<OpenProps>) => void;
};

export type Command = {
  /** In lower case, without the slash. */
  name: string;
  icon: LucideIcon;
  summary: string;
  /** Unset: it takes no words after its name. `accepts` is for one that takes only some. */
  argument?: { hint: string; accepts?: (words: string) => boolean };
  /** The field is empty by then. If it fails, the error is shown and any words are put back. */
  run: (room: Surroundings, words: string) => void | Promise<void>;
};

type Invocation = { command: Command; words: string };

/** Anything that no command would wholly use, such as `/etc/hosts`, is a message. */
export function parseCommand(text: string, commands: readonly Command[]): Invocation | undefined {
  const [, name = "", words = ""] = /^\/(\S+)\s*(.*)$/s.exec(text) ?? [];
  const command = commands.find((known) => known.name === name.toLowerCase());
  if (command === undefined) return undefined;
  const { argument } = command;
  const fits = words === "" || (argument !== undefined && (argument.accepts?.(words) ?? true));
  return fits ? { command, words } : undefined;
}
