"""Redis after a crash: fill, kill, restart, time until it serves, and read every key back."""

from dataclasses import replace

from pmemdash.metrics.labels import Labels
from pmemdash.metrics.records import Finding
from pmemdash.workloads.base import Command, Footprint, Placement, Tool, Workload
from pmemdash.workloads.redis import server
from pmemdash.workloads.redis.params import RecoveryParams


class RedisRecovery(Workload[RecoveryParams]):
    name = "redis-recovery"
    title = "Redis crash recovery"
    description = "Fills a private Redis, kills it, times its restart and checks every key."
    params = RecoveryParams
    volume_roles: tuple[str, ...] = ("data",)
    tools: tuple[Tool, ...] = (server.SERVER, server.CLI)
    metrics: tuple[str, ...] = ("recovery_time",)

    def resolve(self, params: RecoveryParams, placement: Placement) -> RecoveryParams:
        return server.resolve(params, placement)

    def check(self, params: RecoveryParams, placement: Placement) -> list[Finding]:
        server.check(params, placement)
        return []

    def labels(self, params: RecoveryParams, placement: Placement) -> Labels:
        return server.labels(params, placement) | {"keys": str(params.keys), "page_cache": params.page_cache}

    def footprint(self, params: RecoveryParams, placement: Placement) -> list[Footprint]:
        return server.footprint(params, "Redis's append-only file")

    def summary(self, params: RecoveryParams) -> str:
        return f"Redis recovery of {params.keys:,} keys"

    def prepare(self, params: RecoveryParams, placement: Placement) -> list[Command]:
        return [server.start(params, placement, 86400), server.fill(params, placement)]

    def run(self, params: RecoveryParams, placement: Placement) -> list[Command]:
        case = server.case_line(self.labels(params, placement), "keys", "value_size", "page_cache")
        env = {"CASE": case, "PAGE_CACHE": params.page_cache}
        title = "Restarting Redis and checking its keys"
        command = server.script("redis-recovery", title, "recover.sh", params, placement, env=env)
        recover = replace(
            command,
            argv=(*command.argv, *server.argv(params, placement)),
            deadline_s=2 * server.longest_pass_s(params),
            results=("redis-recovery.out",),
            measured=True,
        )
        return [server.kill(), recover]

    def advise(self, output: str) -> str | None:
        return server.advise(output)
