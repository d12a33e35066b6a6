-- The room's lock guards every table here.

CREATE TABLE decisions (
    room_id      text NOT NULL REFERENCES rooms ON DELETE CASCADE,
    number       bigint NOT NULL,
    decided_by   text NOT NULL,
    ts           bigint NOT NULL DEFAULT unix_now(),
    origin       jsonb NOT NULL,
    subject      text,
    body         text NOT NULL,
    -- The id that a client gave it, if it was recorded directly.
    request_id   uuid,
    -- Someone has asked for it to be applied.
    wanted       boolean NOT NULL DEFAULT false,
    -- The latest turn that worked on it, and whether that turn said that it had applied it.
    turn_id      text,
    marked       boolean NOT NULL DEFAULT false,
    retired      jsonb,
    PRIMARY KEY (room_id, number),
    UNIQUE (room_id, request_id)
);

CREATE TABLE questions (
    room_id   text NOT NULL REFERENCES rooms ON DELETE CASCADE,
    number    bigint NOT NULL,
    turn_id   text NOT NULL,
    ts        bigint NOT NULL DEFAULT unix_now(),
    body      text NOT NULL,
    options   text[] NOT NULL,
    multiple  boolean NOT NULL,
    -- Who decided or dismissed it, and the decision if there is one.
    closed_by text,
    decision  bigint,
    PRIMARY KEY (room_id, number)
);
CREATE INDEX questions_open ON questions (room_id) WHERE closed_by IS NULL;

-- What each member would answer to an open question.
CREATE TABLE picks (
    room_id  text NOT NULL,
    question bigint NOT NULL,
    handle   text NOT NULL,
    choice   jsonb NOT NULL,
    PRIMARY KEY (room_id, question, handle),
    FOREIGN KEY (room_id, question) REFERENCES questions ON DELETE CASCADE,
    FOREIGN KEY (room_id, handle) REFERENCES members ON DELETE CASCADE
);

-- The comments that open threads, and their replies.
CREATE TABLE comments (
    room_id      text NOT NULL REFERENCES rooms ON DELETE CASCADE,
    number       bigint NOT NULL,
    -- The comment that opened its thread: its own number, unless it is a reply.
    thread       bigint NOT NULL,
    request_id   uuid NOT NULL,
    author       text NOT NULL,
    ts           bigint NOT NULL DEFAULT unix_now(),
    -- Null once it is deleted. The row stays, so that a repeated request does not bring it back.
    body         text,
    -- The rest is null in a reply.
    quote        text,
    anchor       jsonb,
    addressed_in text,
    resolved     jsonb,
    PRIMARY KEY (room_id, number),
    UNIQUE (room_id, request_id)
);
