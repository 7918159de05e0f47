"""What each job of a plan charges to each key of a quota, and during which minutes."""

from collections.abc import Iterable, Iterator
from datetime import datetime, timedelta
from itertools import accumulate

from msgspec.structs import replace

from sizing.core.build import build_workload
from sizing.core.fit.ledger import ledger_of
from sizing.core.fit.snapshot import Quota
from sizing.core.fit.target import Target
from sizing.core.quantity import Amounts
from sizing.core.requirements import total_of
from sizing.core.values import Value
from sizing.core.workload import PodSet, Workload
from sizing.planning.schedules import WEEK_MINUTES, starts_in_week
from sizing.planning.settings import PlannedJob

# A quota's name, and one of its keys.
QuotaKey = tuple[str, str]
Span = tuple[int, int]


class Load(Value, frozen=True):
    """Charges are for all of the item's copies. `runs` are starts and lengths, before any shift."""

    item: PlannedJob
    workload: Workload
    pods: list[PodSet]
    need: dict[QuotaKey, int]
    # All that comes before the first executor, and one executor.
    lead: dict[QuotaKey, int]
    each: dict[QuotaKey, int]
    runs: list[tuple[int, int]]
    is_scheduled: bool
    shift_minutes: int

    @property
    def requests(self) -> Amounts:
        return total_of(each.pod.total * each.count for each in self.pods).requests

    @property
    def minutes_a_week(self) -> int:
        return sum(length for _, length in self.runs)

    def spans(self, later_minutes: int = 0) -> Iterator[Span]:
        for start, length in self.runs:
            start = (start + self.shift_minutes + later_minutes) % WEEK_MINUTES
            yield start, min(start + length, WEEK_MINUTES)
            if start + length > WEEK_MINUTES:
                yield 0, start + length - WEEK_MINUTES

    def copies_at(self, minute: int) -> int:
        return sum(start <= minute < end for start, end in self.spans())


def load_of(
    item: PlannedJob, quotas: tuple[Quota, ...], target: Target, monday: datetime, at_maximum: bool
) -> Load:
    """Raises Refusal for a job with no pods."""
    workload = build_workload(item.job, target.defaults_for(item.job))
    executors = workload.executor_count
    if at_maximum and workload.executor:
        executors = workload.executor.size.max_count or executors
    default_class = target.snapshot.default_priority_class if target.snapshot else None
    lines = {(e.quota.name, e.key): e for e in ledger_of(workload, quotas, default_class, None)}
    pods = [
        replace(each, count=item.count * (executors if each.name == "executor" else each.count))
        for each in workload.pod_sets
    ]
    runs = _runs(item, monday)
    return Load(
        item=item,
        workload=workload,
        pods=pods,
        need={key: line.need(executors) * item.count for key, line in lines.items()},
        lead={key: line.lead * item.count for key, line in lines.items()},
        each={key: line.each for key, line in lines.items()},
        runs=[(0, WEEK_MINUTES)] if runs is None else runs,
        is_scheduled=runs is not None,
        shift_minutes=item.shift_minutes if runs else 0,
    )


def _runs(item: PlannedJob, monday: datetime) -> list[tuple[int, int]] | None:
    if not item.schedule or not item.duration_minutes:
        return None
    # The quota must hold a monthly job too, so it is shown as in the next week that has it.
    weeks = (monday + timedelta(weeks=number) for number in range(53))
    starts = next(
        filter(None, (starts_in_week(item.schedule, item.time_zone, w) for w in weeks)), ()
    )
    length, own = min(item.duration_minutes, WEEK_MINUTES), item.job.declared.schedule
    if own is None or own.concurrency_policy == "Allow":
        return [(start, length) for start in starts]
    # Under Forbid and Replace, runs of one job never overlap.
    following = [*starts[1:], *(start + WEEK_MINUTES for start in starts[:1])]
    return [
        (start, min(length, then - start)) for start, then in zip(starts, following, strict=True)
    ]


def by_minute(amounts: Iterable[tuple[Load, int]]) -> list[int]:
    steps = [0] * (WEEK_MINUTES + 1)
    for load, amount in amounts:
        for start, end in load.spans() if amount else ():
            steps[start] += amount
            steps[end] -= amount
    return list(accumulate(steps[:-1]))


def demand_for(loads: Iterable[Load], key: QuotaKey) -> list[int]:
    return by_minute((load, load.need.get(key, 0)) for load in loads)
