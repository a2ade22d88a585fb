"""Other people's logs of migrations, against the values listed beside them."""

from datetime import UTC, datetime
from statistics import mean

import numpy as np
import pytest

from backend.tests.formats.reading import one
from backend.tests.formats.samples import cases, check, load
from pmemdash.formats.base import ParseError
from pmemdash.formats.migrations.libvirt import read_job_info
from testing.samples import SAMPLES

pytestmark = pytest.mark.skipif(not SAMPLES.is_dir(), reason="the folder of third-party samples is not beside the repo")

MIB = 1 << 20


def figure(migration, name):
    found = migration.figures.get(f"migration_{name}")
    return found and found.value


def detail(migration, key):
    return float(migration.details[key]) if key in migration.details else None


@pytest.mark.parametrize(("path", "expected"), cases("migration", "vmkernel", "vmware", "syslog"))
def test_esxi_log(path, expected):
    parsed = load(path)
    migrations = parsed.migrations
    first, second = migrations[0], migrations[-1]
    started = first.start and datetime.fromtimestamp(first.start, UTC).isoformat(timespec="milliseconds")
    steps = first.details.get("state_transitions", "").split(", ")
    stuns = [warning.rpartition(": ")[2] for warning in parsed.warnings if warning.startswith("Stuns outside")]
    downtimes = {each.id: figure(each, "downtime") for each in migrations if figure(each, "downtime") is not None}
    found = {
        "migration_id": first.id,
        "migration_ids": [each.id for each in migrations],
        "migration_count": len(migrations),
        "side": first.details.get("side"),
        "side_by_migration": [each.details.get("side") for each in migrations],
        "succeeded": {"completed": True, "failed": False}.get(first.outcome),
        "failure_reason": first.failure,
        "first_start_time": started and started.replace("+00:00", "Z"),
        "first_state_transitions": [[int(state) for state in step.split(" to ")] for step in steps if step],
        "stun_outside_any_migration_s": float(stuns[0].removesuffix(" s.")) if stuns else None,
        "downtime_s": downtimes or None,
        "downtime_s_by_migration": downtimes,
    }
    for name in ("precopy", "page_in", "final_send", "pages_left", "switchover_goal_s", "precopy_stun_s"):
        name += "" if name.endswith(("_left", "_s")) else "_bytes_per_s"
        key = name.replace("precopy", "pre_copy").replace("switchover", "switch_over")
        found[f"first_{name}"], found[f"second_{name}"] = detail(first, key), detail(second, key)
        found[f"{name}_by_migration"] = {each.id: detail(each, key) for each in migrations}
    check(found, expected)
    assert downtimes == expected.get("downtime_s_by_migration", {})


@pytest.mark.parametrize(("path", "expected"), cases("migration", "qemu"))
def test_qmp(path, expected):
    migrations = load(path).migrations
    first = migrations[0]
    found = {
        "duration_s": figure(first, "duration"),
        "downtime_s": figure(first, "downtime"),
        "transferred_bytes": figure(first, "transferred"),
        "throughput_bytes_per_s": figure(first, "bandwidth"),
        "dirty_sync_count": detail(first, "passes"),
        "highest_cpu_throttle_percent": detail(first, "highest_throttle_percent"),
        "postcopy_requests": detail(first, "post_copy_requests"),
        "postcopy_bytes": detail(first, "post_copy_bytes"),
        "migration_count": len(migrations),
        "longest_downtime_s": max(figure(each, "downtime") for each in migrations),
        "mean_duration_s_of_first_ten": mean(figure(each, "duration") for each in migrations[:10]),
    }
    assert {key: found[key.removeprefix("first_")] for key in expected} == pytest.approx(expected, rel=1e-8)
    assert len(migrations) == expected.get("migration_count", 1)
    is_post_copy = "postcopy_bytes" in expected
    assert ("caveat" in first.details) == is_post_copy
    assert first.phases[-1].name == ("post_copy" if is_post_copy else "switch_over")


@pytest.mark.parametrize(("path", "expected"), cases("migration", "virsh"))
def test_a_backup_is_no_migration(path, expected):
    (job,) = read_job_info(path.read_text())
    assert expected == {
        "operation": job.operation.capitalize(),
        "is_migration": job.is_migration,
        "duration_s": job.seconds("time_elapsed"),
        "file_processed_bytes": job.values["disk_processed"],
        "downtime_s": job.seconds("downtime"),
    }
    with pytest.raises(ParseError, match="backup, not a migration"):
        load(path)


@pytest.mark.parametrize(("path", "expected"), cases("lab", "virsh-domjobinfo-completed"))
def test_completed_job(path, expected):
    (migration,) = load(path).migrations
    found = {
        "time_elapsed_ms": figure(migration, "duration") * 1000,
        "downtime_ms": figure(migration, "downtime") * 1000,
        "iterations": detail(migration, "passes"),
        "data_processed_mib": figure(migration, "transferred") / MIB,
        "data_processed_bytes": figure(migration, "transferred"),
        "memory_bytes_per_s": figure(migration, "bandwidth"),
    }
    assert {key: found[key] for key in expected} == pytest.approx(expected, rel=1e-9)


@pytest.mark.parametrize(("path", "expected"), cases("lab", "virsh-domjobinfo-polls"))
def test_polled_job(path, expected):
    (migration,) = load(path).migrations
    remaining = one(migration.progress, "migration_remaining")
    text = path.read_text()
    found = {
        "polls": len(read_job_info(text)) + text.count("\nerror:"),  # the last poll got no answer
        "data_remaining_mib": (remaining.values[np.isfinite(remaining.values)] / MIB).round(3).tolist(),
        "last_time_elapsed_ms": round((remaining.axis.seconds[-1] - migration.start) * 1000),
    }
    assert found == expected
    assert (migration.clock, migration.figures) == ("utc", {})
