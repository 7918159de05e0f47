from datetime import UTC, datetime

import pytest

from sizing.core.values import InvalidInput
from sizing.planning.schedules import check_schedule, shifted_schedule, starts_in_week, week_start

DAY = 1440
WINTER = week_start(datetime(2026, 1, 14, 12, tzinfo=UTC), "UTC")


@pytest.mark.parametrize(
    ("schedule", "time_zone", "starts"),
    [
        ("0 2 * * *", None, [day * DAY + 120 for day in range(7)]),
        ("0 0 * * MON", None, [0]),
        ("@weekly", None, [6 * DAY]),
        ("30 9 * * 3", "Asia/Tokyo", [2 * DAY + 30]),
        ("CRON_TZ=America/New_York 0 1 * * 2", "Asia/Tokyo", [DAY + 360]),
        ("@every 48h", None, [0, 2 * DAY, 4 * DAY]),
        ("0 0 1 * ?", None, []),
    ],
)
def test_a_schedule_fires_at_these_minutes_of_the_week(schedule, time_zone, starts):
    assert list(starts_in_week(schedule, time_zone, WINTER)) == starts


def test_a_utc_job_moves_on_the_wall_clock_when_summer_time_begins():
    monday = week_start(datetime(2026, 3, 25, tzinfo=UTC), "Europe/Paris")
    assert [minute % DAY for minute in starts_in_week("0 12 * * *", "UTC", monday)] == [
        13 * 60
    ] * 6 + [14 * 60]


@pytest.mark.parametrize(
    "schedule",
    ["", "nightly", "0 2 * *", "0 0 2 * * *", "0 25 * * *", "@every", "@every 0m", "0 0 31 2 *"],
)
def test_what_is_no_schedule_is_refused(schedule):
    with pytest.raises(InvalidInput, match="schedule"):
        check_schedule(schedule, None)


@pytest.mark.parametrize(
    ("schedule", "minutes", "shifted"),
    [
        ("0 2 * * 1-5", 75, "15 3 * * 1-5"),
        ("30 23 * * *", 60, "30 0 * * *"),
        ("30 23 * * 1-5", 60, "30 0 * * 2,3,4,5,6"),
        ("*/20 * * * *", 5, "5,25,45 * * * *"),
        ("0 2,14 * * *", 15, "15 2,14 * * *"),
        ("CRON_TZ=Europe/Paris @daily", 30, "CRON_TZ=Europe/Paris 30 0 * * *"),
        ("0,45 2 * * *", 30, None),
        ("30 23 1 * *", 60, None),
        ("0 11,23 * * 5", 60, None),
        ("@every 2h", 15, None),
    ],
)
def test_a_shift_is_written_as_cron_where_one_line_says_it(schedule, minutes, shifted):
    assert shifted_schedule(schedule, minutes) == shifted
