// The rooms that are open to the team, to search and to join.

import { Compass } from "lucide-react";
import { type ReactNode, useState } from "react";
import { Link, useLocation } from "wouter";
import { useAction } from "../../api/action";
import { api } from "../../api/client";
import { useGet } from "../../api/query";
import { Page } from "../../base/page/Page";
import { Button } from "../../base/ui/Button";
import { EmptyCard } from "../../base/ui/EmptyState";
import { Input } from "../../base/ui/Field";
import { plural } from "../../base/ui/format";
import { List, Row } from "../../base/ui/List";
import { Loaded } from "../../base/ui/Loaded";
import { Badge, ErrorNotice, Notice } from "../../base/ui/Notice";
import { Time } from "../../base/ui/Time";
import { useSettled } from "../../base/ui/useSettled";
import { limits, type OpenRoom, type RoomId } from "../../protocol/generated";
import { refreshRooms } from "../../room/list/rooms";
import { StageIcon, stageLabel } from "../../room/list/Stage";
import { titleQuery } from "./titleQuery";

export default function BrowsePage(): ReactNode {
  const [typed, setTyped] = useState("");
  const q = titleQuery(useSettled(typed));
  const query = useGet("/team/rooms", { q });
  return (
    <Page title="Open rooms" description="Anyone in the team can join these.">
      <Input
        type="search"
        dir="auto"
        aria-label="Search open rooms"
        placeholder="Search by title"
        maxLength={limits.SEARCH_CHARS}
        value={typed}
        onChange={setTyped}
      />
      <Loaded query={query}>
        {({ rooms }) =>
          rooms.length > 0 ? (
            <Rooms rooms={rooms} />
          ) : (
            <EmptyCard
              icon={Compass}
              title={q ? "No open room has that title" : "None is open yet"}
            >
              A room’s admin can open it to the team, under Invite.
            </EmptyCard>
          )
        }
      </Loaded>
      {query.data?.more && <Notice>These are the most recently active. Search for others.</Notice>}
    </Page>
  );
}

function Rooms({ rooms }: { rooms: OpenRoom[] }): ReactNode {
  const [, navigate] = useLocation();
  const join = useAction(async (id: RoomId) => {
    await api.post("/team/rooms/{id}/join", { id });
    await refreshRooms();
    navigate(`/rooms/${id}`);
  });
  return (
    <>
      <ErrorNotice error={join.error} />
      <List label="Open rooms">
        {rooms.map(({ id, title, role, members, activeAt, joined, state }) => (
          <Row
            key={id}
            lead={<StageIcon state={state} />}
            title={
              <Link href={`/rooms/${id}`} dir="auto">
                {title}
              </Link>
            }
            detail={
              <>
                {stageLabel(state)} · {plural(members, "member")} · active <Time at={activeAt} />
              </>
            }
          >
            {joined ? (
              <Badge>Joined</Badge>
            ) : (
              <Button size="sm" onClick={() => join.run(id)}>
                Join as {role}
              </Button>
            )}
          </Row>
        ))}
      </List>
    </>
  );
}
