// What the palette offers for what has been typed.

import { Archive, Hash, Search } from "lucide-react";
import { OWN_PAGES, SERVER_PAGES } from "../../accounts/settings/pages";
import { unaccented } from "../../base/ui/format";
import { limits, type RoomId, type RoomSummary } from "../../protocol/generated";
import { available, type Command, goTo, OPEN_PALETTE, type Scene } from "./list";

const ROOMS_UNASKED = 5;
const ROOMS_MATCHED = 20;

export type Choice = Command & { room?: RoomId };
type Group = { title: string; choices: Choice[] };

/** Those that hold every word, and first those that start with them. */
function matching(choices: Choice[], typed: string): Choice[] {
  const wanted = unaccented(typed);
  const holds = ({ label }: Choice): boolean =>
    wanted.split(/\s+/).every((word) => unaccented(label).includes(word));
  const starts = ({ label }: Choice): number => Number(unaccented(label).startsWith(wanted));
  return choices.filter(holds).sort((one, other) => starts(other) - starts(one));
}

function toRoom({ id, title, archived }: RoomSummary): Choice {
  return { label: title, icon: archived ? Archive : Hash, room: id, run: goTo(`/rooms/${id}`) };
}

export function groups(text: string, scene: Scene, rooms: RoomSummary[], admin: boolean): Group[] {
  const typed = text.trim().slice(0, limits.SEARCH_CHARS);
  const offered = rooms.filter(({ id, archived }) => typed || (!archived && id !== scene.room));
  const pages = [...OWN_PAGES, ...(admin ? SERVER_PAGES : [])];
  const settings = pages.map(({ href, ...page }) => ({ ...page, run: goTo(href) }));
  const actions = available(scene).filter((command) => command !== OPEN_PALETTE);
  const search = {
    label: `Search for “${typed}”`,
    icon: Search,
    run: goTo(`/search?${new URLSearchParams({ q: typed })}`),
  };
  const most = typed ? ROOMS_MATCHED : ROOMS_UNASKED;
  return [
    { title: "Rooms", choices: matching(offered.map(toRoom), typed).slice(0, most) },
    { title: "Actions", choices: matching(actions, typed) },
    { title: "Settings", choices: matching(settings, typed) },
    { title: "Messages, plans and decisions", choices: typed ? [search] : [] },
  ].filter(({ choices }) => choices.length > 0);
}
