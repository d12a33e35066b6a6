-- One row, from the first start on: the id of the key that seals this database's secrets.
CREATE TABLE secret_key (
    only_row boolean PRIMARY KEY DEFAULT true CHECK (only_row),
    id       bytea NOT NULL
);

-- A sealed value starts with its key's id. A server that outlived a rotation can store none.
CREATE FUNCTION refuse_other_keys() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    IF EXISTS (SELECT FROM secret_key WHERE id <> substring(NEW.secret FOR length(id))) THEN
        RAISE 'this server has an old secret key' USING ERRCODE = 'operator_intervention';
    END IF;
    RETURN NEW;
END $$;

CREATE TRIGGER sealed BEFORE INSERT OR UPDATE OF secret ON providers
    FOR EACH ROW EXECUTE FUNCTION refuse_other_keys();
CREATE TRIGGER sealed BEFORE INSERT OR UPDATE OF secret ON credentials
    FOR EACH ROW EXECUTE FUNCTION refuse_other_keys();
CREATE TRIGGER sealed BEFORE INSERT OR UPDATE OF secret ON github_grants
    FOR EACH ROW EXECUTE FUNCTION refuse_other_keys();
