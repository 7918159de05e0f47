from datetime import UTC, datetime

import pytest

from sizing.core.cost import Prices
from sizing.core.job_json import parse_job
from sizing.planning.evaluate import evaluate
from sizing.planning.settings import PlannedJob, PlanSettings

NOW = datetime(2026, 1, 14, tzinfo=UTC)
# 10Gi in all.
JOB = {"driver": {"pod_memory": "2Gi"}, "executor": {"pod_memory": "4Gi", "instances": 2}}


def planned(schedule=None, minutes=60, job=JOB, **fields):
    return {"job": parse_job(job), "schedule": schedule, "duration_minutes": minutes, **fields}


def plan(*items, memory="25Gi", now=NOW, **settings):
    jobs = [PlannedJob(number, f"job-{number}", **each) for number, each in enumerate(items)]
    quota = {"requests.memory": memory} if memory else {}
    return evaluate(jobs, PlanSettings(quota=quota, **settings), None, None, now)


@pytest.mark.parametrize(
    ("items", "peak"),
    [
        ([planned(count=3)], "30Gi"),
        ([planned("0 2 * * *"), planned("0 3 * * *")], "10Gi"),
        ([planned("0 2 * * *", 61), planned("0 3 * * *")], "20Gi"),
        ([planned("30 23 * * SUN"), planned("0 0 * * MON")], "20Gi"),
        ([planned("0 2 * * *", None), planned("0 9 * * *")], "20Gi"),
        ([planned("0 2 1 6 *"), planned("0 2 * * *")], "20Gi"),
        ([planned("0 2 29 2 *"), planned("0 2 * * *")], "20Gi"),
        ([planned("@every 11m", 10)], "10Gi"),
        ([planned("0 * * * *", 150)], "30Gi"),
        (
            [
                planned(
                    "0 * * * *",
                    150,
                    JOB | {"declared": {"schedule": {"cron": "", "concurrency_policy": "Forbid"}}},
                )
            ],
            "10Gi",
        ),
    ],
    ids=[
        "copies",
        "back to back",
        "a minute over",
        "over the weekend",
        "no duration",
        "yearly",
        "leap day",
        "an interval that does not divide the week",
        "own overlap",
        "forbid",
    ],
)
def test_the_peak_is_what_runs_at_once(items, peak):
    assert plan(*items).demand[0].peak == peak


@pytest.mark.parametrize("time_zone", ["UTC", "Europe/Paris"])
@pytest.mark.parametrize("day", [(3, 25), (10, 21)], ids=["forward", "back"])
def test_a_job_does_not_meet_itself_when_the_clocks_change(day, time_zone):
    hourly, now = planned("0 * * * *", time_zone=time_zone), datetime(2026, *day, tzinfo=UTC)
    assert plan(hourly, now=now, time_zone="Europe/Paris").demand[0].peak == "10Gi"


@pytest.mark.parametrize(
    ("schedule", "runs_a_month"),
    [
        ("0 2 * * *", 365.25 / 12),
        ("0 2,14 * * MON-FRI", 2 * 5 / 7 * 365.25 / 12),
        ("0 0 1 * *", 1),
        ("CRON_TZ=Asia/Tokyo 0 23 L * ?", 1),
        ("0 2 * * 1#2", 1),
        ("0 2 1 */3 *", 1 / 3),
        ("@yearly", 1 / 12),
        ("@every 100h", 24 / 100 * 365.25 / 12),
        (None, 24 * 365.25 / 12),
    ],
)
def test_a_month_costs_as_many_runs_as_a_month_has(schedule, runs_a_month):
    result = plan(planned(schedule), prices=Prices(gib_hour=10))
    assert result.cost_month == pytest.approx(100 * runs_a_month, abs=0.01)


def test_an_overflow_says_when_and_who():
    [overflow] = plan(
        planned(), planned("0 2 * * TUE"), planned("30 2 * * TUE"), planned("0 9 * * *")
    ).overflows
    assert (overflow.start_minute, overflow.end_minute) == (1440 + 150, 1440 + 180)
    assert (overflow.peak, overflow.jobs) == ("30Gi", ["job-0", "job-1", "job-2"])


def test_staggering_moves_no_more_than_it_must():
    stagger = plan(*[planned("0 2 * * *")] * 5).stagger
    assert sorted((each.shift_minutes, each.schedule) for each in stagger.shifts) == [
        (60, "0 3 * * *")
    ] * 2 + [(120, "0 4 * * *")]
    assert (stagger.peak, stagger.fits) == ("20Gi", True)


@pytest.mark.parametrize("minute", [0, 5, 7])
@pytest.mark.parametrize(("minutes", "shift"), [(29, 30), (30, 30), (31, 45)])
def test_a_staggered_job_starts_at_the_first_step_after_the_other_ends(minute, minutes, shift):
    stagger = plan(*[planned(f"{minute} 2 * * *", minutes)] * 2, memory="15Gi").stagger
    assert [each.shift_minutes for each in stagger.shifts] == [shift]


def test_with_no_quota_the_verdict_is_unknown_but_the_peak_is_still_lowered():
    result = plan(planned("0 2 * * *"), planned("0 2 * * *"), memory=None)
    assert (result.verdict, result.stagger.peak) == ("unknown", "10Gi")
    assert "requests.memory: 24Gi" in result.quota


def test_nothing_is_suggested_where_nothing_would_be_gained():
    assert plan(planned(count=3), planned("0 2 * * *")).stagger is None


@pytest.mark.parametrize(("copies", "is_at_risk"), [(10, False), (11, True)])
def test_drivers_deadlock_once_they_leave_no_room_for_an_executor(copies, is_at_risk):
    assert bool(plan(planned(count=copies)).deadlock) == is_at_risk


def test_a_job_that_cannot_start_alone_refuses_the_plan():
    result = plan(planned(), planned(job={"conf": {"spark.executor.memory": "1.5g"}}))
    assert result.verdict == "refused"
    assert "1.5g" in result.items[1].problem


def test_dynamic_allocation_counts_at_its_start_or_at_its_ceiling():
    dynamic = {
        "spark.dynamicAllocation.enabled": "true",
        "spark.dynamicAllocation.maxExecutors": "5",
    }
    item = planned(job=JOB | {"conf": dynamic})
    assert [plan(item, at_maximum=each).demand[0].peak for each in (False, True)] == [
        "10Gi",
        "22Gi",
    ]
