from datetime import UTC, date, datetime, timedelta
from itertools import accumulate, takewhile
from random import Random
from zoneinfo import ZoneInfo

import pytest
from cronsim import CronSim

from sizing.core.cost import Prices
from tests.planning.plans import NOW, plan, planned, with_policy

DAY, WEEK = 1440, 10080
SOME_WEEKS = [NOW + timedelta(weeks=number) for number in range(0, 52, 5)]


@pytest.mark.parametrize(
    ("schedule", "time_zone", "starts"),
    [
        ("0 2 * * *", None, [day * DAY + 120 for day in range(7)]),
        ("0 0 * * MON", None, [0]),
        ("@weekly", None, [6 * DAY]),
        ("30 9 * * 3", "Asia/Tokyo", [2 * DAY + 30]),
        ("CRON_TZ=America/New_York 0 1 * * 2", "Asia/Tokyo", [DAY + 360]),
        ("@every 48h", "Asia/Tokyo", [0, 2 * DAY, 4 * DAY, 6 * DAY]),
        ("0 0 1 * ?", None, [6 * DAY]),
    ],
)
def test_a_schedule_fires_at_these_minutes_of_the_week(schedule, time_zone, starts):
    [item] = plan(planned(schedule, time_zone=time_zone)).items
    assert [start for start, _ in item.spans] == starts


def counted(items):
    """Each minute of the 53 weeks, from every real start; in Gi."""
    monday, minutes = datetime(2026, 1, 12, tzinfo=UTC), 53 * WEEK
    steps = [0] * (minutes + 1)
    for item in items:
        since = (monday - timedelta(weeks=3)).astimezone(ZoneInfo(item["time_zone"]))
        until = monday + timedelta(weeks=55)
        for moment in takewhile(until.__gt__, CronSim(item["schedule"], since)):
            start = (moment - monday) // timedelta(minutes=1) + item["shift_minutes"]
            for at, sign in ((start, 1), (start + item["duration_minutes"], -1)):
                steps[min(max(at, 0), minutes)] += sign * 10 * item["count"]
    return list(accumulate(steps[:-1]))


@pytest.mark.parametrize("seed", range(25))
def test_the_week_shown_is_the_busiest_that_counting_a_real_year_finds(seed):
    rng = Random(seed)
    days = [
        "* * *",
        "* * *",
        "* * 1-5",
        "* * 0",
        "1 * *",
        "1,15 * *",
        "L * *",
        "* * 1#2",
        "3 */3 *",
    ]
    items = [
        planned(
            f"{rng.choice([0, 7, 30])} {rng.choice(['2', '23', '*/6'])} {rng.choice(days)}",
            rng.choice([20, 60, 200, 2000]),
            time_zone=rng.choice(["UTC", "Asia/Kolkata", "Pacific/Honolulu"]),
            shift_minutes=rng.choice([0, 0, 45, -200, WEEK]),
            count=rng.randint(1, 3),
        )
        for _ in range(rng.randint(1, 6))
    ]
    result, year = plan(*items), counted(items)
    [demand] = result.demand
    first = ((result.busiest_monday or date(2026, 1, 12)) - date(2026, 1, 12)).days * DAY
    week = year[first : first + WEEK]
    changes = [at for at in range(WEEK) if at == 0 or week[at] != week[at - 1]]
    assert demand.peak == f"{max(year)}Gi"
    assert demand.steps == [(at, f"{week[at]}Gi" if week[at] else "0") for at in changes]
    if result.stagger:
        for each in result.stagger.shifts:
            items[each.profile]["shift_minutes"] += each.later_minutes
        assert result.stagger.peak == f"{max(counted(items))}Gi"


@pytest.mark.parametrize(
    ("other", "peak"),
    [
        ("0 2 1,15 * *", "20Gi"),
        ("0 2 1 1,4,7,10 *", "20Gi"),
        ("0 2 * * 1-5", "20Gi"),
        ("0 2 15 * *", "10Gi"),
    ],
)
def test_whether_a_monthly_job_meets_another_does_not_depend_on_today(other, peak):
    items = planned("0 2 1 * *"), planned(other)
    assert {plan(*items, now=now).demand[0].peak for now in SOME_WEEKS} == {peak}


def test_jobs_that_meet_only_in_summer_overflow_in_winter_too():
    items = planned("0 2 * * *", time_zone="Europe/Paris"), planned("0 0 * * *")
    result = plan(*items, memory="15Gi")
    assert "on Mon 30 Mar 2026 00:00" in result.summary
    assert result.verdict == "partial"


@pytest.mark.parametrize("plan_zone", ["UTC", "Europe/Paris"])
@pytest.mark.parametrize("time_zone", ["UTC", "Europe/London"])
@pytest.mark.parametrize(("schedule", "minutes"), [("0 * * * *", 60), ("0 0 * * *", 120)])
@pytest.mark.parametrize("day", [(3, 25), (10, 21)], ids=["forward", "back"])
def test_a_job_does_not_meet_itself_when_the_clocks_change(
    day, schedule, minutes, time_zone, plan_zone
):
    item, now = planned(schedule, minutes, time_zone=time_zone), datetime(2026, *day, tzinfo=UTC)
    assert plan(item, now=now, time_zone=plan_zone).demand[0].peak == "10Gi"


def test_the_quota_holds_each_key_in_its_own_busiest_week():
    cores = {"driver": {"pod_memory": "1Gi"}, "executor": {"pod_memory": "1Gi", "instances": 1}}
    cores["conf"] = {"spark.executor.cores": "9"}
    items = planned("0 2 1 2 *"), planned("0 2 1 8 *", job=cores)
    quota = plan(*items, memory=None, headroom_percent=0).quota
    assert "requests.memory: 10Gi" in quota
    assert 'requests.cpu: "10"' in quota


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


@pytest.mark.parametrize(
    ("policy", "hours", "peak"),
    [("Allow", 196, "20Gi"), ("Replace", 168, "10Gi"), ("Forbid", 98, "10Gi")],
)
def test_an_hourly_job_of_70_minutes_follows_its_policy(policy, hours, peak):
    result = plan(planned("0 * * * *", 70, with_policy(policy)))
    assert (result.items[0].hours_a_week, result.demand[0].peak) == (hours, peak)


def test_past_the_limit_of_runs_jobs_are_left_out_and_nothing_is_said_to_fit():
    items = [planned("* * * * *", 1, shift_minutes=number) for number in range(31)]
    result = plan(*items, memory="1Ti")
    assert (result.verdict, result.demand[0].peak) == ("unknown", "300Gi")
    assert "over 300,000 runs" in result.items[-1].problem
    assert plan(*[items[0]] * 31, memory="1Ti").verdict == "fits"
