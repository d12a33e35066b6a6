-- One for each plan that was ever edited. The room's lock guards it, and the tables below.
CREATE TABLE plans (
    room_id       text PRIMARY KEY REFERENCES rooms ON DELETE CASCADE,
    -- The number of the last update.
    head          bigint NOT NULL,
    -- How much has been appended since the last compaction.
    tail_updates  bigint NOT NULL,
    tail_bytes    bigint NOT NULL,
    -- The burst of editing that is not a revision yet: who took part, and its first and last edit.
    editors       text[] NOT NULL,
    burst_started bigint NOT NULL,
    edited_at     bigint NOT NULL,
    -- The last revision that the Planner was told about.
    briefed       bigint NOT NULL DEFAULT 0
) WITH (fillfactor = 70);

-- Yjs updates. After a compaction, the first row holds the whole document.
CREATE TABLE plan_updates (
    room_id text NOT NULL REFERENCES rooms ON DELETE CASCADE,
    number  bigint NOT NULL,
    body    bytea NOT NULL,
    PRIMARY KEY (room_id, number)
);

CREATE TABLE plan_revisions (
    room_id text NOT NULL REFERENCES rooms ON DELETE CASCADE,
    number  bigint NOT NULL,
    ts      bigint NOT NULL,
    cause   jsonb NOT NULL,
    authors text[] NOT NULL,
    added   integer NOT NULL,
    removed integer NOT NULL,
    -- The turn that made it. That turn's next edit joins it, if it is the latest and not pinned.
    turn_id text,
    pinned  boolean NOT NULL DEFAULT false,
    -- What makes its text from that of the revision before, or from nothing if it is whole.
    whole   boolean NOT NULL,
    splices jsonb NOT NULL,
    PRIMARY KEY (room_id, number)
);
CREATE INDEX plan_revisions_by_turn ON plan_revisions (room_id, turn_id) WHERE turn_id IS NOT NULL;

-- What undoing a turn needs: its steps, in terms of the document's character ids.
CREATE TABLE plan_turns (
    room_id    text NOT NULL REFERENCES rooms ON DELETE CASCADE,
    turn_id    text NOT NULL,
    steps      jsonb NOT NULL,
    undone_by  text,
    -- Its place among the room's undone turns, and the new ids of the text that its undo put back.
    undo_order bigint,
    revivals   jsonb NOT NULL DEFAULT '[]',
    PRIMARY KEY (room_id, turn_id)
);

-- The text that each member last saw, as splices on a revision.
CREATE TABLE plan_seen (
    room_id  text NOT NULL,
    handle   text NOT NULL,
    ts       bigint NOT NULL DEFAULT unix_now(),
    revision bigint NOT NULL,
    splices  jsonb NOT NULL,
    PRIMARY KEY (room_id, handle),
    FOREIGN KEY (room_id, handle) REFERENCES members ON DELETE CASCADE
);
