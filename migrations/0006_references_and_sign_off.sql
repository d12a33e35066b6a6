-- What each reference in a transcript points at. It is kept out of the entry, which everyone gets.
CREATE TABLE citations (
    room_id  text NOT NULL REFERENCES rooms ON DELETE CASCADE,
    -- The entry, and the reference's place in it.
    pos      bigint NOT NULL,
    place    integer NOT NULL,
    cited_by text NOT NULL,
    -- No foreign key: a message outlives the room that it cites.
    source   text NOT NULL,
    revision bigint NOT NULL,
    PRIMARY KEY (room_id, pos, place)
);

-- Who is asked to sign off a plan. A row outlives its reviewer's membership, so that removing a
-- member does not hide their objection.
CREATE TABLE reviewers (
    room_id     text NOT NULL REFERENCES rooms ON DELETE CASCADE,
    handle      text NOT NULL,
    asked_by    text NOT NULL,
    asked_at    bigint NOT NULL DEFAULT unix_now(),
    -- The latest answer, if there is one.
    verdict     text CHECK (verdict IN ('approve', 'changes')),
    note        text NOT NULL DEFAULT '',
    revision    bigint NOT NULL DEFAULT 0,
    -- Of that revision's text with its task boxes cleared. Another digest makes the answer stale.
    digest      text NOT NULL DEFAULT '',
    answered_at bigint NOT NULL DEFAULT 0,
    PRIMARY KEY (room_id, handle)
);
