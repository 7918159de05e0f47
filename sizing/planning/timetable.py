"""The minutes of a week in which a job runs, and the sum of many such jobs for each minute."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable
from datetime import datetime, timedelta
from itertools import accumulate
from operator import add, itemgetter

from sizing.planning.schedules import DAY_MINUTES, FOUR_YEARS, WEEK_MINUTES, starts_in_week
from sizing.planning.settings import PlannedJob

# A first minute, and the minute after the last.
Span = tuple[int, int]


def wrapped(spans: Iterable[Span], later: int, period: int) -> list[Span]:
    """What runs past the period's end goes on at its beginning."""
    found = []
    for start, end in spans:
        past = (start + later) // period * period - later
        start, end = start - past, end - past
        found += [(start, end)] if end <= period else [(start, period), (0, end - period)]
    return found


class Timetable:
    """`runs` are in order, and none ends before an earlier one."""

    def __init__(self, runs: list[Span], shift_minutes: int = 0) -> None:
        self.runs = runs
        is_as_given = not shift_minutes and all(end <= WEEK_MINUTES for _, end in runs[-1:])
        self.spans = runs if is_as_given else sorted(wrapped(runs, shift_minutes, WEEK_MINUTES))
        a_day, odd = divmod(len(runs), 7)
        self.is_daily = not odd and all(
            tomorrow == (start + DAY_MINUTES, end + DAY_MINUTES)
            for (start, end), tomorrow in zip(runs, runs[a_day:], strict=False)
        )

    def spans_until(self, minute: int) -> list[Span]:
        begun = self.spans[: bisect_left(self.spans, minute, key=itemgetter(0))]
        return [span if span[1] <= minute else (span[0], minute) for span in begun]

    def runs_during(self, start: int, end: int) -> int:
        begun = bisect_left(self.spans, end, key=itemgetter(0))
        return begun - bisect_right(self.spans, start, key=itemgetter(1))

    def runs_at(self, minute: int) -> int:
        return self.runs_during(minute, minute + 1)


ALWAYS = Timetable([(0, WEEK_MINUTES)])


class Timetables:
    """One week's. Jobs that are timed alike share a timetable, and so are summed as one."""

    def __init__(self, monday: datetime) -> None:
        self._monday = monday
        self._known: dict[object, Timetable] = {}

    def of(self, item: PlannedJob) -> Timetable:
        if not item.schedule or not item.duration_minutes:
            return ALWAYS
        own, starts = item.job.declared.schedule, self._starts(item.schedule, item.time_zone)
        may_overlap = own is None or own.concurrency_policy == "Allow"
        timing = starts, item.duration_minutes, may_overlap, item.shift_minutes
        if timing not in self._known:
            runs = _runs(starts, min(item.duration_minutes, WEEK_MINUTES), may_overlap)
            self._known[timing] = Timetable(runs, item.shift_minutes)
        return self._known[timing]

    def _starts(self, schedule: str, time_zone: str | None) -> tuple[int, ...]:
        """The quota must hold a monthly job too, so it is shown as in the next week that has it."""
        weeks = (self._monday + timedelta(days) for days in range(0, FOUR_YEARS.days, 7))
        return next(filter(None, (starts_in_week(schedule, time_zone, each) for each in weeks)), ())


def _runs(starts: tuple[int, ...], minutes: int, may_overlap: bool) -> list[Span]:
    if may_overlap:
        return [(start, start + minutes) for start in starts]
    following = [*starts[1:], *(start + WEEK_MINUTES for start in starts[:1])]
    return [
        (start, min(start + minutes, then)) for start, then in zip(starts, following, strict=True)
    ]


def by_minute(amounts: Iterable[tuple[Timetable, int]]) -> list[int]:
    """Most jobs do the same every day, and are summed for Monday alone."""
    totals: dict[Timetable, int] = defaultdict(int)
    for timetable, amount in amounts:
        totals[timetable] += amount
    monday = _summed([each for each in totals.items() if each[0].is_daily], DAY_MINUTES)
    others = _summed([each for each in totals.items() if not each[0].is_daily], WEEK_MINUTES)
    return list(map(add, monday * 7, others))


def _summed(amounts: list[tuple[Timetable, int]], minutes: int) -> list[int]:
    steps = [0] * (minutes + 1)
    for timetable, amount in amounts:
        for start, end in timetable.spans_until(minutes):
            steps[start] += amount
            steps[end] -= amount
    return list(accumulate(steps[:-1]))
