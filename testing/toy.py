"""A workload of shell one-liners with all the parts of a database benchmark. Each writes what it does to a journal."""

from pmemdash.workloads.base import Command, Footprint, OpenRun, Parameters, Refusal, Workload

# Like PostgreSQL's, its child has a session of its own and no environment.
_SERVE = """
env -i setsid sleep 600 &
echo $$ $! >>"$JOURNAL.pids"
until [ -e shut-down ]; do
    [ ! -e "$JOURNAL.die" ] || { echo "out of cheese, with $(cat .pmemdash/password)" >&2; exit 7; }
    sleep 0.05
done
"""
_LOAD = 'echo "logged in with $(cat .pmemdash/password)"; sleep "$1"; echo "score 100"; exit "$2"'
_OPEN_LOAD = 'until [ -e enough ]; do sleep 1; [ -e "$JOURNAL.idle" ] && echo "score 0" || echo "score 100"; done'
_HINTS = {"load.out": {"format": "numbers", "numbers": [{"metric": "throughput", "after": "score"}]}}


class ToyParams(Parameters):
    journal: str
    rows: int = 1
    runtime: float = 0
    status: int = 0
    served: bool = True
    open_ended: bool = True


def _command(params, placement, name, script="", *args, part="server", **fields):
    argv = ("sh", "-c", f'echo "{name} $TARGET" >>"$JOURNAL"\n{script}', name, *map(str, args))
    env = {"JOURNAL": params.journal, "TARGET": placement.of(part).target}
    secret = {"password": placement.password}
    return Command(name, name.title(), argv, 60, env=env, part=part, secret_files=secret, **fields)


class Toy(Workload[ToyParams]):
    name = "toy"
    title = "Toy"
    description = "For tests."
    params = ToyParams
    volume_roles = ("data", "log")
    takes_client = True

    def labels(self, params, placement):
        return {"rows": str(params.rows), "runtime": str(params.runtime), "storage": placement.volumes["data"].storage}

    def summary(self, params):
        return "toy"

    def footprint(self, params, placement):
        return [Footprint("Rows", "data", params.rows)]

    def data_set(self, params, placement):
        return str(params.rows)

    def prepare(self, params, placement):
        build = _command(params, placement, "build", "set -C; echo >data/rows", once=True, expected_s=0.01)
        serve = _command(params, placement, "serve", f"cat log/rows || exit\n{_SERVE}", background=True)
        return [build, serve] if params.served else [build]

    def run(self, params, placement):
        result = {"part": "client", "results": ("load.out",), "hints": _HINTS, "expected_s": params.runtime}
        return [_command(params, placement, "load", _LOAD, params.runtime, params.status, **result)]

    def run_open_ended(self, params, placement, spare_s):
        if not params.open_ended:
            raise Refusal("cannot_migrate", "It cannot.", "Do not.")
        load = _command(params, placement, "load", _OPEN_LOAD, part="client", results=("load.out",), hints=_HINTS)
        warm_up = _command(params, placement, "warm-up", part="client")
        shut_down = _command(params, placement, "shut-down", "touch shut-down", ends=("serve",))
        return OpenRun(load, 0, params.runtime, "enough", before=(warm_up,), after=(shut_down,))

    def rates(self, console):
        return [float(line.split()[1]) for line in console.splitlines()]

    def cleanup(self, params, placement):
        return [_command(params, placement, "drop", part="client", once=True)]
