"""What each job of a plan charges to each key of a quota, and during which minutes."""

from collections.abc import Iterable

from msgspec.structs import replace

from sizing.core.build import build_workload
from sizing.core.fit.ledger import ledger_of
from sizing.core.fit.snapshot import Quota
from sizing.core.fit.target import Target
from sizing.core.quantity import Amounts
from sizing.core.requirements import total_of
from sizing.core.values import Value
from sizing.core.workload import PodSet, Workload
from sizing.planning.settings import PlannedJob
from sizing.planning.timetable import Timetable, by_minute
from sizing.planning.year import ALWAYS, Timing

# A quota's name, and one of its keys.
QuotaKey = tuple[str, str]


class Load(Value, frozen=True):
    """Charges are for all of the item's copies."""

    item: PlannedJob
    workload: Workload
    pods: list[PodSet]
    requests: Amounts
    need: dict[QuotaKey, int]
    # All that comes before the first executor, and one executor.
    lead: dict[QuotaKey, int]
    each: dict[QuotaKey, int]
    timing: Timing
    # The week of the year that is being looked at.
    week: int = 0

    @property
    def timetable(self) -> Timetable:
        return self.timing.weeks[self.week]

    @property
    def is_scheduled(self) -> bool:
        return self.timing is not ALWAYS


def load_of(
    item: PlannedJob,
    timing: Timing,
    quotas: tuple[Quota, ...],
    target: Target,
    at_maximum: bool,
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
    return Load(
        item=item,
        workload=workload,
        pods=pods,
        requests=total_of(each.pod.total * each.count for each in pods).requests,
        need={key: line.need(executors) * item.count for key, line in lines.items()},
        lead={key: line.lead * item.count for key, line in lines.items()},
        each={key: line.each for key, line in lines.items()},
        timing=timing,
    )


def demand_for(loads: Iterable[Load], key: QuotaKey) -> list[int]:
    return by_minute((load.timetable, load.need.get(key, 0)) for load in loads)
