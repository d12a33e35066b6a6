// Gives the composer its / commands: their completion, their running and their dialogs.

import { type ComponentType, type ReactNode, useState } from "react";
import type { Option, Source } from "../../base/ui/completion/useCompletion";
import { Deferred } from "../../base/ui/Deferred";
import type { OpenProps } from "../../base/ui/Dialog";
import { toastError } from "../../base/ui/Toast";
import { useRoomClient } from "../../room/context/RoomContext";
import { useDraftFiller } from "../draft";
import { type Command, parseCommand, type Surroundings } from "./command";
import { COMMANDS } from "./registry";

export const commandSource: Source = {
  heading: "Commands",
  label: "Commands",
  searchAt(text, caret) {
    const typing = caret === text.length && /^\/[a-z-]*$/i.test(text);
    return typing ? { start: 0, end: caret, words: text.slice(1).toLowerCase() } : undefined;
  },
  options: (words) =>
    COMMANDS.filter(({ name }) => name.startsWith(words))
      .sort((one, other) => Number(other.name === words) - Number(one.name === words))
      .map(option),
};

function option({ name, icon: Icon, summary }: Command): Option {
  const label = `/${name}`;
  return { key: name, icon: <Icon size={14} />, label, detail: summary, insert: `${label} ` };
}

type Commands = {
  /** Returns whether `text` was a command. */
  run: (text: string) => boolean;
  dialog: ReactNode;
};

export function useCommands({ draft, send }: Pick<Surroundings, "draft" | "send">): Commands {
  const client = useRoomClient();
  const fill = useDraftFiller();
  const [shown, setShown] = useState<{ Dialog: ComponentType<OpenProps> }>();

  async function perform(command: Command, words: string, text: string): Promise<void> {
    draft.write("");
    try {
      await command.run({ client, draft, send, show: (Dialog) => setShown({ Dialog }) }, words);
    } catch (error) {
      if (words !== "") fill(text, draft.to);
      toastError(error);
    }
  }

  function run(text: string): boolean {
    const invocation = parseCommand(text, COMMANDS);
    if (invocation) void perform(invocation.command, invocation.words, text);
    return invocation !== undefined;
  }

  const dialog = shown && (
    <Deferred fallback={null}>
      <shown.Dialog open onOpenChange={() => setShown(undefined)} />
    </Deferred>
  );
  return { run, dialog };
}
