import numpy as np
import pytest

from pmemdash.analysis.migration.impact import Estimate, has_recovered, measure_impact

CASES = 2000
TIMES = np.arange(1.0, 301.0)
START = 60


def noisy(rng, clean):
    return 1000 * (clean + rng.normal(0, 0.02, len(clean)))


def dipped(depth):
    return np.where((TIMES > START) & (TIMES <= START + 100), 1 - depth, 1.0)


@pytest.mark.parametrize("depth", [0.2, 0.5, 0.9])
@pytest.mark.parametrize("recovery_s", [0, 10, 60])
def test_a_dip_of_100_s_is_measured_within_five_percent(depth, recovery_s):
    rng, close = np.random.default_rng(6), 0
    for _ in range(CASES // 4):
        figures = measure_impact(TIMES, noisy(rng, dipped(depth)), 0, START, START + 100 - recovery_s).figures
        lost_s, took_s = figures["migration_work_lost"].value, figures["migration_recovery_time"].value
        close += abs(lost_s / (100 * depth) - 1) <= 0.05 and abs(took_s - recovery_s) <= max(0.05 * recovery_s, 2)
    assert close >= 0.95 * CASES // 4


@pytest.mark.parametrize("duration_s", [3, 100])
def test_noise_is_no_loss(duration_s):
    rng = np.random.default_rng(7)
    found = [measure_impact(TIMES, noisy(rng, dipped(0)), 0, START, START + duration_s).figures for _ in range(CASES)]
    assert sum(one["migration_work_lost"].value == 0 for one in found) >= 0.99 * CASES
    assert sum(one["migration_dip"].value == 0 for one in found) >= 0.97 * CASES


def test_the_figures_of_a_clean_dip():
    impact = measure_impact(TIMES, 1000 * dipped(0.4), 0, START, 150)

    assert impact.recovered_at == 160
    assert {name: one.value for name, one in impact.figures.items()} == pytest.approx(
        {
            "throughput_before": 1000,
            "throughput_during": 600,
            "throughput_after": 1000,
            "migration_dip": 40,
            "migration_recovery_time": 10,
            "migration_work_lost": 40,
            "migration_stall": 2,
        }
    )
    assert impact.figures["migration_stall"].bound == "upper"


def test_ramp_up_is_no_part_of_the_level():
    values = np.where(TIMES <= 20, 100.0, 1000.0)
    assert measure_impact(TIMES, values, 20, START, 70).figures["throughput_before"] == Estimate(1000)


def test_a_stall_counts_the_idle_parts_of_the_samples_at_its_edges():
    values = np.full(300, 1000.0)
    values[100:104] = 500, 0, 0, 500
    assert measure_impact(TIMES / 10, values, 0, 6, 12).figures["migration_stall"].value == pytest.approx(0.3)


def test_a_known_pause_is_lost_work_even_inside_the_noise():
    values = noisy(np.random.default_rng(1), dipped(0))
    impact = measure_impact(TIMES, values, 0, START, 160, paused_s=0.1)
    assert (impact.figures["migration_work_lost"], impact.is_loss_hidden) == (Estimate(0.1, "lower"), True)


def test_heavy_noise_gives_bounds_and_never_a_confident_zero():
    swinging = 1000 + 600 * np.sin(TIMES / 3)
    unclear = measure_impact(TIMES, np.where(dipped(1) == 0, 0.9 * swinging, swinging), 0, START, 160).figures
    assert (unclear["migration_work_lost"].bound, unclear.get("migration_dip")) == ("upper", None)
    milder = measure_impact(TIMES, 1000 + 100 * np.sin(TIMES / 3), 0, START, 160).figures["migration_dip"]
    assert (milder.bound, 10 < milder.value < 100) == ("upper", True)
    assert unclear["migration_work_lost"].value > 10

    swinging[70:76] = 0
    stalled = measure_impact(TIMES, swinging, 0, START, 80).figures
    assert stalled["migration_dip"] == Estimate(100)
    assert stalled["migration_work_lost"] == Estimate(stalled["migration_stall"].value, "lower")


def test_without_recovery_the_figures_are_lower_bounds():
    values = np.where(TIMES > START, 500.0, 1000.0)
    figures = measure_impact(TIMES, values, 0, START, 100).figures

    assert not has_recovered(TIMES, values, 0, START, 100)
    assert figures["migration_work_lost"] == Estimate(120, "lower")
    assert figures["migration_recovery_time"].bound == "lower"


def test_missing_samples_are_not_zero():
    values = 1000 * dipped(0.5)
    values[70:80] = np.nan
    impact = measure_impact(TIMES, values, 0, START, 160)

    assert (impact.missing_s, impact.figures["migration_work_lost"]) == (10, Estimate(45, "lower"))
    assert not impact.is_loss_hidden


@pytest.mark.parametrize(("times", "values"), [([], []), ([1], [5]), (TIMES, np.zeros(300)), (TIMES + 200, TIMES)])
def test_with_no_level_before_there_is_no_loss_to_tell(times, values):
    assert measure_impact(times, values, 0, START, 160).figures.keys() <= {"throughput_during"}
