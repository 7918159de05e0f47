"""Drivers are admitted first, and each then holds its room while it waits for executors."""

from sizing.core.quantity import describe_amount
from sizing.planning.loads import Load, QuotaKey
from sizing.planning.timetable import by_minute


def deadlock_on(key: QuotaKey, hard: int, loads: list[Load], demand: list[int]) -> str | None:
    waiting = [load for load in loads if 0 < load.each.get(key, 0) <= hard and load.lead[key]]
    if not waiting:
        return None
    waiting.sort(key=lambda load: load.each[key])
    leads = by_minute((load.timetable, load.lead[key]) for load in waiting)
    safe = hard - waiting[-1].each[key]
    # Minutes with the same two sums are taken to have the same jobs.
    suspects = {(held, demand[at]): at for at, held in enumerate(leads) if held > safe}
    for (held, _), minute in sorted(suspects.items(), reverse=True):
        present = [(e, runs) for e in waiting if (runs := e.timetable.runs_at(minute))]
        if _some_wait_for_good(key, hard - held, present):
            drivers = sum(load.item.count * runs for load, runs in present)
            subject = "One driver asks" if drivers == 1 else f"{drivers} drivers at once ask"
            share = f"{describe_amount(key[1], held)} of the {describe_amount(key[1], hard)}"
            return f"{subject} for {share} of {key[1]}, which leaves no room for an executor."
    return None


def _some_wait_for_good(key: QuotaKey, free: int, smallest_first: list[tuple[Load, int]]) -> bool:
    """A job that gets one executor ends in time, and gives its driver's room to the others."""
    for load, runs in smallest_first:
        if load.each[key] > free:
            return True
        free += load.lead[key] * runs if load.is_scheduled else 0
    return False
