"""Each key has its own worst week, and an overflow is told once, whatever midnight it crosses."""

from datetime import date, timedelta

import pytest

from sizing.planning.settings import TypedNode
from tests.planning.plans import plan, planned, sized

WEEK = 10080
# 5 cpu and 98Gi on the 1st; 161 cpu and 82Gi on the 15th.
MEMORY_HEAVY = planned("0 2 1 * *", job=sized(executor="24Gi", instances=4))
CPU_HEAVY = planned("0 2 15 * *", job=sized(instances=20, conf={"spark.executor.cores": "8"}))


def day_of(monday, minute):
    return (monday + timedelta(minutes=minute)).day


def test_each_key_peaks_in_its_own_week():
    quota = {"requests.cpu": "1000", "requests.memory": "100Gi"}
    rows = plan(MEMORY_HEAVY, CPU_HEAVY, quota=quota).demand
    assert [(e.key, e.peak, day_of(e.monday, e.peak_minute)) for e in rows] == [
        ("requests.memory", "98Gi", 1),
        ("requests.cpu", "161", 15),
    ]


def test_an_overflow_outside_the_busiest_week_is_told_and_marked():
    quota = {"requests.cpu": "311", "requests.memory": "170Gi"}
    result = plan(MEMORY_HEAVY | {"count": 2}, CPU_HEAVY | {"count": 2}, quota=quota)
    told = {(e.key, day_of(e.monday, e.start_minute), *e.jobs) for e in result.overflows}
    assert told == {("requests.memory", 1, "job-0"), ("requests.cpu", 15, "job-1")}
    cpu = result.demand[1]
    assert cpu.missing == "11"
    assert cpu.overflow_spans == result.items[1].other_weeks[str(cpu.monday)] != []
    assert "So does requests.cpu." in result.summary


@pytest.mark.parametrize("quota", [{"requests.memory": "100Gi"}, {"pods": "99"}, {}])
def test_the_nodes_hold_the_week_of_most_cpu_whatever_the_quota_limits(quota):
    nodes = plan(MEMORY_HEAVY, CPU_HEAVY, quota=quota, nodes=(TypedNode("n", "16", "128Gi"),)).nodes
    assert next(each.nodes for each in nodes if each.name == "n") == 11
    assert min(each.nodes * each.cpu_cores for each in nodes if each.nodes) >= 161


def test_a_stagger_mends_every_keys_week():
    quota = {"requests.cpu": "300", "requests.memory": "170Gi"}
    stagger = plan(*[MEMORY_HEAVY, CPU_HEAVY] * 2, quota=quota).stagger
    assert ([each.shift_minutes for each in stagger.shifts], stagger.fits) == ([60, 60], True)


def test_a_deadlock_is_found_outside_the_week_of_the_peak():
    large = planned("0 2 1 * *", job=sized(instances=5), count=4)
    many = planned("0 2 15 * *", job=sized(instances=1), count=11)
    assert "11 drivers" in plan(large, many).deadlock


@pytest.mark.parametrize(("minutes", "moves"), [(360, [360]), (375, []), (480, [])])
def test_a_second_stagger_stays_within_six_hours(minutes, moves):
    long, short = planned("0 2 * * *", minutes, count=2), planned("0 2 * * *", shift_minutes=300)
    stagger = plan(long, short).stagger
    assert [each.shift_minutes for each in (stagger.shifts if stagger else ())] == moves


def test_a_nightly_overflow_across_midnight_is_seven_alike():
    result = plan(planned("30 23 * * *", count=3))
    assert [(e.start_minute, e.end_minute) for e in result.overflows] == [
        (day * 1440 + 1410, day * 1440 + 1470) for day in range(7)
    ]
    assert (result.overflow_count, result.overflow_spans[0]) == (7, (0, 30))


@pytest.mark.parametrize("peak_day", ["1", "2"], ids=["peak on Sunday", "peak on Monday"])
def test_a_dated_overflow_across_sundays_midnight_is_one(peak_day):
    extra = planned(f"{'40 23' if peak_day == '1' else '10 0'} {peak_day} 2 *", 5)
    [overflow] = plan(planned("30 23 1 2 *", count=3), extra).overflows
    assert (overflow.monday, overflow.start_minute, overflow.end_minute) == (
        date(2026, 1, 26),
        WEEK - 30,
        WEEK + 30,
    )
    assert (overflow.peak, overflow.jobs) == ("40Gi", ["job-0", "job-1"])
