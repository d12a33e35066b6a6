// Every command, once: the keyboard, the palette and the sheet of shortcuts all read this list.

import {
  CheckCheck,
  ChevronsDown,
  Command as CommandIcon,
  Compass,
  House,
  Inbox,
  Keyboard,
  LogOut,
  type LucideIcon,
  PenLine,
  Plus,
  Search,
  Settings,
  TextSearch,
} from "lucide-react";
import { useLocation, useRoute } from "wouter";
import { requestSignOut } from "../../accounts/auth/sign-out";
import { useMe } from "../../base/session/session";
import { toast, toastError } from "../../base/ui/Toast";
import { markRead } from "../../finding/attention/marks";
import { useUnread } from "../../finding/attention/queries";
import type { Handle, RoomId } from "../../protocol/generated";
import { showOverlay } from "./overlay";
import { holdKeysForField } from "./typeAhead";

export type Scene = {
  me: Handle;
  navigate: (path: string, options?: { replace: boolean }) => void;
  /** The room that is open. */
  room?: RoomId;
  /** The other rooms with unread messages, the most recently active first. */
  unread: RoomId[];
  guest?: boolean;
};

export type Command = {
  label: string;
  icon: LucideIcon;
  /** One key, a chord such as "Mod-k", or keys in a row such as "g i". */
  keys?: string;
  /** It needs an open room. */
  inRoom?: boolean;
  /** Not for guests. */
  inTeam?: boolean;
  run: (scene: Scene) => unknown;
};

export function useScene(): Scene {
  const [, navigate] = useLocation();
  const room = useRoute("/rooms/:id")[1]?.id;
  const unread = useUnread().map((it) => it.room);
  const { handle: me, guest } = useMe();
  return { me, guest, navigate, room, unread: unread.filter((id) => id !== room) };
}

export function goTo(path: string): Command["run"] {
  return ({ navigate }) => navigate(path);
}

function toField(run: Command["run"]): Command["run"] {
  return (scene) => {
    holdKeysForField();
    return run(scene);
  };
}

function search({ navigate }: Scene): void {
  const field = document.querySelector<HTMLInputElement>("search input");
  if (!field) navigate("/search");
  field?.focus();
  field?.select();
}

export const OPEN_PALETTE: Command = {
  label: "Open the command palette",
  icon: CommandIcon,
  keys: "Mod-k",
  run: () => showOverlay("palette"),
};

export const COMMANDS: Command[] = [
  OPEN_PALETTE,
  { label: "Search", icon: Search, keys: "/", run: toField(search) },
  { label: "Go to the inbox", icon: Inbox, keys: "g i", run: goTo("/inbox") },
  { label: "Go to Home", icon: House, keys: "g h", run: goTo("/") },
  { label: "Go to the settings", icon: Settings, keys: "g s", run: goTo("/settings/account") },
  {
    label: "Next unread room",
    icon: ChevronsDown,
    keys: "n",
    run: ({ navigate, unread: [next] }) =>
      next ? navigate(`/rooms/${next}`) : toast("No other room has unread messages."),
  },
  {
    label: "Write a message",
    icon: PenLine,
    keys: "c",
    inRoom: true,
    run: toField(({ navigate, room }) => navigate(`/rooms/${room}?write`, { replace: true })),
  },
  {
    label: "Search this room",
    icon: TextSearch,
    keys: "f",
    inRoom: true,
    run: toField(({ navigate, room }) => navigate(`/search?room=${room}`)),
  },
  {
    label: "Mark this room as read",
    icon: CheckCheck,
    keys: "Shift-Escape",
    inRoom: true,
    run: ({ room }) => room && markRead(room).catch(toastError),
  },
  { label: "Browse open rooms", icon: Compass, inTeam: true, run: goTo("/browse") },
  { label: "New room", icon: Plus, inTeam: true, run: toField(() => showOverlay("new-room")) },
  { label: "Keyboard shortcuts", icon: Keyboard, keys: "?", run: () => showOverlay("shortcuts") },
  { label: "Sign out", icon: LogOut, run: ({ me }) => requestSignOut(me) },
];

export function available(scene: Scene): Command[] {
  return COMMANDS.filter(
    ({ inRoom, inTeam }) => (!inRoom || scene.room !== undefined) && !(inTeam && scene.guest),
  );
}
