-- Postgres packs a large value on every write, and a plan is written whole at each compaction. LZ4
-- does that several times faster than the default. Values from before stay as they are.
DO $$ BEGIN
    ALTER TABLE plan_updates ALTER body SET COMPRESSION lz4;
    ALTER TABLE files ALTER bytes SET COMPRESSION lz4, ALTER text SET COMPRESSION lz4;
    ALTER TABLE pictures ALTER bytes SET COMPRESSION lz4;
EXCEPTION WHEN feature_not_supported THEN
    -- This Postgres was built without it.
END $$;
