"""Later starts that lower a plan's peak."""

import math

from sizing.planning.loads import Load, QuotaKey, demand_for
from sizing.planning.schedules import WEEK_MINUTES
from sizing.planning.timetable import Span

STEP_MINUTES = 15
LONGEST_SHIFT_MINUTES = 6 * 60

# A job that runs more often than every six hours has nowhere to go.
_MOST_RUNS_A_WEEK = 28


def later_starts(
    loads: list[Load], ceilings: dict[QuotaKey, int], is_enough_to_fit: bool
) -> dict[int, int]:
    """Minutes by profile. The largest jobs keep their times, and each other takes the first gap.

    With `is_enough_to_fit` a gap is wherever the job stays under the ceilings; without, or where
    there is no such gap, it is wherever the job meets the least demand.
    """

    def weight(load: Load) -> float:
        return max(load.need.get(key, 0) / ceiling for key, ceiling in ceilings.items())

    if not (movable := [each for each in loads if _is_movable(each)]):
        return {}
    timetables = {each.timetable for each in loads}
    tick_minutes = math.gcd(STEP_MINUTES, *(at for each in timetables for at, _ in each.spans))
    board = _Board([each for each in loads if not _is_movable(each)], ceilings, tick_minutes)
    shifts, bar = {}, 1.0 if is_enough_to_fit else 0.0
    for load in sorted(movable, key=weight, reverse=True):
        peak, shift = board.place(load, bar)
        bar, shifts[load.item.profile] = max(bar, peak), shift
    return {profile: shift for profile, shift in shifts.items() if shift}


def _is_movable(load: Load) -> bool:
    # One more may have come in from the week before.
    return load.is_scheduled and 0 < len(load.timetable.spans) <= _MOST_RUNS_A_WEEK + 1


def _wrapped(spans: list[Span], later: int, period: int) -> list[Span]:
    """What is moved past the week's end stands for what would come in from the week before."""
    found = []
    for start, end in spans:
        past = (start + later) // period * period - later
        start, end = start - past, end - past
        found += [(start, end)] if end <= period else [(start, period), (0, end - period)]
    return found


class _Board:
    """The demand so far. It rises only when a run starts, so it is kept only for such minutes."""

    def __init__(self, fixed: list[Load], ceilings: dict[QuotaKey, int], tick_minutes: int) -> None:
        self._ceilings, self._tick_minutes = ceilings, tick_minutes
        self._demand = {key: demand_for(fixed, key)[::tick_minutes] for key in ceilings}

    def place(self, load: Load, bar: float) -> tuple[float, int]:
        """Takes the first shift that peaks within `bar`, or else the lowest; returns both."""
        size = self._tick_minutes
        runs = [(start // size, -(-end // size)) for start, end in load.timetable.spans]
        best, best_shift, best_spans = math.inf, 0, runs
        for shift in range(0, LONGEST_SHIFT_MINUTES + 1, STEP_MINUTES):
            spans = _wrapped(runs, shift // size, WEEK_MINUTES // size)
            if (peak := self._peak(load, spans, best)) < best:
                best, best_shift, best_spans = peak, shift, spans
            if best <= bar:
                break
        for key, ticks in self._demand.items():
            need = load.need.get(key, 0)
            for start, end in best_spans:
                ticks[start:end] = [amount + need for amount in ticks[start:end]]
        return best, best_shift

    def _peak(self, load: Load, spans: list[Span], too_high: float) -> float:
        """How full the fullest key would get; most shifts are ruled out by their first run."""
        peak = 0.0
        for key, ticks in self._demand.items():
            need, ceiling = load.need.get(key, 0), self._ceilings[key]
            for start, end in spans:
                if (share := (max(ticks[start:end]) + need) / ceiling) > peak:
                    peak = share
                    if peak >= too_high:
                        return peak
        return peak
