from dataclasses import replace

import pytest

from pmemdash.workloads.base import Placement, Refusal
from pmemdash.workloads.facts import DatabaseUse, TargetFacts, VolumeFacts, VolumeUse
from pmemdash.workloads.placing import storage_labels
from pmemdash.workloads.recipe import make_recipe
from pmemdash.workloads.registry import WORKLOADS

SECRET = "s3cret-word"
TOOLS = {
    **dict.fromkeys(("mysqld", "mariadbd", "mariadb"), "10.11.6-MariaDB"),
    **dict.fromkeys(("postgres", "initdb", "psql", "pgbench"), "15.4"),
    **dict.fromkeys(("sysbench", "iostat", "mpstat"), "1.0.20"),
}
MYSQL = TOOLS | {"mysqld": "8.0.15", "mysql": "8.0.15"}


def placed(data="nvme", log="nvme", tools=TOOLS, kind="directory", system="linux", existing=None, **more):
    facts = VolumeFacts(direct_io=True)
    volumes = {
        role: VolumeUse(name=storage, kind=kind, path="/mnt", storage=storage, facts=facts)
        for role, storage in (("log", log), ("data", data))
    }
    if existing:
        use = {"name": "shop", "address": "localhost", "port": 4000, "username": "app", "database": "precious"}
        more["database"] = DatabaseUse(dbms=existing, **use)
    target = TargetFacts(tools=tools, memory_bytes=32 * 2**30, system=system)
    return Placement("t", target, volumes, **{"password": SECRET} | more)


def commands(workload="sysbench", params=None, placement=None):
    made = make_recipe(WORKLOADS[workload], params or {}, placement or placed())
    return {command.name: command for command in (*made.prepare, *made.run, *made.cleanup)}


def data_set(workload="sysbench", placement=None, **params):
    chosen, placement = WORKLOADS[workload], placement or placed()
    return chosen.data_set(chosen.resolve(chosen.params(**params), placement), placement)


def test_config_names_the_storage_of_each_role_when_they_differ():
    assert storage_labels(placed()) == {"storage": "nvme"}
    assert storage_labels(placed(log="pmem")) == {"storage": "nvme", "config": "data-nvme-log-pmem"}
    assert storage_labels(placed("pmem-aware", "pmem")) == {"storage": "pmem"}
    assert storage_labels(placed("pmem-aware", "pmem-aware"), maps_pmem=True) == {"storage": "pmem-aware"}


def test_the_published_method_can_be_asked_for():
    params = {"tables": 6, "rows": 110_000_000, "threads": 12, "buffer_pool": "24g", "runtime": "25m"}
    made = make_recipe(WORKLOADS["sysbench"], params, placed(tools=MYSQL))
    found = commands(params=params, placement=placed(tools=MYSQL))

    assert (made.labels["dbms"], made.labels["log_size"], made.findings) == ("mysql", "16g", [])
    assert {"--tables=6", "--table-size=110000000", "--threads=12", "--time=1500"} <= set(found["sysbench"].argv)
    assert "--time=300" in found["warm-up"].argv
    assert f"--innodb-buffer-pool-size={24 * 2**30}" in found["server"].argv
    assert make_recipe(WORKLOADS["sysbench"], made.params, placed(tools=MYSQL)) == made


@pytest.mark.parametrize("workload", ["sysbench", "pgbench"])
def test_every_trial_gets_a_restarted_server_and_only_the_benchmark_is_measured(workload):
    made = make_recipe(WORKLOADS[workload], {}, placed())

    assert [command.name for command in made.prepare if not command.once] == ["server", "server-ready"]
    assert made.prepare[-3].ends == ("load-server",)
    assert [(one.name, one.measured) for one in made.run] == [("warm-up", 0), (workload, 1), ("server-stop", 0)]


@pytest.mark.parametrize("existing", [False, True])
@pytest.mark.parametrize(
    ("workload", "dbms"), [("sysbench", "mysql"), ("sysbench", "postgresql"), ("pgbench", "postgresql")]
)
def test_passwords_are_only_in_secret_files(workload, dbms, existing):
    params = {"dbms": dbms} if workload == "sysbench" else {}
    found = commands(workload, params, placed(tools=MYSQL, existing=existing and dbms))

    assert SECRET in repr(found[workload].secret_files)
    assert SECRET not in repr([replace(command, secret_files={}) for command in found.values()])


def test_a_private_server_listens_beyond_loopback_only_for_a_remote_client():
    remote = placed(client=placed(), address="192.0.2.7")

    assert "--bind-address=127.0.0.1" in commands()["server"].argv
    assert "--listen_addresses=127.0.0.1" in commands("pgbench")["server"].argv
    assert "--listen_addresses=*" in commands("pgbench", placement=remote)["server"].argv
    load = commands(placement=remote)["sysbench"]
    assert (load.part, "--mysql-host=192.0.2.7" in load.argv) == ("client", True)


def test_on_an_existing_server_only_creating_and_dropping_connect_to_the_users_database():
    found = commands("pgbench", placement=placed(existing="postgresql", data_set="pmemdash_7"))

    assert [name for name, command in found.items() if "precious" in repr(command)] == [
        "create-database",
        "drop-database",
    ]
    assert found["load"].argv[-1] == "pmemdash_7"
    assert found["drop-database"].argv[-1] == "--command=DROP DATABASE IF EXISTS pmemdash_7"


def test_localhost_does_not_lead_to_the_systems_socket():
    assert "--mysql-host=127.0.0.1" in commands(placement=placed(existing="mariadb"))["sysbench"].argv


def test_a_data_set_is_shared_only_where_that_is_sound():
    assert data_set() == data_set(mix="read-only", threads=9, runtime=5)
    newer = placed(tools=TOOLS | {"mariadbd": "11.4.2-MariaDB"})
    others = [data_set(rows=500), data_set(tables=1), data_set(log_size="1g"), data_set(placement=newer)]
    others += [data_set(dbms="postgresql", mix="read-only"), data_set("pgbench", script="select-only")]
    assert len({None, data_set(), *others}) == 2 + len(others)
    assert data_set(reload=True) is data_set(dbms="postgresql") is data_set("pgbench") is None


@pytest.mark.parametrize(
    ("workload", "params", "placement", "code"),
    [
        ("sysbench", {"dbms": "mysql"}, placed(), "tool_missing"),
        ("sysbench", {}, placed(client=placed(tools={})), "tool_missing"),
        ("sysbench", {}, placed(tools=TOOLS | {"sysbench": "0.4.12"}), "tool_too_old"),
        ("sysbench", {"port": 3306}, placed(), "system_port"),
        ("sysbench", {"buffer_pool": "32g"}, placed(), "not_enough_memory"),
        ("sysbench", {"log_size": "1m"}, placed(), "too_small"),
        ("sysbench", {"dbms": "mysql"}, placed(existing="postgresql"), "wrong_dbms"),
        ("sysbench", {}, placed(existing="mariadb", password="'\""), "bad_password"),
        ("pgbench", {}, placed(kind="device"), "needs_directory"),
        ("pgbench", {}, placed(system="windows"), "needs_linux"),
        ("pgbench", {"clients": 2, "threads": 3}, placed(), "too_many_threads"),
    ],
)
def test_refusals(workload, params, placement, code):
    with pytest.raises(Refusal) as refused:
        commands(workload, params, placement)
    assert refused.value.code == code


@pytest.mark.parametrize(
    ("params", "placement", "code"),
    [
        ({"buffer_pool": "8g"}, placed(), "fits_in_cache"),
        ({"buffer_pool": "8g"}, placed(existing="postgresql"), "settings_unused"),
        ({"clients": 65}, placed(), "lock_contention"),
    ],
)
def test_findings(params, placement, code):
    assert [finding.code for finding in make_recipe(WORKLOADS["pgbench"], params, placement).findings] == [code]


def test_rates_come_from_whole_interval_lines():
    sysbench = "[ 1s ] thds: 2 tps: 499.39 qps: 10009.74\n[ 2s ] thds: 2 tps: 0.00 qps: 0.00\n[ 3s ] thds: 2 tps: 5.1"
    pgbench = "progress: 1798210569.825 s, 1149.3 tps, lat 1.7 ms\ntps = 1183.36 (without initial connection time)"

    assert WORKLOADS["sysbench"].rates(sysbench) == [499.39, 0]
    assert WORKLOADS["pgbench"].rates(pgbench) == [1149.3]
