from datetime import date

import pytest

from sizing.base.values import InvalidInput
from sizing.planning.schedules import rhythm_of, shifted_schedule


@pytest.mark.parametrize(
    "schedule",
    ["", "nightly", "0 2 * *", "0 0 2 * * *", "0 25 * * *", "@every", "@every 0m", "0 0 31 2 *"],
)
def test_what_is_no_schedule_is_refused(schedule):
    with pytest.raises(InvalidInput, match="schedule"):
        rhythm_of(schedule, None)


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
        ("0 2 */2 * 1", 15, "15 2 */2 * 1"),
        ("30 23 * * 1/2", 60, "30 0 * * 2,4,6"),
        ("30 23 */1 * *", 60, "30 0 */1 * *"),
    ],
)
def test_a_shift_is_written_as_cron_where_one_line_says_it(schedule, minutes, shifted):
    assert shifted_schedule(schedule, minutes) == shifted


@pytest.mark.parametrize(
    ("days", "dates"),
    [
        ("*/2 * 1", [1, 3, 5, 7, 8, 9, 11, 13]),
        ("2 * */3", [2, 3, 6, 7, 10, 13, 14]),
        ("*/1 * 1", [1, 8]),
        ("? * MON", [1, 8]),
        ("5,* * 1", [1, 8]),
        ("5 * 1", [1, 5, 8]),
        ("*/7 * *", [1, 8]),
        ("* * 1/2", [1, 3, 5, 8, 10, 12]),
        ("* * fri/2", [5, 12]),
        ("1,2, * *", [1, 2]),
        ("31 1,2 */6", [6, 7, 13, 14]),
    ],
)
def test_days_are_read_as_the_operators_cron_reads_them(days, dates):
    """Over 1 to 14 January 2024, which begin on a Monday. Worked out from robfig/cron's source."""
    starts = rhythm_of(f"0 2 {days}", None).starts(date(2024, 1, 1), 0, 14 * 1440)
    assert [start // 1440 + 1 for start in starts] == dates


@pytest.mark.parametrize(
    ("interval", "minutes"), [("1.5h", 90), ("30m1h", 90), ("3600s", 60), ("120000ms", 2)]
)
def test_an_interval_is_one_of_gos_durations(interval, minutes):
    assert rhythm_of(f"@every {interval}", None).interval_minutes == minutes
