"""Redis with a sync on every write, under a mix of SETs and GETs."""

from dataclasses import replace

from pmemdash.metrics.labels import Labels
from pmemdash.metrics.records import Finding
from pmemdash.workloads.base import Command, Footprint, OpenRun, Placement, Tool, Workload
from pmemdash.workloads.programs import printed_rates
from pmemdash.workloads.redis import load, server
from pmemdash.workloads.redis.params import RedisParams

_NAME, _TITLE = "redis", "Measuring Redis"
_LONGEST_WAIT_S = 30 * 86400  # `prepare` cannot know how long a migration or a neighbour's run will take


class Redis(Workload[RedisParams]):
    name = "redis"
    title = "Redis"
    description = "A private Redis that syncs every write, under memtier_benchmark or redis-benchmark."
    params = RedisParams
    volume_roles: tuple[str, ...] = ("data",)
    tools: tuple[Tool, ...] = (server.SERVER, server.CLI, load.MEMTIER, load.BENCHMARK)
    takes_client = True
    metrics: tuple[str, ...] = ("throughput", "latency_mean")

    def resolve(self, params: RedisParams, placement: Placement) -> RedisParams:
        defaults = {
            "tool": "memtier" if placement.of("client").has(load.MEMTIER) else "redis-benchmark",
            "ramp_time": min(params.runtime // 6, 60),
        }
        filled = {name: value for name, value in defaults.items() if getattr(params, name) is None}
        return server.resolve(params.model_copy(update=filled), placement)

    def check(self, params: RedisParams, placement: Placement) -> list[Finding]:
        server.check(params, placement)
        load.check(params, placement)
        return []

    def labels(self, params: RedisParams, placement: Placement) -> Labels:
        own = {
            "tool": params.tool,
            "set_share": params.set_share,
            "threads": params.threads,
            "clients": params.clients,
            "pipeline": params.pipeline,
            "key_maximum": params.keys,
            "aof_rewrite": "yes" if params.aof_rewrite else None,
            "runtime": params.runtime,
            "ramp_time": params.ramp_time,
        }
        return server.labels(params, placement) | {key: str(value) for key, value in own.items() if value is not None}

    def footprint(self, params: RedisParams, placement: Placement) -> list[Footprint]:
        grows = params.set_share and not params.aof_rewrite
        return server.footprint(params, "Redis's append-only file" + (", which grows with every SET" if grows else ""))

    def summary(self, params: RedisParams) -> str:
        return f"Redis {params.set_share}% SETs"

    def prepare(self, params: RedisParams, placement: Placement) -> list[Command]:
        return [
            server.start(params, placement, _LONGEST_WAIT_S, aof_rewrite=params.aof_rewrite),
            server.fill(params, placement, load.MEMTIER_KEYS if params.tool == "memtier" else None),
        ]

    def run(self, params: RedisParams, placement: Placement) -> list[Command]:
        measure = load.timed(params, placement, self.labels(params, placement), _NAME, _TITLE, params.runtime)
        return [*self._warm_up(params, placement), measure, server.stop()]

    def run_open_ended(self, params: RedisParams, placement: Placement, spare_s: int) -> OpenRun:
        labels = self.labels(params, placement)
        command = load.counted(params, placement, labels, _NAME, _TITLE, params.runtime + spare_s, interval_s=0.2)
        return OpenRun(
            replace(command, expected_s=params.runtime),
            ramp_s=0,
            runtime_s=params.runtime,
            end_file=load.END_FILE,
            before=self._warm_up(params, placement),
            after=(server.stop(),),
        )

    def rates(self, console: str) -> list[float]:
        return printed_rates(console)

    def advise(self, output: str) -> str | None:
        return server.advise(output)

    def _warm_up(self, params: RedisParams, placement: Placement) -> tuple[Command, ...]:
        if not params.ramp_time:
            return ()
        labels = self.labels(params, placement)
        command = load.timed(params, placement, labels, "redis-warm-up", "Warming up", params.ramp_time)
        return (replace(command, measured=False, results=()),)
