// Chooses the rooms to which a new token is limited.

import type { ReactNode } from "react";
import { Checklist } from "../../base/ui/Checklist";
import { Switch } from "../../base/ui/Field";
import { Loaded } from "../../base/ui/Loaded";
import type { RoomId } from "../../protocol/generated";
import { useRooms } from "../../room/list/rooms";

type TokenRoomsProps = {
  /** Unset: all of them. */
  chosen?: RoomId[];
  onChange: (chosen?: RoomId[]) => void;
};

export function TokenRooms({ chosen, onChange }: TokenRoomsProps): ReactNode {
  return (
    <>
      <Switch
        label="Only some rooms"
        hint="It can work in them, but not manage them. It can’t make rooms or tokens."
        checked={chosen !== undefined}
        onCheckedChange={(limited) => onChange(limited ? [] : undefined)}
      />
      {chosen && <Rooms chosen={chosen} onChange={onChange} />}
    </>
  );
}

function Rooms({ chosen, onChange }: Required<TokenRoomsProps>): ReactNode {
  return (
    <Loaded query={useRooms()}>
      {({ rooms }) => (
        <Checklist
          legend={rooms.length > 0 ? "Which rooms?" : "You are in no room yet."}
          options={rooms.map(({ id, title }) => ({ value: id, label: <bdi>{title}</bdi> }))}
          ticked={chosen}
          onChange={onChange}
        />
      )}
    </Loaded>
  );
}

/** The titles of a token's rooms. */
export function RoomTitles({ ids }: { ids: RoomId[] }): ReactNode {
  const rooms = useRooms().data?.rooms;
  if (!rooms) return null;
  const titles = ids.map((id) => rooms.find((room) => room.id === id)?.title ?? "a room you left");
  return <bdi> · Only {titles.join(", ")}</bdi>;
}
