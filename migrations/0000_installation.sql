-- One row, which tells this installation from others that share its NATS.
CREATE TABLE installation (
    id uuid PRIMARY KEY
);
INSERT INTO installation (id) VALUES (gen_random_uuid());
