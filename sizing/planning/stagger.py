"""Later starts that lower a plan's peak."""

import math
from collections.abc import Iterator

from sizing.planning.loads import Load, QuotaKey, demand_for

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

    movable = [
        each for each in loads if each.is_scheduled and 0 < len(each.runs) <= _MOST_RUNS_A_WEEK
    ]
    moving = {each.item.profile for each in movable}
    fixed = [each for each in loads if each.item.profile not in moving]
    demand = {key: demand_for(fixed, key) for key in ceilings}
    shifts, bar = {}, 1.0 if is_enough_to_fit else 0.0
    for load in sorted(movable, key=weight, reverse=True):
        peak, shift = _best_shift(load, demand, ceilings, bar)
        bar, shifts[load.item.profile] = max(bar, peak), shift
        for key, minutes in demand.items():
            need = load.need.get(key, 0)
            for start, end in load.spans(shift):
                minutes[start:end] = [amount + need for amount in minutes[start:end]]
    return {profile: shift for profile, shift in shifts.items() if shift}


def _best_shift(
    load: Load, demand: dict[QuotaKey, list[int]], ceilings: dict[QuotaKey, int], bar: float
) -> tuple[float, int]:
    best = math.inf, 0
    for shift in range(0, LONGEST_SHIFT_MINUTES + 1, STEP_MINUTES):
        peak = 0.0
        for share in _shares(load, shift, demand, ceilings):
            if (peak := max(peak, share)) >= best[0]:
                break
        if peak <= bar:
            return peak, shift
        best = min(best, (peak, shift))
    return best


def _shares(
    load: Load, shift: int, demand: dict[QuotaKey, list[int]], ceilings: dict[QuotaKey, int]
) -> Iterator[float]:
    """How full each key would get in each run; lazily, as most shifts are ruled out by one."""
    for start, end in load.spans(shift):
        for key, minutes in demand.items() if end > start else ():
            yield (max(minutes[start:end]) + load.need.get(key, 0)) / ceilings[key]
