// One room: its plan and its conversation.

import type { ReactNode } from "react";
import type { RoomId } from "../protocol/generated";
import { SidebarButton } from "../shell/SidebarButton";

export function RoomScreen({ id }: { id: RoomId }): ReactNode {
  return (
    <header>
      <SidebarButton />
      <h1>{id}</h1>
    </header>
  );
}
