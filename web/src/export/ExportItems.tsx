// The menu items that download the plan or the transcript.

import { FileDown } from "lucide-react";
import type { ReactNode } from "react";
import { apiUrl } from "../api/address";
import { useRoomInfo } from "../room/context/RoomContext";
import { MenuItem, MenuSeparator } from "../ui/Menu";

const FILES = [
  ["plan.md", "Export plan as Markdown"],
  ["plan.json", "Export plan as JSON"],
  ["transcript.md", "Export transcript as Markdown"],
  ["transcript.json", "Export transcript as JSON"],
] as const;

/** By a link, so that the browser writes a long transcript to disk as it arrives. */
function download(path: string): void {
  Object.assign(document.createElement("a"), { href: apiUrl(path), download: "" }).click();
}

export function ExportItems(): ReactNode {
  const { id } = useRoomInfo();
  return (
    <>
      <MenuSeparator />
      {FILES.map(([file, label]) => (
        <MenuItem
          key={file}
          icon={FileDown}
          onSelect={() => download(`/rooms/${id}/export/${file}`)}
        >
          {label}
        </MenuItem>
      ))}
    </>
  );
}
