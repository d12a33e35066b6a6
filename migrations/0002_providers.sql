-- Revisions never repeat, so a deleted and restored credential is not mistaken for the old one.
CREATE SEQUENCE credential_revisions;

CREATE TABLE providers (
    name           text PRIMARY KEY,
    kind           text NOT NULL,
    base_url       text NOT NULL,
    model          text NOT NULL,
    context_tokens bigint,
    -- The shared key, sealed with the server's secret key.
    secret         bytea,
    revision       bigint NOT NULL DEFAULT nextval('credential_revisions'),
    github_sign_in boolean NOT NULL DEFAULT false,
    -- The default provider is the one that was preferred last, or else the oldest.
    preferred_at   timestamptz,
    created_at     timestamptz NOT NULL DEFAULT clock_timestamp()
);

CREATE TABLE credentials (
    handle     text NOT NULL REFERENCES users,
    provider   text NOT NULL REFERENCES providers,
    -- Sealed with the server's secret key.
    secret     bytea NOT NULL,
    revision   bigint NOT NULL DEFAULT nextval('credential_revisions'),
    auto_lend  boolean NOT NULL DEFAULT true,
    expires_at bigint,
    stored_at  bigint NOT NULL DEFAULT unix_now(),
    -- The sign-in that it came from. No cascade: it must be withdrawn, which fences its turns.
    session_id text REFERENCES tokens,
    PRIMARY KEY (handle, provider)
);
CREATE INDEX credentials_by_session ON credentials (session_id) WHERE session_id IS NOT NULL;
