-- The row whose lock orders every change to a room.
CREATE TABLE rooms (
    id          text PRIMARY KEY,
    title       text NOT NULL,
    archived    boolean NOT NULL DEFAULT false,
    -- Gone for everyone. Its rows are being removed, a batch at a time.
    deleted     boolean NOT NULL DEFAULT false,
    provider    text,
    -- The room's last change, and the last change of each part that has a frame of its own.
    seq         bigint NOT NULL DEFAULT 0,
    changed     jsonb NOT NULL DEFAULT '{}',
    last_pos    bigint NOT NULL DEFAULT 0,
    -- A turn runs or a request waits.
    busy        boolean NOT NULL DEFAULT false,
    -- The fence: only this turn may write, and only until this time.
    turn_id     text,
    lease_until timestamptz,
    turn        jsonb,
    -- The entry that the turn is writing.
    open_pos    bigint,
    -- The owner and each member's terms. The next two columns repeat what queries search by.
    lending     jsonb NOT NULL DEFAULT '{}',
    owner       text,
    owner_until bigint,
    active_at   bigint NOT NULL DEFAULT unix_now(),
    created_by  text NOT NULL,
    -- The Idempotency-Key that made the room, and the SHA-256 of what was asked for.
    create_key  text,
    create_hash bytea,
    UNIQUE (created_by, create_key)
) WITH (fillfactor = 70);
CREATE INDEX rooms_busy ON rooms (id) WHERE busy;
CREATE INDEX rooms_deleted ON rooms (id) WHERE deleted;
CREATE INDEX rooms_by_owner ON rooms (owner) WHERE owner IS NOT NULL;
CREATE INDEX rooms_by_owner_until ON rooms (owner_until) WHERE owner_until IS NOT NULL;

CREATE TABLE members (
    room_id text NOT NULL REFERENCES rooms ON DELETE CASCADE,
    handle  text NOT NULL REFERENCES users,
    role    text NOT NULL CHECK (role IN ('viewer', 'editor', 'admin')),
    PRIMARY KEY (room_id, handle)
);
CREATE INDEX members_by_handle ON members (handle);

CREATE TABLE entries (
    room_id text NOT NULL REFERENCES rooms ON DELETE CASCADE,
    pos     bigint NOT NULL,
    -- The entry's last change.
    seq     bigint NOT NULL,
    -- The length of its JSON, so that a page can end before it is read.
    bytes   integer NOT NULL,
    -- The entry as clients get it.
    entry   jsonb NOT NULL,
    PRIMARY KEY (room_id, pos)
);
CREATE INDEX entries_by_seq ON entries (room_id, seq);

-- Every request that a room ever accepted, so that a repeat is known for the room's life.
CREATE TABLE requests (
    room_id     text NOT NULL REFERENCES rooms ON DELETE CASCADE,
    id          uuid NOT NULL,
    fingerprint bytea NOT NULL,
    -- What the first answer said. False again once the request is withdrawn.
    queued      boolean NOT NULL,
    PRIMARY KEY (room_id, id)
);

-- The requests that wait for a turn.
CREATE TABLE queue (
    room_id    text NOT NULL REFERENCES rooms ON DELETE CASCADE,
    request_id uuid NOT NULL,
    -- Its place in line.
    seq        bigint NOT NULL,
    request    jsonb NOT NULL,
    PRIMARY KEY (room_id, request_id)
);

-- One for each finished turn. It outlives its room: a lender can still see what was spent.
CREATE TABLE receipts (
    turn_id    text PRIMARY KEY,
    room_id    text NOT NULL,
    asked_by   text NOT NULL,
    -- The lender, if a member paid.
    paid_by    text,
    shared_key boolean NOT NULL,
    started    bigint NOT NULL,
    receipt    jsonb NOT NULL
);
CREATE INDEX receipts_by_asker ON receipts (asked_by, started);
CREATE INDEX receipts_by_lender ON receipts (paid_by, started) WHERE paid_by IS NOT NULL;
CREATE INDEX receipts_on_shared_keys ON receipts (started) WHERE shared_key;

CREATE TABLE invites (
    id         text PRIMARY KEY,
    hash       bytea NOT NULL UNIQUE,
    room_id    text NOT NULL REFERENCES rooms ON DELETE CASCADE,
    role       text NOT NULL CHECK (role IN ('viewer', 'editor', 'admin')),
    invited_by text NOT NULL,
    expires_at bigint NOT NULL,
    uses       bigint NOT NULL DEFAULT 0,
    -- An invite ends when its maker leaves the room.
    FOREIGN KEY (room_id, invited_by) REFERENCES members ON DELETE CASCADE
);
CREATE INDEX invites_by_room ON invites (room_id);
