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
CREATE INDEX sessions_by_expiry ON tokens (expires_at) WHERE kind = 'session';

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

-- Sign-ins that are away at an outside service.
CREATE TABLE sign_in_flows (
    id           text PRIMARY KEY,
    -- Sealed with a key that only the browser can supply.
    next         bytea NOT NULL,
    -- The hash of an invite's token.
    invite       bytea,
    -- The session whose account gets the identity.
    link         text,
    redirect_url text NOT NULL,
    expires_at   bigint NOT NULL
);

-- How a GitHub sign-in renews its token.
CREATE TABLE github_grants (
    session_id text PRIMARY KEY REFERENCES tokens ON DELETE CASCADE,
    -- The refresh token, sealed with the server's secret key.
    secret     bytea NOT NULL,
    refresh_at bigint NOT NULL
);
CREATE INDEX github_grants_by_time ON github_grants (refresh_at);
