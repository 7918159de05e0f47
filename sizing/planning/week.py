"""A plan's demand on each key of its quotas, minute by minute through its busiest week."""

from collections.abc import Iterator
from functools import cached_property
from itertools import compress, groupby
from operator import ne

from msgspec.structs import replace

from sizing.core.fit.snapshot import Quota
from sizing.core.quantity import format_briefly
from sizing.planning.deadlock import deadlock_on
from sizing.planning.loads import Load, QuotaKey, demand_for
from sizing.planning.outcome import KeyDemand, Overflow, Shift, Stagger
from sizing.planning.schedules import DAY_MINUTES, WEEK_MINUTES, shifted_schedule
from sizing.planning.stagger import later_starts
from sizing.planning.timetable import Span
from sizing.planning.year import Year, peak_of_each_week

DESCRIBED_TIMES_OF_DAY = 4


class Week:
    """A quota with no name stands in where there is none, and sets no limits."""

    def __init__(self, loads: list[Load], quotas: tuple[Quota, ...], year: Year) -> None:
        self.loads, self._quotas, self._year = loads, quotas, year
        every = {(quota.name, key): n for quota in quotas for key, n in quota.hard.items()}
        charged = [key for key in every if any(load.need.get(key) for load in loads)]
        self.hard = {key: every[key] for key in charged if key[0]}
        # None where every week is the same.
        self.monday = None
        weeks: dict[QuotaKey, list[int]] = {}
        if charged and not all(load.timing.is_steady for load in loads):
            weeks = {
                key: peak_of_each_week([(e.timing, e.need.get(key, 0)) for e in loads])
                for key in charged
            }
            peaks = weeks[self._tightest_first({k: max(n) for k, n in weeks.items()})[0]]
            number = peaks.index(max(peaks))
            self.monday, self.loads = year.mondays[number], [replace(e, week=number) for e in loads]
        self.demand = {key: demand_for(self.loads, key) for key in charged}
        self.peaks = {key: max(minutes) for key, minutes in self.demand.items()}
        self.year_peaks = {key: max(peaks) for key, peaks in weeks.items()} or self.peaks
        self.keys = self._tightest_first(self.peaks)
        self.exceeded = [k for k in self.keys if k in self.hard and self.peaks[k] > self.hard[k]]

    def _tightest_first(self, peaks: dict[QuotaKey, int]) -> list[QuotaKey]:
        """With no quota, memory, which is what usually runs out."""
        shares = {key: peaks[key] / max(hard, 1) for key, hard in self.hard.items()}
        return sorted(peaks, key=lambda key: (-shares.get(key, 0), "memory" not in key[1]))

    def rows(self) -> Iterator[KeyDemand]:
        for key in self.keys:
            name, minutes = key[1], self.demand[key]
            peak, hard = self.peaks[key], self.hard.get(key)
            changes = compress(range(WEEK_MINUTES), map(ne, minutes, [-1, *minutes]))
            texts = {amount: format_briefly(name, amount) for amount in set(minutes)}
            yield KeyDemand(
                quota=key[0] or None,
                key=name,
                hard=None if hard is None else format_briefly(name, hard),
                peak=format_briefly(name, peak),
                peak_minute=minutes.index(peak),
                missing=format_briefly(name, peak - hard)
                if hard is not None and peak > hard
                else None,
                binds=hard is not None and key == self.keys[0],
                steps=[(at, texts[minutes[at]]) for at in changes],
            )

    @cached_property
    def overflow_spans(self) -> list[Span]:
        over: set[int] = set()
        for key in self.exceeded:
            hard = self.hard[key]
            over.update(at for at, amount in enumerate(self.demand[key]) if amount > hard)
        groups = groupby(range(WEEK_MINUTES), over.__contains__)
        stretches = (list(minutes) for is_over, minutes in groups if is_over)
        return [(minutes[0], minutes[-1] + 1) for minutes in stretches]

    def overflows(self) -> list[Overflow]:
        """Those at the worst few times of day, each on every day that has it."""
        worst_first = sorted(self.overflow_spans, key=lambda span: -self._worst_in(*span)[0])
        times = dict.fromkeys(start % DAY_MINUTES for start, _ in worst_first)
        described = list(times)[:DESCRIBED_TIMES_OF_DAY]
        return [self._overflow(*s) for s in self.overflow_spans if s[0] % DAY_MINUTES in described]

    def _worst_in(self, start: int, end: int) -> tuple[float, QuotaKey, int]:
        """The fullest key, after its share of the quota and before its peak."""
        peaks = ((key, max(self.demand[key][start:end])) for key in self.exceeded)
        return max((peak / max(self.hard[key], 1), key, peak) for key, peak in peaks)

    def _overflow(self, start: int, end: int) -> Overflow:
        _, key, peak = self._worst_in(start, end)
        running = (e for e in self.loads if e.need.get(key) and e.timetable.runs_during(start, end))
        return Overflow(
            start_minute=start,
            end_minute=end,
            quota=key[0],
            key=key[1],
            peak=format_briefly(key[1], peak),
            hard=format_briefly(key[1], self.hard[key]),
            jobs=[load.item.key for load in running],
        )

    def deadlock(self) -> str | None:
        risks = (deadlock_on(k, self.hard[k], self.loads, self.demand[k]) for k in self.exceeded)
        return next(filter(None, risks), None)

    def stagger(self) -> Stagger | None:
        if not self.keys:
            return None
        ceilings = {key: max(self.hard.get(key, self.peaks[key]), 1) for key in self.keys[:3]}
        if not (later := later_starts(self.loads, ceilings, bool(self.exceeded))):
            return None
        loads = [self._shifted(each, later.get(each.item.profile, 0)) for each in self.loads]
        after, key = Week(loads, self._quotas, self._year), self.keys[0]
        if after.year_peaks[key] >= self.peaks[key] or len(after.exceeded) > len(self.exceeded):
            return None
        shifts = [
            Shift(
                profile=item.profile,
                key=item.key,
                later_minutes=later[item.profile],
                shift_minutes=item.shift_minutes,
                schedule=shifted_schedule(item.schedule or "", item.shift_minutes),
            )
            for item in (each.item for each in loads)
            if item.profile in later
        ]
        peak = format_briefly(key[1], after.year_peaks[key])
        return Stagger(shifts, key[1], peak, not after.exceeded)

    def _shifted(self, load: Load, later_minutes: int) -> Load:
        if not later_minutes:
            return load
        item = replace(load.item, shift_minutes=load.item.shift_minutes + later_minutes)
        return replace(load, item=item, timing=self._year.timing_of(item))
