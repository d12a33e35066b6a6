-- One row.
CREATE TABLE installation (
    -- Tells this installation from others that share its NATS.
    id              uuid PRIMARY KEY,
    -- Of the secret key that the latest server to start has.
    key_fingerprint bytea
);
INSERT INTO installation (id) VALUES (gen_random_uuid());
