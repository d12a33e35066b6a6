-- One row.
CREATE TABLE installation (
    -- Tells this installation from others that share its NATS.
    id uuid PRIMARY KEY
);
INSERT INTO installation (id) VALUES (gen_random_uuid());
