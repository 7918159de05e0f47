"""The verdict on a job's bounds, and the sentence that sums it up."""

from collections.abc import Iterator

from sizing.core.fit.constraint import Bound
from sizing.core.fit.verdict import Judgement, least
from sizing.core.workload import Workload


def outcome(workload: Workload, bounds: list[Bound], is_whole: bool) -> Iterator[Judgement]:
    """Yield what the bounds show. Unless they are whole, only a sure shortfall counts."""
    first = "The driver" if workload.driver else "The job's first pod"
    yield from (("refused", f"{first} {each.refusal}.") for each in bounds if not each.can_start)
    yield from (("unknown", each.doubt) for each in bounds if each.doubt)
    count = workload.executor_count
    fewest = min((each.executors.min for each in bounds), default=count)
    most = min((each.executors.max for each in bounds), default=count)
    barring = [each for each in bounds if not each.executors.max]
    if not is_whole:
        if any(each.findings for each in barring):
            yield "partial", f"{barring[0].no_executor.capitalize()}."
        elif most < count:
            yield "partial", f"The nodes take at most {most} of {count} executors."
    elif fewest == count:
        yield _all_start(workload, least(each.executor_room for each in bounds))
    elif barring:
        start = "The driver starts, but" if workload.driver else "The job waits, as"
        yield "partial", f"{start} {barring[0].no_executor}."
    elif fewest == most:
        yield "partial", f"Only {most} of {count} executors {'starts' if most == 1 else 'start'}."
    else:
        span = f"From {fewest} to {most} of {count}"
        yield "partial", f"{span} executors start, depending on the driver's node."


def _all_start(workload: Workload, room: int | None) -> Judgement:
    if workload.executor is None:
        return "fits", "The job starts; it has no executors."
    if room == 0:
        return "partial", "The job starts with no executors, and can never get one."
    count = workload.executor_count
    summary = "The one executor starts" if count == 1 else f"All {count} executors start"
    if room is not None and workload.dynamic:
        ceiling = workload.executor.size.max_count or room
        return "fits", f"{summary}, and dynamic allocation can grow to {min(room, ceiling)}."
    return "fits", summary + ("." if room is None else f", with room for {room} in all.")
