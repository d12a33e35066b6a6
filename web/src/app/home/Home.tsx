// The first screen: what waits for the member, what they wait for, and the other rooms.

import { Check, MessagesSquare, Plus, SearchX } from "lucide-react";
import { type ReactNode, useState } from "react";
import { Link, useSearchParams } from "wouter";
import { titleQuery } from "../../accounts/team/titleQuery";
import { useGet } from "../../api/query";
import { useMinute } from "../../base/browser/minute";
import { Page } from "../../base/page/Page";
import { useNames } from "../../base/people/names";
import { useMe } from "../../base/session/session";
import { Button, buttonClass } from "../../base/ui/Button";
import { EmptyCard } from "../../base/ui/EmptyState";
import { Input, Select } from "../../base/ui/Field";
import { Loaded } from "../../base/ui/Loaded";
import { Notice } from "../../base/ui/Notice";
import { useSettled } from "../../base/ui/useSettled";
import { useInbox } from "../../finding/attention/queries";
import { limits, type RoomSummary, type Stage } from "../../protocol/generated";
import { useRooms } from "../../room/list/rooms";
import { STAGES } from "../../room/list/Stage";
import { showOverlay } from "../commands/overlay";
import styles from "./Home.module.css";
import { Group, RoomRow } from "./RoomRows";
import { type Filter, sortRooms } from "./sorting";

const STAGE_OPTIONS = Object.entries(STAGES) as Array<[Stage, string]>;

export default function Home(): ReactNode {
  const query = useRooms();
  const { guest } = useMe();
  const create = !guest && (
    <Button variant="primary" icon={Plus} onClick={() => showOverlay("new-room")}>
      New room
    </Button>
  );
  const isInOne = query.data?.rooms.some((room) => !room.archived) ?? false;
  const start = guest ? (
    <EmptyCard icon={MessagesSquare} title="You’re not in an active room">
      You are a guest here. To join a room, ask one of its admins for an invite link.
    </EmptyCard>
  ) : (
    <EmptyCard icon={MessagesSquare} title="Start a plan" action={create}>
      In a room, your team and the Planner talk things through and write one plan together. To join
      someone else’s, <Link href="/browse">look at the open rooms</Link> or ask for its link.
    </EmptyCard>
  );
  return (
    <Page title="Home" action={isInOne && create}>
      <NoModelNotice />
      <Loaded query={query}>
        {({ rooms }) => <Rooms rooms={rooms} start={!isInOne && start} />}
      </Loaded>
    </Page>
  );
}

/** The filter is kept in the address, so that Back returns to it. `settled` waits for a pause. */
function useFilter(): [filter: Filter, settled: Filter, change: (filter: Filter) => void] {
  const [address, setAddress] = useSearchParams();
  const [filter, setFilter] = useState<Filter>(() => ({
    words: address.get("q") ?? "",
    stage: STAGE_OPTIONS.find(([stage]) => stage === address.get("stage"))?.[0],
  }));
  const settled = useSettled(filter);
  function change({ words, stage }: Filter): void {
    setFilter({ words, stage });
    setAddress({ ...(words && { q: words }), ...(stage && { stage }) }, { replace: true });
  }
  return [filter, settled, change];
}

function Rooms({ rooms, start }: { rooms: RoomSummary[]; start: ReactNode }): ReactNode {
  const { handle, guest } = useMe();
  const [filter, settled, setFilter] = useFilter();
  const inbox = useInbox().data;
  useNames();
  useMinute();
  const { mine, theirs, rest, archived } = sortRooms(rooms, inbox?.items ?? [], handle, filter);
  const filtered = filter.words.trim() !== "" || filter.stage !== undefined;
  const found = mine.length + theirs.length + rest.length + archived.length;
  const row = (room: RoomSummary): ReactNode => <RoomRow key={room.id} room={room} />;
  const clear = <Button onClick={() => setFilter({ words: "" })}>Clear the filter</Button>;
  return (
    <>
      {(rooms.length > 1 || filtered) && <Filters filter={filter} onChange={setFilter} />}
      {!filtered && start}
      {!filtered && !start && inbox && mine.length === 0 && (
        <p className={styles.calm}>
          <Check size={15} /> No room is waiting for you.
        </p>
      )}
      {filtered && found === 0 && (
        <EmptyCard icon={SearchX} title="None of your rooms fits" action={clear}>
          This filter looks at titles. <Link href="/search">Search</Link> looks inside rooms.
        </EmptyCard>
      )}
      <Group
        title="Waiting for you"
        items={mine}
        row={({ room, move }) => <RoomRow key={room.id} room={room} move={move} />}
      />
      <Group title="Waiting for others" items={theirs} row={row} />
      <Group
        title={mine.length + theirs.length > 0 ? "Your other rooms" : "Your rooms"}
        label="Your rooms"
        items={rest}
        row={row}
      />
      {!guest && <TeamRooms filter={settled} own={rooms} />}
      <Group title="Archived" label="Archived rooms" items={archived} row={row} />
    </>
  );
}

function Filters(props: { filter: Filter; onChange: (filter: Filter) => void }): ReactNode {
  const { filter, onChange } = props;
  return (
    <search className={styles.filters}>
      <Input
        type="search"
        dir="auto"
        aria-label="Filter rooms"
        placeholder="Filter by title"
        maxLength={limits.SEARCH_CHARS}
        value={filter.words}
        onChange={(words) => onChange({ ...filter, words })}
      />
      <Select<Stage | undefined>
        aria-label="Stage"
        value={filter.stage}
        options={[[undefined, "Any stage"], ...STAGE_OPTIONS]}
        onChange={(stage) => onChange({ ...filter, stage })}
      />
    </search>
  );
}

function TeamRooms({ filter, own }: { filter: Filter; own: RoomSummary[] }): ReactNode {
  const { words, stage } = filter;
  const { data } = useGet("/team/rooms", { q: titleQuery(words), stage, joined: false });
  // The member may have been let into one since.
  const joined = new Set(own.map(({ id }) => id));
  return (
    <Group
      title="Open to the team"
      action={
        <Link href="/browse" className={styles.total}>
          Browse all
        </Link>
      }
      items={data?.rooms.filter(({ id }) => !joined.has(id)) ?? []}
      row={(room) => <RoomRow key={room.id} room={room} />}
    />
  );
}

function NoModelNotice(): ReactNode {
  const { admin } = useMe();
  if (useGet("/providers").data?.providers.length !== 0) return null;
  const connect = (
    <Link href="/settings/providers" className={buttonClass({ size: "sm" })}>
      Connect
    </Link>
  );
  return (
    <Notice tone="accent" action={admin && connect}>
      No model is connected, so the Planner can’t answer yet.
      {!admin && " Ask this server’s admin to connect one."}
    </Notice>
  );
}
