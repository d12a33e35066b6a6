-- Times are Unix seconds, as on the wire, by the database's clock.
CREATE FUNCTION unix_now() RETURNS bigint LANGUAGE sql VOLATILE
    RETURN floor(extract(epoch FROM clock_timestamp()));

CREATE TABLE users (
    handle        text PRIMARY KEY,
    password_hash text,
    admin         boolean NOT NULL DEFAULT false,
    disabled      boolean NOT NULL DEFAULT false,
    created_at    bigint NOT NULL DEFAULT unix_now()
);

-- Sessions and API tokens. Only a secret's SHA-256 is stored.
CREATE TABLE tokens (
    id         text PRIMARY KEY,
    hash       bytea NOT NULL UNIQUE,
    handle     text NOT NULL REFERENCES users ON DELETE CASCADE,
    kind       text NOT NULL CHECK (kind IN ('session', 'api')),
    -- An API token's name, or a session's user agent.
    name       text NOT NULL,
    address    text NOT NULL DEFAULT '',
    read_only  boolean NOT NULL DEFAULT false,
    created_at bigint NOT NULL DEFAULT unix_now(),
    used_at    bigint,
    expires_at bigint
);
CREATE INDEX tokens_by_handle ON tokens (handle);

CREATE TABLE audit_events (
    id      bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    ts      bigint NOT NULL DEFAULT unix_now(),
    actor   text,
    action  text NOT NULL,
    room_id text,
    detail  text NOT NULL
);

-- The hashes of the set-up links that servers have printed.
CREATE TABLE setup_tokens (
    id   bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    hash bytea NOT NULL
);

-- Who an account is at an outside service. A name or an address can change hands; a subject cannot.
CREATE TABLE identities (
    issuer  text NOT NULL,
    subject text NOT NULL,
    method  text NOT NULL CHECK (method IN ('oidc', 'github')),
    handle  text NOT NULL REFERENCES users ON DELETE CASCADE,
    PRIMARY KEY (issuer, subject),
    UNIQUE (handle, issuer)
);
