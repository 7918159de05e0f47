"""A plan's demand on each key of its quotas, minute by minute."""

from collections.abc import Iterator
from itertools import compress, groupby
from operator import ne

from msgspec.structs import replace

from sizing.core.fit.snapshot import Quota
from sizing.core.quantity import describe_amount, format_briefly
from sizing.planning.loads import Load, QuotaKey, demand_for
from sizing.planning.outcome import KeyDemand, Overflow, Shift, Stagger
from sizing.planning.schedules import WEEK_MINUTES, shifted_schedule
from sizing.planning.stagger import later_starts
from sizing.planning.timetable import Timetable, by_minute

MAX_OVERFLOWS = 50


class Week:
    """A quota with no name stands in where there is none, and sets no limits."""

    def __init__(self, loads: list[Load], quotas: tuple[Quota, ...]) -> None:
        self.loads = loads
        self._quotas = quotas
        every = {(quota.name, key): n for quota in quotas for key, n in quota.hard.items()}
        charged = [key for key in every if any(load.need.get(key) for load in loads)]
        self.demand = {key: demand_for(loads, key) for key in charged}
        self.peaks = {key: max(minutes) for key, minutes in self.demand.items()}
        self.hard = {key: every[key] for key in charged if key[0]}
        # The tightest first; with no quota, memory, which is what usually runs out.
        self.keys = sorted(charged, key=lambda key: (-self._share(key), "memory" not in key[1]))
        self.exceeded = [
            key for key in self.keys if self.peaks[key] > self.hard.get(key, self.peaks[key])
        ]

    def _share(self, key: QuotaKey) -> float:
        return self.peaks[key] / max(self.hard[key], 1) if key in self.hard else 0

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

    def overflows(self) -> list[Overflow]:
        over = {
            at
            for key in self.exceeded
            for at, n in enumerate(self.demand[key])
            if n > self.hard[key]
        }
        found: list[Overflow] = []
        for is_over, group in groupby(range(WEEK_MINUTES), over.__contains__):
            if is_over and len(found) < MAX_OVERFLOWS:
                minutes = list(group)
                start, end = minutes[0], minutes[-1] + 1
                running = [each for each in self.loads if each.timetable.runs_during(start, end)]
                found.append(self._overflow(start, end, running))
        return found

    def _overflow(self, start: int, end: int, running: list[Load]) -> Overflow:
        peaks = {key: max(self.demand[key][start:end]) for key in self.exceeded}
        key = max(peaks, key=lambda key: peaks[key] / max(self.hard[key], 1))
        jobs = [load.item.key for load in running if load.need.get(key)]
        peak, hard = format_briefly(key[1], peaks[key]), format_briefly(key[1], self.hard[key])
        return Overflow(start, end, key[1], peak, hard, jobs)

    def deadlock(self) -> str | None:
        """Drivers are admitted first, and each then holds its room while it waits for executors."""
        for key in self.exceeded:
            waiting = [load for load in self.loads if load.each.get(key) and load.lead.get(key)]
            leads = by_minute((load.timetable, load.lead[key]) for load in waiting)
            minute = leads.index(max(leads))
            present = [load for load in waiting if load.timetable.runs_at(minute)]
            if present and leads[minute] + min(load.each[key] for load in present) > self.hard[key]:
                drivers = sum(e.item.count * e.timetable.runs_at(minute) for e in present)
                subject = "One driver asks" if drivers == 1 else f"{drivers} drivers at once ask"
                return (
                    f"{subject} for {describe_amount(key[1], leads[minute])} "
                    f"of the {describe_amount(key[1], self.hard[key])} of {key[1]}, which leaves "
                    "no room for an executor."
                )
        return None

    def stagger(self) -> Stagger | None:
        if not self.keys:
            return None
        ceilings = {key: max(self.hard.get(key, self.peaks[key]), 1) for key in self.keys[:3]}
        if not (later := later_starts(self.loads, ceilings, bool(self.exceeded))):
            return None
        loads = [_shifted(each, later.get(each.item.profile, 0)) for each in self.loads]
        after, key = Week(loads, self._quotas), self.keys[0]
        if after.peaks[key] >= self.peaks[key] or len(after.exceeded) > len(self.exceeded):
            return None
        shifts = [
            Shift(
                item.profile,
                item.key,
                item.shift_minutes,
                shifted_schedule(item.schedule or "", item.shift_minutes),
            )
            for item in (each.item for each in loads)
            if item.profile in later
        ]
        return Stagger(shifts, key[1], format_briefly(key[1], after.peaks[key]), not after.exceeded)


def _shifted(load: Load, later_minutes: int) -> Load:
    if not later_minutes:
        return load
    item = replace(load.item, shift_minutes=load.item.shift_minutes + later_minutes)
    return replace(load, item=item, timetable=Timetable(load.timetable.runs, item.shift_minutes))
