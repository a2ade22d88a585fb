"""Redis and PostgreSQL misbehave."""

import signal
import threading
import time
from functools import partial

import psycopg

from pmemdash.core.leases import MAX_CRASHES
from testing.waiting import eventually, ok
from workers.faults.fault import Fault
from workers.faults.staging import await_benchmark
from workers.faults.world import LEASE_S

_ANSWER_S = 4  # the longest that a request may wait for a Redis that is away


def _empty_redis(world, rng):
    with world.broker.client() as redis:
        for _ in range(20):
            time.sleep(rng.uniform(0, 0.3))
            redis.flushall()


def _use_without_redis(world):
    until = time.monotonic() + (6 if world.short else 60)
    while time.monotonic() < until:
        began = time.monotonic()
        world.traffic.send(world.traffic.new_upload())
        ok(world.client.get("/runs"))
        assert (took_s := time.monotonic() - began) < _ANSWER_S, f"without Redis, requests took {took_s:.0f} s"
        time.sleep(2)


def _kill_redis(world, rng):
    """During a benchmark, so that a worker holds the delayed message for its next look."""
    host = world.hosts[world.any_host(rng)]
    await_benchmark(host, world.traffic.launch(host.name, seconds=4))
    time.sleep(rng.uniform(0.3, 2))
    world.broker.crash()
    _use_without_redis(world)
    world.broker.start()


def _freeze_redis(world, rng):
    time.sleep(rng.uniform(0, 3))
    world.broker.signal(signal.SIGSTOP)
    _use_without_redis(world)
    world.broker.signal(signal.SIGCONT)


def _double_messages(world, rng):
    """Redis tells a monitor of every command, so each message can be pushed again as it came."""
    doubled, ended = set(), threading.Event()
    with world.broker.client() as redis, redis.monitor() as monitor:

        def double():
            while not ended.is_set():
                verb, _, rest = monitor.next_command()["command"].partition(" ")
                queue, _, message = rest.partition(" ")
                if verb == "LPUSH" and message not in doubled:
                    doubled.add(message)
                    redis.lpush(queue, message)

        doubler = threading.Thread(target=double, daemon=True)
        doubler.start()
        host = world.any_host(rng)
        world.traffic.launch(host)
        ok(world.client.post(f"/hosts/{host}/check"))
        world.await_launches()
        assert doubler.is_alive(), "the messages stopped being doubled"
        ended.set()
        redis.ping()
        doubler.join()
    assert len(doubled) > 20, f"only {len(doubled)} messages were doubled"


def _restart_postgres(halt, world, rng):
    """With a worker in the middle of a transaction, and for longer than its lease."""
    point = rng.choice(["measurements are written", "prepare ends", "run ends", "collect ends", "execution ends"])
    with world.trap(point) as caught:
        world.traffic.launch(world.any_host(rng))
        caught()
        getattr(world.database, halt)()
    time.sleep(rng.uniform(0.5, 1.5) * LEASE_S)
    world.database.start()


def _restart_postgres_repeatedly(world, rng):
    """The same step loses its database as often as it may lose its worker."""
    point = rng.choice(["check ends", "collect ends"])
    workers = world.processes.of("worker")
    world.await_launches()  # so that only one run can come to the trap
    for attempt in range(MAX_CRASHES):
        with world.trap(point) as caught:
            if attempt == 0:
                world.traffic.apply_plan(world.any_host(rng))
            for name in workers:
                world.processes.signal(name, signal.SIGCONT)
            caught()
            world.database.stop()
        time.sleep(0.5)
        for name in workers:  # or the step could slip through before the trap is set again
            world.processes.signal(name, signal.SIGSTOP)
        world.database.start()
    for name in workers:
        world.processes.signal(name, signal.SIGCONT)


def _fill_database_disk(also_the_log, world, rng):
    """When a table cannot grow, a statement fails. When the write-ahead log cannot, the server stops."""
    time.sleep(rng.uniform(0, 3))
    uploads = []
    with world.database.full_disk():
        for _ in range(20):  # the first few may fit into room that earlier faults left within the tables
            uploads.append(upload := world.traffic.new_upload(2**21))
            answer = world.client.once("POST", "/uploads", headers={"Idempotency-Key": upload.key}, **upload.form)
            if answer.status_code != 202:
                break
        stopped = "did not answer" in answer.text and world.database.has_panicked()
        assert answer.status_code == 503, f"with a full disk, an upload got {answer.status_code}: {answer.text}"
        assert stopped or "disk is full" in answer.text, f"the refusal does not name the full disk: {answer.text}"
        if also_the_log:
            eventually(partial(_use_up_the_log, world), what="the end of the write-ahead log")
        time.sleep(LEASE_S * (MAX_CRASHES + 2))
    try:
        world.database.rows("SELECT")
    except psycopg.OperationalError:  # as `up` and Compose do
        world.database.stop()
        world.database.start()
    for upload in uploads:
        world.traffic.send(upload)


def _use_up_the_log(world):
    try:
        world.database.rows("SELECT pg_logical_emit_message(true, 'filler', ''), pg_switch_wal()")
    except psycopg.OperationalError:
        return True
    return False


FAULTS = [
    Fault("empty-redis", _empty_redis),
    Fault("kill-redis", _kill_redis),
    Fault("freeze-redis", _freeze_redis),
    Fault("double-messages", _double_messages),
    Fault("restart-postgres", partial(_restart_postgres, "stop")),
    Fault("crash-postgres", partial(_restart_postgres, "crash")),
    Fault("restart-postgres-repeatedly", _restart_postgres_repeatedly),
    Fault("full-database-disk", partial(_fill_database_disk, False)),
    Fault("full-database-log", partial(_fill_database_disk, True)),
]
