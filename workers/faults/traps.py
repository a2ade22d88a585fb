"""Stops a process of the product at an exact point, and says which one it is.

Triggers in the world's database pass through an advisory lock that is named after the point. A trap holds that lock.
"""

from contextlib import contextmanager

from testing.waiting import eventually

_TRIGGERS = """
CREATE SCHEMA traps;
CREATE FUNCTION traps.pass(point text) RETURNS void LANGUAGE sql AS $$
    SELECT pg_advisory_lock_shared(1, hashtext(point)); SELECT pg_advisory_unlock_shared(1, hashtext(point)) $$;
CREATE FUNCTION traps.at_point() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
    PERFORM traps.pass(format(TG_ARGV[0], to_jsonb(NEW) ->> 'key'));
    RETURN NULL;
END $$;
CREATE FUNCTION traps.at_lease() RETURNS trigger LANGUAGE plpgsql AS $$
DECLARE subject text := coalesce(to_jsonb(OLD) ->> 'step', TG_TABLE_NAME);
BEGIN
    IF NEW.attempt > OLD.attempt THEN
        PERFORM traps.pass(subject || ' begins');
    ELSIF OLD.lease_until IS NOT NULL AND NEW.lease_until IS NULL THEN
        PERFORM traps.pass(subject || ' ends');
    END IF;
    RETURN NULL;
END $$;
CREATE TRIGGER trap AFTER UPDATE ON run FOR EACH ROW EXECUTE FUNCTION traps.at_lease();
CREATE TRIGGER trap AFTER UPDATE ON job FOR EACH ROW EXECUTE FUNCTION traps.at_lease();
CREATE TRIGGER trap AFTER UPDATE ON execution FOR EACH ROW EXECUTE FUNCTION traps.at_lease();
CREATE TRIGGER trap AFTER INSERT ON measurement EXECUTE FUNCTION traps.at_point('measurements are written');
CREATE TRIGGER trap AFTER UPDATE ON keyed_request
    FOR EACH ROW EXECUTE FUNCTION traps.at_point('request %s is done');
CREATE CONSTRAINT TRIGGER late_trap AFTER UPDATE ON keyed_request INITIALLY DEFERRED
    FOR EACH ROW EXECUTE FUNCTION traps.at_point('request %s commits');
"""
_WAITING = """
SELECT application_name FROM pg_stat_activity WHERE pg_backend_pid() = ANY(pg_blocking_pids(pid)) ORDER BY query_start
"""


def install(database):
    database.rows(_TRIGGERS)


@contextmanager
def trap(database, point):
    """Gives a function that waits for a process to reach the point, and returns its name. It goes on after the block.

    `X begins` is the claim of a lease and `X ends` its release, neither committed yet. X is a run's step, `job` or
    `execution`. The other points are in the triggers above, where %s is an Idempotency-Key.
    """
    with database.connect() as connection:
        connection.execute("SELECT pg_advisory_lock(1, hashtext(%s))", [point])

        def caught():
            waiting = eventually(lambda: connection.execute(_WAITING).fetchone(), 120, f"the point '{point}'", 0.1)
            return waiting["application_name"]

        yield caught
