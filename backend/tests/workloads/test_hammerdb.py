"""The generated scripts, run by tclsh against a stand-in for hammerdbcli."""

import io
import os
import subprocess
import time
from dataclasses import replace
from pathlib import Path

import pytest
from pydantic import ValidationError

from pmemdash.formats.base import Hints, ParseError
from pmemdash.formats.registry import parse
from pmemdash.workloads.base import HIDDEN, Placement, Refusal
from pmemdash.workloads.facts import DatabaseUse, TargetFacts, VolumeUse
from pmemdash.workloads.hammerdb import tcl
from pmemdash.workloads.hammerdb.sqlserver import CONFIGS, SqlServerCheck
from pmemdash.workloads.hammerdb.workload import HammerDb
from testing.stand_ins import hammerdb as stand_in
from testing.stand_ins.hammerdb import ADMIN_PASSWORD, PASSWORD, calls
from testing.waiting import eventually

HAMMERDB = HammerDb()
SYSTEMS = ["oracle", "sqlserver", "mysql", "mariadb", "postgresql"]
BUILT = {"tables": 9, "procedures": 1, "warehouses": 10}
FOLDERS = {"nvme": "D:\\sql", "pmem": "P:\\", "pmem-disk": "V:\\sql", "elsewhere": "C:\\sql"}
PWSH = Path(__file__).parents[3] / ".venv/tools/powershell-7/bin/pwsh"


def volume(storage):
    return VolumeUse(name=storage, kind="directory", path=FOLDERS[storage], storage=storage)


def placed(dbms, program="hammerdbcli", data="nvme", log="nvme", system="linux", config=None, **database):
    facts = TargetFacts(system=system, tools={"hammerdbcli": "5.0"}, tool_paths={"hammerdbcli": str(program)})
    login = {"address": "127.0.0.1", "port": 1, "username": "bench", "database": "orders", "admin_username": "boss"}
    return Placement(
        "db",
        facts,
        {"data": volume(data), "log": volume(log)},
        password=PASSWORD,
        admin_password=ADMIN_PASSWORD,
        database=DatabaseUse(name="main", dbms=dbms, **login | database),
        config=config,
    )


def checked(placement, **given):
    params = HAMMERDB.resolve(HAMMERDB.params(**given), placement)
    HAMMERDB.check(params, placement)
    return params


def files_on(data, log, buffer=False, flagged=True):
    files = [("ROWS", f"{FOLDERS[data]}\\o.mdf", 128_000, 0), ("LOG", f"{FOLDERS[log].lower()}\\o.ldf", 25_600, 0)]
    files += [("LOG", "X:\\tail.pldf", 2560, 1)] * buffer
    keys = ("type_desc", "physical_name", "size", "is_persistent_log_buffer")[: 4 if flagged else 3]
    return [[item for pair in zip(keys, file, strict=False) for item in pair] for file in files]


class Bench:
    """A run's folder, and a stand-in. Both have names that need quoting."""

    def __init__(self, root):
        self.folder, self.home = root / "run [1] $x", root / "Hammer DB"
        (self.folder / ".pmemdash").mkdir(parents=True)

    def install(self, **world):
        self.program = stand_in.install(self.home, **{"files": files_on("nvme", "nvme")} | world)
        return self.program

    def start(self, command):
        for name, text in command.files.items():
            (self.folder / name).write_text(text)
        for name, text in command.secret_files.items():
            (self.folder / ".pmemdash" / name).write_text(text)
        env = os.environ | {"TZ": "America/Chicago"} | dict(command.env)
        with (self.folder / f"{command.name}.out").open("w") as out:
            return subprocess.Popen(
                command.argv, cwd=self.folder, env=env, stdout=out, stderr=subprocess.PIPE, text=True
            )

    def failure(self, *commands):
        """What the first command that fails says, or None."""
        for command in commands:
            process = self.start(command)
            _, said = process.communicate(timeout=30)
            if process.returncode:
                return said
        return None

    def trial(self, placement, **given):
        params = checked(placement, **given)
        return self.failure(*HAMMERDB.prepare(params, placement), *HAMMERDB.run(params, placement))

    def parsed(self, name, **hints):
        return parse(io.BytesIO((self.folder / name).read_bytes()), name, Hints(**hints))


@pytest.fixture
def bench(tmp_path):
    return Bench(tmp_path)


def figures(result):
    return {one.metric: one.value for one in result.measurements if "operation" not in one.labels}


@pytest.mark.parametrize("dbms", SYSTEMS)
def test_a_trial_builds_runs_and_measures_only_the_timed_part(bench, dbms):
    placement, began = placed(dbms, bench.install()), time.time()

    assert bench.trial(placement, users=7, build_users=64) is None

    assert calls(bench.program) == ["build 10", "run 7 users, 2+5 minutes"]
    parsed = bench.parsed("hammerdb.log")
    [result], [counter], [ramp_up] = parsed.results, parsed.series, parsed.events
    assert {"throughput": 900, "database_transactions": 2000, "latency_p95": 0.004}.items() <= figures(result).items()
    assert set(figures(result)) == set(HAMMERDB.metrics)
    assert (
        result.case.items()
        <= {"workload": "hammerdb", **HAMMERDB.labels(checked(placement, users=7), placement)}.items()
    )
    assert (result.window.clock, result.window.end - result.window.start) == ("utc", 15)
    assert (ramp_up.end, ramp_up.end - ramp_up.start) == (result.window.start, 6)
    assert began - 1 <= ramp_up.start <= time.time()
    assert set(counter.values[counter.axis.seconds > result.window.start]) == {2000}
    kept = "".join(path.read_text() for path in bench.folder.iterdir() if path.is_file())
    assert "namespace eval ::pmemdash" in kept
    assert PASSWORD not in kept
    assert ADMIN_PASSWORD not in kept


@pytest.mark.parametrize("dbms", SYSTEMS)
def test_a_schema_that_is_there_is_used_as_it_is(bench, dbms):
    assert bench.trial(placed(dbms, bench.install(**BUILT))) is None
    assert calls(bench.program) == ["run 4 users, 2+5 minutes"]


@pytest.mark.parametrize(
    ("world", "given", "cause"),
    [
        (BUILT, {"warehouses": 20}, "has 10 warehouses, not 20"),
        ({"tables": 3}, {}, "has tables, but no finished TPROC-C schema"),
        ({}, {"build": "never"}, "has no TPROC-C schema"),
        ({"passwords": ["other"]}, {}, "authentication failed"),
        ({"lacks": "pg_timeprofile"}, {}, "no setting pg_timeprofile"),
        ({"fails": "start"}, {}, "HammerDB ended before schema.tcl did"),
    ],
)
def test_what_would_give_a_false_result_fails_before_anything_is_written(bench, world, given, cause):
    assert cause in bench.trial(placed("postgresql", bench.install(**world)), **given)
    assert calls(bench.program) == []


@pytest.mark.parametrize(("step", "log"), [("build", "schema.log"), ("run", "hammerdb.log")])
def test_a_failed_user_fails_the_command_at_once_and_its_log_is_kept(bench, step, log):
    assert "virtual user" in bench.trial(placed("mysql", bench.install(fails=step)))
    assert "Hammerdb Log @" in (bench.folder / log).read_text()


def test_transactions_that_fail_without_stopping_a_user_are_counted():
    log = "Vuser 2:Payment Procedure Error set RAISEERROR for Details\n" * 2
    log = f"Vuser 1:Rampup complete\n{log}Vuser 1:TEST RESULT : System achieved 60 NOPM from 120 PostgreSQL TPM\n"
    [result] = parse(io.BytesIO(log.encode()), "hammerdb.log").results

    assert [(one.code, one.message[:5]) for one in result.findings] == [("failed_transactions", "2 of ")]


def test_under_a_migration_it_ends_when_asked_and_the_counter_is_its_result(bench):
    placement = placed("oracle", bench.install(**BUILT, tick_ms=20))
    open_run = HAMMERDB.run_open_ended(checked(placement), placement, 86400)
    process = bench.start(open_run.command)
    try:
        rates = eventually(lambda: HAMMERDB.rates((bench.folder / "tprocc.out").read_text()), what="a rate")
    finally:
        (bench.folder / open_run.end_file).touch()
        _, said = process.communicate(timeout=30)

    assert (process.returncode, said, set(rates)) == (0, "", {2000})
    [result] = bench.parsed("hammerdb.log", **open_run.hints["hammerdb.log"]).results
    assert (figures(result), result.findings, result.window.clock) == ({"database_transactions": 2000}, [], "utc")
    [unasked] = bench.parsed("hammerdb.log").results
    assert [finding.code for finding in unasked.findings] == ["no_result"]


@pytest.mark.slow
@pytest.mark.parametrize(("fails", "succeeds"), [("", True), ("start", False)])
def test_windows_starts_it_through_powershell(bench, fails, succeeds):
    placement = placed("sqlserver", bench.install(**BUILT, fails=fails), system="windows")
    command = HAMMERDB.run(checked(placement), placement)[-1]

    assert command.argv[0] == "powershell"
    assert (bench.failure(replace(command, argv=(str(PWSH), *command.argv[1:]))) is None) == succeeds
    assert (bench.folder / "hammerdb.log").exists() == succeeds


LAYOUTS = {
    "ssd": ("nvme", "nvme", False),
    "logs-vpmemdisk": ("nvme", "pmem-disk", False),
    "logs-vpmem": ("nvme", "pmem", False),
    "tofl": ("nvme", "nvme", True),
    "vpmem-tofl": ("pmem", "pmem", True),
    "other": ("pmem", "pmem", False),
}


@pytest.mark.parametrize("flagged", [True, False])
@pytest.mark.parametrize("config", [*CONFIGS, "other"])
def test_the_check_alone_tells_which_configuration_is_in_force(bench, config, flagged):
    data, log, buffer = LAYOUTS[config]
    placement = placed("sqlserver", bench.install(files=files_on(data, log, buffer, flagged)), data, log)
    check = SqlServerCheck()

    assert bench.failure(*check.run(check.params(), placement)) is None
    answer = bench.parsed("sqlserver-config.txt")
    assert (answer.format, answer.facts["config_in_force"]) == ("sqlserver-config", config)
    assert [finding.code for finding in answer.findings] == ["config_in_force"]


@pytest.mark.parametrize(("label", "log", "found"), [("tofl", "nvme", "ssd"), ("SSD", "elsewhere", "other")])
def test_a_false_config_label_fails_before_the_build(bench, label, log, found):
    placement = placed("sqlserver", bench.install(files=files_on("nvme", log)), config=label)

    assert f"the configuration in force is {found}" in bench.trial(placement)
    assert calls(bench.program) == []
    assert "config_contradicted" in [finding.code for finding in bench.parsed("sqlserver-config.txt").findings]


def test_a_true_config_label_passes(bench):
    assert bench.trial(placed("sqlserver", bench.install(files=files_on("nvme", "nvme", True)), config="tofl")) is None


def test_files_off_their_volume_are_pointed_out_with_any_label(bench):
    assert bench.trial(placed("sqlserver", bench.install(), log="pmem")) is None
    assert "files_misplaced" in [finding.code for finding in bench.parsed("sqlserver-config.txt").findings]


def test_an_answer_that_is_cut_off_is_refused():
    with pytest.raises(ParseError, match="cut off"):
        parse(io.BytesIO(b"SQL Server configuration of tpcc\nFile: data, nv"), "sqlserver-config.txt")


def test_any_text_stays_one_tcl_word():
    texts = ["", "a b", "[exit 3]", "$x", "}{", 'a"b', "C:\\new\\", "x;y\nz", "#", "{*}", "caf\u00e9 1", "~"]
    script = f"foreach text {tcl.word(texts)} {{ puts x[binary encode hex [encoding convertto utf-8 $text]] }}"
    said = subprocess.run(["tclsh"], input=script + "\n", text=True, capture_output=True, check=True).stdout

    assert [bytes.fromhex(line[1:]).decode() for line in said.split()] == texts


@pytest.mark.parametrize(
    ("placement", "given", "code"),
    [
        (placed("postgresql", database="x'y"), {}, "database_unquotable"),
        (placed("mysql", username="[exit]"), {}, "database_unquotable"),
        (placed("sqlserver", address="a;b"), {}, "database_unquotable"),
        (replace(placed("mysql"), password="pa$s word"), {}, "database_unquotable"),
        (replace(placed("mysql"), password=""), {}, "database_unquotable"),
        (placed("oracle", admin_username=None), {}, "database_incomplete"),
        (placed("oracle"), {"dbms": "mysql"}, "wrong_dbms"),
        (replace(placed("oracle"), database=None), {"dbms": "oracle"}, "database_needed"),
        (replace(placed("mysql"), database=None), {"build": "never"}, "schema_needed"),
        (replace(placed("mysql"), client=Placement("load", TargetFacts(), {})), {}, "tool_missing"),
    ],
)
def test_what_cannot_work_is_refused(placement, given, code):
    with pytest.raises(Refusal) as raised:
        checked(placement, **given)
    assert raised.value.code == code
    assert "pa$s" not in str(raised.value)


def test_times_are_whole_minutes():
    assert HAMMERDB.params(runtime="25m").runtime == 1500
    with pytest.raises(ValidationError, match="whole minutes"):
        HAMMERDB.params(runtime=90)


def test_the_preview_shows_the_very_scripts_and_says_that_the_schema_stays():
    real = placed("oracle")
    hidden = replace(real, password=HIDDEN, admin_password=HIDDEN)
    params = checked(hidden)

    assert [one.files for one in HAMMERDB.prepare(params, hidden)] == [
        one.files for one in HAMMERDB.prepare(params, real)
    ]
    assert [part.stays for part in HAMMERDB.footprint(params, hidden)] == [True, True]
    assert HAMMERDB.cleanup(params, hidden) == []


def test_a_private_server_is_built_afresh_and_loaded_from_the_client():
    placement = Placement(
        "db", None, {"data": volume("nvme"), "log": volume("pmem")}, Placement("load", None, {}), "db"
    )
    params = checked(placement, dbms="mariadb")
    commands = [*HAMMERDB.prepare(params, placement), *HAMMERDB.run(params, placement)]

    assert HAMMERDB.data_set(params, placement) is None
    assert [one.name for one in commands if one.part == "client"] == ["schema", "tprocc"]
    assert "connection maria_host db connection maria_port 20000" in commands[-2].files["tprocc.tcl"]
    assert commands[-1].ends == ("server",)
    assert HAMMERDB.labels(params, placement)["config"] == "data-nvme-log-pmem"
