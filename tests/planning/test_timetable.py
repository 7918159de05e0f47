"""The shortcuts in summing a week, against a count of each minute."""

from hypothesis import given, settings
from hypothesis import strategies as st

from sizing.planning.timetable import Timetable, by_minute

DAY, WEEK = 1440, 10080


@st.composite
def timings(draw):
    period = draw(st.sampled_from([720, DAY, 2 * DAY, WEEK]))
    firsts = draw(st.sets(st.integers(0, period - 1), min_size=1, max_size=7))
    starts = sorted(start for first in firsts for start in range(first, WEEK, period))
    minutes = draw(st.integers(1, 300) | st.sampled_from([DAY, 2000, WEEK]))
    return [(start, start + minutes) for start in starts], draw(st.integers(-WEEK, WEEK))


def counted(runs, shift):
    counts = [0] * WEEK
    for start, end in runs:
        for minute in range(start + shift, end + shift):
            counts[minute % WEEK] += 1
    return counts


@settings(max_examples=60, deadline=None, derandomize=True)
@given(timings(), timings())
def test_the_sum_is_what_counting_each_minute_gives(one, other):
    shared = Timetable(*one)
    total = by_minute([(shared, 1), (Timetable(*other), 100), (shared, 2)])
    assert total == [3 * a + 100 * b for a, b in zip(counted(*one), counted(*other), strict=True)]


@settings(max_examples=60, deadline=None, derandomize=True)
@given(timings(), st.integers(0, WEEK - 1), st.integers(1, 600))
def test_what_runs_at_a_time_is_what_counting_gives(timing, start, minutes):
    timetable, counts, end = Timetable(*timing), counted(*timing), min(start + minutes, WEEK)
    assert timetable.runs_at(start) == counts[start]
    assert bool(timetable.runs_during(start, end)) == any(counts[start:end])


def test_seven_runs_are_not_daily_unless_they_are_a_day_apart():
    runs = [(day * DAY, day * DAY + 60) for day in range(6)]
    assert by_minute([(Timetable([*runs, (6 * DAY + 5, 6 * DAY + 65)]), 1)])[6 * DAY] == 0
