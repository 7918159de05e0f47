import pytest

from sizing.core.values import InvalidInput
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
    ],
)
def test_a_shift_is_written_as_cron_where_one_line_says_it(schedule, minutes, shifted):
    assert shifted_schedule(schedule, minutes) == shifted
