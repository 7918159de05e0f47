"""A verdict, and the sentence that sums it up."""

from sizing.core.fit.nodes.placement import Placed
from sizing.core.fit.quota.admission import Admitted
from sizing.core.fit.verdict import Verdict
from sizing.core.workload import Workload


def outcome(workload: Workload, admitted: Admitted, placed: Placed | None) -> tuple[Verdict, str]:
    first = _first_pod(workload)
    if not admitted.can_start:
        return "refused", f"{first} is refused by the namespace."
    if placed and not placed.can_start:
        return "refused", f"{first} is admitted, but no node takes it."
    count = workload.executor_count
    fewest = most = admitted.admission.executors
    rooms = [admitted.admission.executor_room]
    if placed:
        span = placed.placement.executors
        fewest, most = min(fewest, span.min), min(most, span.max)
        rooms.append(placed.placement.executor_room)
    room = min((each for each in rooms if each is not None), default=None)
    if fewest < count:
        if most:
            return "partial", _some_start(fewest, most, count)
        start = "The driver starts, but" if workload.driver else "The job waits, as"
        if admitted.admission.executors:
            return "partial", f"{start} no node takes an executor."
        return "partial", f"{start} the namespace admits no executor."
    if workload.executor is None:
        return "fits", "The job starts; it has no executors."
    if room == 0:
        return "partial", "The job starts with no executors, and can never get one."
    summary = "The one executor starts" if count == 1 else f"All {count} executors start"
    if room is not None and workload.dynamic:
        ceiling = workload.executor.size.max_count or room
        return "fits", f"{summary}, and dynamic allocation can grow to {min(room, ceiling)}."
    return "fits", summary + ("." if room is None else f", with room for {room} in all.")


def outcome_on_nodes(workload: Workload, placed: Placed) -> tuple[Verdict, str]:
    """The best that can come of a job whose admission is not known. It is never `fits`."""
    most, count = placed.placement.executors.max, workload.executor_count
    if not placed.can_start:
        return "refused", f"{_first_pod(workload)} fits no node."
    if most == 0 and placed.findings:
        return "partial", "No node takes an executor."
    if most < count:
        return "partial", f"The nodes take at most {most} of {count} executors."
    return "unknown", ""


def _first_pod(workload: Workload) -> str:
    return "The driver" if workload.driver else "The job's first pod"


def _some_start(fewest: int, most: int, count: int) -> str:
    if fewest == most:
        return f"Only {most} of {count} executors {'starts' if most == 1 else 'start'}."
    return f"From {fewest} to {most} of {count} executors start, depending on the driver's node."
