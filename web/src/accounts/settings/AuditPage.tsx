// Who changed whose access, and when.

import { ScrollText, Server } from "lucide-react";
import { type ReactNode, useState } from "react";
import { useAction } from "../../api/action";
import { api } from "../../api/client";
import { useGet } from "../../api/query";
import { Page } from "../../base/page/Page";
import { Person } from "../../base/people/Person";
import { Avatar } from "../../base/ui/Avatar";
import { Button } from "../../base/ui/Button";
import { EmptyCard } from "../../base/ui/EmptyState";
import { List, Row } from "../../base/ui/List";
import { Loaded } from "../../base/ui/Loaded";
import { Badge, ErrorNotice } from "../../base/ui/Notice";
import { Time } from "../../base/ui/Time";
import type { AuditEvent, AuditPage as Events } from "../../protocol/generated";
import { useRooms } from "../../room/list/rooms";

export function AuditPage(): ReactNode {
  const latest = useGet("/audit");
  // Once older events are added, the list holds still: a newer first page would leave a gap.
  const [extended, setExtended] = useState<Events>();
  const older = useAction(async ({ events }: Events) => {
    const page = await api.get("/audit", { before: events.at(-1)?.id });
    setExtended({ events: [...events, ...page.events], more: page.more });
  });
  return (
    <Page title="Audit log" description="Every change of access or of a key, the newest first.">
      <Loaded query={{ ...latest, data: extended ?? latest.data }}>
        {(log) => (
          <>
            <EventList events={log.events} />
            <ErrorNotice error={older.error} />
            {log.more && (
              <Button busy={older.pending} onClick={() => older.run(log)}>
                Show older events
              </Button>
            )}
          </>
        )}
      </Loaded>
    </Page>
  );
}

function EventList({ events }: { events: AuditEvent[] }): ReactNode {
  const titles = new Map(useRooms().data?.rooms.map(({ id, title }) => [id, title]));
  if (events.length === 0) {
    return (
      <EmptyCard icon={ScrollText} title="Nothing has happened yet">
        Sign-ins, invites, roles and keys will show here.
      </EmptyCard>
    );
  }
  return (
    <List label="Events">
      {events.map(({ id, ts, actor, action, room, detail }) => (
        <Row
          key={id}
          lead={actor ? <Avatar handle={actor} /> : <Server size={16} />}
          title={
            <>
              {actor ? <Person handle={actor} /> : "The server"} <Badge>{inWords(action)}</Badge>
            </>
          }
          detail={
            <>
              <Time at={ts} />
              {room && ` · in ${titles.get(room) ?? `room ${room}`}`}
              {detail && ` · ${detail}`}
            </>
          }
        />
      ))}
    </List>
  );
}

/** An action's stored name, with the screens' words in place of the code's. */
function inWords(action: string): string {
  return action
    .replace(/[._]/g, " ")
    .replace("loan started", "model key lent")
    .replace(/^(loan|credential)/, "model key")
    .replace(/^user/, "account");
}
