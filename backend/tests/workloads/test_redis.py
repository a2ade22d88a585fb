import sys

import pytest
import redis
from pydantic import ValidationError

from backend.tests.formats.reading import codes, one
from pmemdash.workloads.base import Placement, Refusal
from pmemdash.workloads.facts import TargetFacts, VolumeUse
from pmemdash.workloads.recipe import make_recipe
from pmemdash.workloads.redis.recovery import RedisRecovery
from pmemdash.workloads.redis.workload import Redis
from testing.commands import Folder
from testing.sshd import free_port
from testing.stand_ins import memtier_benchmark
from testing.waiting import eventually

TOOLS = {"redis-server": "v=7.0.15", "redis-cli": "redis-cli 7.0.15", "redis-benchmark": "redis-benchmark 7.0.15"}
SMALL = {"keys": 450, "value_size": 64}
PASSWORD = 'a "b\\c $d'


def place(storage="nvme", tools=TOOLS, paths=None, **fields):
    volume = VolumeUse(name="v", kind="directory", path="/v", storage=storage)
    facts = TargetFacts(tools=tools, tool_paths=paths or {}, memory_bytes=8 * 2**30)
    return Placement("db", facts, {"data": volume}, port=free_port(), password=PASSWORD, **fields)


@pytest.mark.parametrize(
    "params",
    [
        {"server": "redis-server"},
        {"server": "/bin/sh"},
        {"server": "/opt/redis-server/../../bin/sh"},
        {"server_options": "dir other"},
        {"server_options": "nvm-dir /mnt"},
        {"server_options": "nvm-threshold 64\npmfile a/../../b 1g"},
        {"server_options": "hz 10 --dir x"},
        {"server_options": "appendfsync no"},
        {"server_options": "loadmodule x.so"},
    ],
)
def test_a_server_stays_redis_and_stays_in_its_volume(params):
    with pytest.raises(ValidationError, match=next(iter(params))):
        make_recipe(Redis(), params, place())


@pytest.mark.parametrize(
    ("params", "where", "code"),
    [
        ({"threads": 1, "clients": 1, "set_share": 20}, {}, "share_impossible"),
        ({"tool": "memtier"}, {}, "tool_missing"),
        ({}, {"tools": TOOLS | {"redis-benchmark": "redis-benchmark 6.0.16"}}, "tool_too_old"),
        ({"keys": 25_000_000}, {}, "not_enough_memory"),
        ({"pmem_aware": True, "server": "/opt/redis-server"}, {}, "not_pmem_aware"),
        ({"server_options": "appendonly no"}, {}, "not_durable"),
    ],
)
def test_refusals(params, where, code):
    with pytest.raises(Refusal) as refused:
        make_recipe(Redis(), params, place(**where))
    assert refused.value.code == code


def test_only_a_build_of_ones_own_on_pmem_is_pmem_aware():
    own = {"server": "/opt/pmem/redis-server"}
    cases = [(own, "pmem"), (own, "nvme"), ({}, "pmem-aware"), (own | {"pmem_aware": False}, "pmem")]
    found = [make_recipe(Redis(), params, place(storage)).labels["storage"] for params, storage in cases]
    assert found == ["pmem-aware", "nvme", "pmem", "pmem"]


def test_the_server_leaves_loopback_only_for_a_remote_client():
    alone = make_recipe(Redis(), {}, place())
    apart = make_recipe(Redis(), {}, place(client=place(), address="192.0.2.7"))
    assert "--bind 127.0.0.1" in " ".join(alone.prepare[0].argv)
    assert "--bind" not in apart.prepare[0].argv
    assert [(one.part, one.env["ADDRESS"]) for one in apart.run if one.measured] == [("client", "192.0.2.7")]
    for command in (*apart.prepare, *apart.run):
        assert PASSWORD not in "".join([*command.argv, *command.env.values(), *command.files.values()])


def test_an_open_ended_load_keeps_its_mix_and_ends_on_request(tmp_path):
    placement, workload = place(), Redis()
    params = SMALL | {"threads": 1, "clients": 10, "set_share": 20, "runtime": 1}
    recipe = make_recipe(workload, params, placement, migrating_s=600)
    with Folder(tmp_path) as folder, redis.Redis("127.0.0.1", placement.port, password=PASSWORD) as server:
        folder.run(*recipe.prepare)
        load = folder.start(recipe.open_run.command)
        try:
            rates = eventually(lambda: workload.rates(folder.text("redis.out")), what="a rate")
        finally:
            (tmp_path / recipe.open_run.end_file).touch()
            assert load.wait(30) == 0
        assert server.config_get("appendfsync") == {"appendfsync": "always"}
        assert (server.dbsize(), server.info("stats")["keyspace_misses"] < 100) == (SMALL["keys"], True)
        folder.run(*recipe.open_run.after)
    [result] = folder.read("redis.out").results
    total = one(result.measurements, "throughput").value
    assert 0 < float(result.details["counted_set_share"]) < 50  # one second of a busy machine gives no more than that
    assert total / 3 < rates[0] < total * 3
    assert one(result.measurements, "latency_mean").value > 0
    assert result.case.items() <= recipe.labels.items()


def test_memtier_is_used_where_it_is_installed(tmp_path):
    program = tmp_path / "memtier_benchmark"
    program.write_text(f'#!/bin/sh\nexec {sys.executable} {memtier_benchmark.__file__} "$@"\n')
    program.chmod(0o755)
    placement = place(tools=TOOLS | {program.name: "2.1.4"}, paths={program.name: str(program)})
    recipe = make_recipe(Redis(), SMALL | {"set_share": 30, "ramp_time": 0}, placement)
    with Folder(tmp_path) as folder:
        [parsed] = folder.run(*recipe.prepare, *recipe.run)
    assert parsed.results[0].case.items() - recipe.labels.items() == {("protocol", "redis")}
    assert '"ratio": "3:7"' in folder.text("redis.json")


def test_a_recovery_that_loses_or_changes_keys_is_invalid(tmp_path):
    placement = place()
    recipe = make_recipe(RedisRecovery(), SMALL, placement)
    kill, recover = recipe.run
    with Folder(tmp_path) as folder, redis.Redis("127.0.0.1", placement.port, password=PASSWORD) as server:
        folder.run(*recipe.prepare)
        server.delete("key:000000000007", "key:000000000449")
        server.set("key:000000000200", server.get("key:000000000201"))
        [parsed] = folder.run(kill, recover)
    [result] = parsed.results
    assert codes(result) == ["keys_lost"]
    assert "Of 450 keys, 2 were gone after the crash and 1 had another value" in result.findings[0].message
    assert "DB loaded from append only file" in folder.text("redis-restart.log")
    assert result.case.items() <= recipe.labels.items()
