-- Refuses a database that holds anything of value, and empties an installation that was
-- migrated and never used. The setting hotelierkit.ours matches the names of our objects.
DO $$
DECLARE
    ours    text := current_setting('hotelierkit.ours');
    here    oid := (SELECT oid FROM pg_namespace WHERE nspname = current_schema());
    tables  name[] := ARRAY(SELECT tablename FROM pg_tables WHERE schemaname = ANY (current_schemas(false)));
    refusal text := 'the database is not empty: restore into a new database or a new --data-dir, '
                    'or an installation that has no hotels and no users';
    command text;
BEGIN
    IF tables = '{}' THEN
        RETURN;
    END IF;
    IF to_regproc('belongs_to_hotel') IS NULL OR NOT tables @> '{hotels,users}'
        OR EXISTS (SELECT FROM unnest(tables) AS t WHERE t !~ ours) THEN
        RAISE '%', refusal;
    END IF;
    -- The first look spares a working installation the lock. The second is the one that counts.
    FOR look IN 1..2 LOOP
        IF EXISTS (SELECT FROM hotels) OR EXISTS (SELECT FROM users) THEN
            RAISE '%', refusal;
        END IF;
        LOCK TABLE hotels, users;
    END LOOP;

    -- Without CASCADE, so that somebody else's object that depends on ours stops the restore.
    FOR command IN
        SELECT format('DROP %s %s', kind, string_agg(object, ', '))
        FROM (
            SELECT 1, 'VIEW', oid::regclass::text, relname FROM pg_class WHERE relnamespace = here AND relkind = 'v'
            UNION ALL
            SELECT 3, 'TABLE', oid::regclass::text, relname FROM pg_class WHERE relnamespace = here AND relkind = 'r'
            UNION ALL
            -- A function that reads tables goes before them, and one that they use goes after.
            SELECT CASE WHEN EXISTS (SELECT FROM pg_depend WHERE classid = 'pg_proc'::regclass AND objid = p.oid
                                     AND refclassid = 'pg_class'::regclass) THEN 2 ELSE 4 END,
                   'FUNCTION', oid::regprocedure::text, proname FROM pg_proc p WHERE pronamespace = here
            UNION ALL
            SELECT 5, 'TYPE', oid::regtype::text, typname FROM pg_type WHERE typnamespace = here AND typtype = 'e'
        ) AS objects (turn, kind, object, name)
        WHERE name ~ ours GROUP BY turn, kind ORDER BY turn
    LOOP
        EXECUTE command;
    END LOOP;
END
$$;
