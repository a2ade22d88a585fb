from datetime import UTC, datetime

import pytest

from backend.tests.formats.applications.reading import errors, figure, text
from backend.tests.formats.reading import codes, one, read, run_file, some
from pmemdash.formats.assembly import assemble
from pmemdash.metrics.records import Event, Window

LOG, COUNTER, PROFILE, JOB = (text(f"written-hammerdb{part}") for part in ("", "-counter", "-profile", "-job"))
TEN = datetime(2024, 3, 4, 10, tzinfo=UTC).timestamp()


def iostat():
    """100 writes a second during the ramp-up, 500 while measuring, and none afterwards."""
    reports = ["Linux 6.1.0 (db) \t2024-03-04 \t_x86_64_\t(2 CPU)\n"]
    for second in range(5, 160, 10):
        rate = 100 if second <= 65 else 500 if second <= 125 else 0
        stamp = f"{datetime.fromtimestamp(TEN + second, UTC):%Y-%m-%dT%H:%M:%S%z}"
        reports.append(f"{stamp}\nDevice r/s w/s rkB/s wkB/s\nsda 0.00 {rate}.00 0.00 {rate * 8}.00\n")
    return "\n".join(reports)


def test_log_counter_profile_and_iostat_are_one_trial():
    files = {"hammerdb.log": LOG, "hdbtcount.log": COUNTER, "hdbxtprofile.log": PROFILE, "iostat.txt": iostat()}
    assembly = assemble([run_file(content, name) for name, content in files.items()])
    (trial,) = assembly.trials
    rows = [row for _, row in trial.measurements]
    assert (assembly.findings, codes(trial)) == ([], ["includes_ramp_up"])
    assert trial.case == {"workload": "hammerdb", "dbms": "sqlserver", "users": "2"}
    assert trial.window == Window(TEN + 65, TEN + 125)
    expected = {"throughput": 200, "database_transactions": 460, "iops": 500, "latency_mean": 4e-3, "latency_p75": 5e-3}
    assert {metric: figure(rows, metric) for metric in expected} == pytest.approx(expected)
    assert len(some(rows, "database_transactions")) == 1
    assert one(rows, "latency_p99", operation="payment").value == pytest.approx(0.005)


def test_ramp_up_is_an_event_and_a_named_zone_stays_local():
    assert read(LOG).events == [Event("ramp-up", TEN + 5, TEN + 65)]
    assert read(LOG.replace("UTC", "CST")).results[0].window == Window(TEN + 65, TEN + 125, "local")
    assert read(LOG.replace("UTC", "+03")).results[0].window.start == TEN + 65 - 3 * 3600
    assert read(LOG.replace("UTC", "CET"), zone="Europe/Berlin").results[0].window.start == TEN + 65 - 3600


def test_the_oldest_wording_counts_the_monitor():
    old = LOG.replace("2 Active", "3").replace("12000 NOPM from 27600 SQL Server TPM", "0 Oracle TPM at 12000 NOPM")
    (result,) = read(old).results
    assert result.case["users"] == "2"
    assert [(row.metric, row.value) for row in result.measurements] == [("throughput", 200)]


@pytest.mark.parametrize(
    ("line", "code"),
    [("Error in Virtual User 3: deadlock", "run_failed"), ("Vuser 3:FINISHED SUCCESS", "users_finished_early")],
)
def test_a_lost_user_spoils_only_its_own_run(line, code):
    spoilt = LOG.replace("in minutes\n", f"in minutes\n{line}\n")
    assert [errors(result) for result in read(LOG + spoilt + LOG).results] == [[], [code], []]


def test_a_stopped_run_has_no_figures():
    parsed = read(LOG[: LOG.index("Vuser 1:Test complete")] + LOG)
    assert [(errors(result), len(result.measurements)) for result in parsed.results] == [(["no_result"], 0), ([], 2)]
    assert parsed.warnings


def test_a_job_printed_after_its_run_is_the_same_result():
    (result,) = read(LOG + JOB).results
    assert result.window is not None
    assert figure(result.measurements, "latency_p95") == pytest.approx(0.007)
    assert len(read(JOB + JOB.replace("12000", "13000")).results) == 2


def test_appended_profiles_are_never_merged():
    results = read(PROFILE + PROFILE.replace("AVG: 4.000", "AVG: 6.000")).results
    assert [figure(result.measurements, "latency_mean") for result in results] == pytest.approx([0.004, 0.006])


def test_a_counter_alone_says_that_it_has_the_ramp_up():
    (trial,) = assemble([run_file(COUNTER, "hdbtcount.log")]).trials
    assert codes(trial) == ["includes_ramp_up"]
    (trial,) = assemble([run_file(COUNTER, "hdbtcount.log")], default_window=Window(TEN + 65, TEN + 125)).trials
    assert [(row.metric, row.value) for _, row in trial.measurements] == [("database_transactions", 460)]
