"""A job's account with its namespace's quotas: one line for each key of each that applies."""

from sizing.base.values import Value
from sizing.core.kube.charges import applies, claims_charge, objects_charge, pod_charge, traits_of
from sizing.core.kube.quantity import Amounts, describe_amount
from sizing.core.kube.requirements import Requirements, add_amounts, scale_amounts
from sizing.core.snapshot import Quota, RunningPods
from sizing.core.workload import PodSet, Workload

EXECUTOR = "executor"


class Line(Value, frozen=True):
    """`lead` is all that comes before the first executor: the driver, other pods and objects."""

    quota: Quota
    key: str
    hard: int
    used: int
    lead: int
    each: int

    @property
    def free(self) -> int:
        return max(self.hard - self.used, 0)

    def need(self, executors: int) -> int:
        return self.lead + self.each * executors

    def executor_room(self, drivers: int = 1) -> int | None:
        return max(self.free - self.lead * drivers, 0) // self.each if self.each else None

    def describe(self, amount: int) -> str:
        return describe_amount(self.key, amount)


def ledger_of(
    workload: Workload,
    quotas: tuple[Quota, ...],
    default_class: str | None,
    own_pods: list[RunningPods] | None,
) -> list[Line]:
    """`own_pods` are taken out of each quota's use; None takes out all use."""
    lines = []
    for quota in quotas:
        lead: Amounts = {} if quota.is_scoped else objects_charge(workload.objects)
        each: Amounts = {}
        for pods in workload.pod_sets:
            if pods.name == EXECUTOR:
                each = _charge(pods, quota, default_class)
            else:
                lead = add_amounts(lead, _charge(pods, quota, default_class))
        if lead or each:
            own = _own_use(workload, quota, own_pods or [])
            for key, hard in quota.hard.items():
                used = 0 if own_pods is None else max(quota.used.get(key, 0) - own.get(key, 0), 0)
                lines.append(Line(quota, key, hard, used, lead.get(key, 0), each.get(key, 0)))
    return lines


def _charge(pods: PodSet, quota: Quota, default_class: str | None) -> dict[str, int]:
    if not applies(quota, traits_of(pods.spec, pods.pod, default_class)):
        return {}
    # A scoped quota sees pods alone.
    return pod_charge(pods.pod.total) | ({} if quota.is_scoped else claims_charge(pods.claims))


def _own_use(workload: Workload, quota: Quota, own_pods: list[RunningPods]) -> Amounts:
    use: Amounts = objects_charge(workload.objects) if own_pods and not quota.is_scoped else {}
    claims = {pods.name: pods.claims for pods in workload.pod_sets if not quota.is_scoped}
    for pods in own_pods:
        if applies(quota, pods.traits):
            charge = pod_charge(Requirements(pods.requests, pods.limits))
            charge |= claims_charge(claims.get(pods.role or "", ()))
            use = add_amounts(use, scale_amounts(charge, pods.count))
    return use


def executor_room(lines: list[Line], drivers: int = 1) -> int | None:
    rooms = (line.executor_room(drivers) for line in lines)
    return min((room for room in rooms if room is not None), default=None)


def whole_copies(lines: list[Line], executors: int) -> int | None:
    return min(
        (line.free // line.need(executors) for line in lines if line.need(executors)), default=None
    )


def deadlock_at(lines: list[Line]) -> int | None:
    """The fewest drivers that are all admitted, and leave no room for the executor that did fit."""
    shared = [line for line in lines if line.lead and line.each]
    if not shared or executor_room(lines, drivers=0) == 0:
        return None
    drivers = min((line.free - line.each) // line.lead + 1 for line in shared)
    return drivers if all(line.lead * drivers <= line.free for line in lines) else None
