"""What the faults of hosts share: benchmarks of their own, and striking at an exact point of a run."""

import threading
from contextlib import contextmanager

from testing.waiting import eventually, ok
from workers.faults.hosts import MARK


def define(world, host, name, script, deadline_s=600):
    """Makes `name` a workload on that host. It has the parameter `seconds`, which its script gets as $1."""
    host.add_program(f"fault-{name}", script)
    if world.client.get(f"/commands/{name}").status_code == 404:
        definition = MARK | {"run": {"argv": [f"fault-{name}", "{seconds}"], "deadline": deadline_s}}
        ok(world.client.post("/commands", json={"name": name, "definition": definition}), 201)


def await_benchmark(host, run):
    def has_started():
        return any((entry.run, entry.command, entry.event) == (run, "command", "start") for entry in host.journal())

    eventually(has_started, 180, "the benchmark's start")


def await_idle(world, host):
    busy = "SELECT run.id FROM run JOIN run_target ON run_id = run.id WHERE step NOTNULL AND run_target.name = %s"
    plans = "SELECT id FROM execution WHERE finished_at ISNULL"
    query = f"{busy} UNION {plans}"
    eventually(lambda: not world.database.rows(query, host.name), 180, f"the end of the runs on {host.name}", 0.5)


def log_of(world, run):
    return [row["text"] for row in world.database.rows("SELECT text FROM run_log WHERE run_id = %s ORDER BY id", run)]


@contextmanager
def tripwires(world, host, deeds, counting=lambda data: 1):
    """`deeds` maps a step to (n, deed). The deed is done while the nth packet of that step is held in the relay.

    Gives a function that launches the run to watch. All the deeds must have been done when the block ends.
    """
    waiting, counts, runs, lock = dict(deeds), dict.fromkeys(deeds, 0), [], threading.Lock()

    def launch(*args, **params):
        with lock:
            runs.append(world.traffic.launch(host.name, *args, **params))
        return runs[0]

    with world.database.connect() as connection:

        def on_packet(data):
            with lock:
                row = connection.execute("SELECT step FROM run WHERE id = ANY(%s::uuid[])", [runs]).fetchone()
                if row and (step := row["step"]) in waiting:
                    counts[step] += counting(data)
                    if counts[step] >= waiting[step][0]:
                        waiting.pop(step)[1]()

        host.relay.on_packet = on_packet
        try:
            yield launch
        finally:
            with lock:
                host.relay.on_packet = None
                runs.clear()
    assert not waiting, f"the fault never struck in {', '.join(waiting)}"
