"""What the API server admits, in its own order: class, validity, LimitRanges, then quotas."""

from collections.abc import Iterator

from sizing.base.values import Value, quoted
from sizing.core.findings import Code, Finding, finding
from sizing.core.fit.quota.ledger import EXECUTOR, QuotaCharge, executor_room
from sizing.core.fit.quota.limit_ranges import violations
from sizing.core.fit.verdict import Admission
from sizing.core.job import ROLES
from sizing.core.kube.charges import applies, traits_of
from sizing.core.kube.pod_validation import describe, pod_faults, set_cpu_limit
from sizing.core.kube.quantity import CPU, MEMORY
from sizing.core.snapshot import Namespace, Snapshot
from sizing.core.spark import keys
from sizing.core.workload import PodSet, Workload


class Admitted(Value, frozen=True):
    admission: Admission
    # Whether everything before the executors is admitted, which in client mode is no driver.
    can_start: bool
    binding: list[QuotaCharge]
    findings: list[Finding]


def admit(
    workload: Workload, snapshot: Snapshot, namespace: Namespace, charges: list[QuotaCharge]
) -> Admitted:
    findings: list[Finding] = []
    barred = set()
    for pods in workload.pod_sets:
        refusals = list(_refusals(pods, snapshot, namespace))
        findings += refusals
        if refusals or any(pod_faults(pods)):
            barred.add(pods.name)
    count = workload.executor_count
    can_start = barred <= {EXECUTOR} and all(charge.fixed <= charge.free for charge in charges)
    room = executor_room(charges) if can_start and not barred else 0
    admitted = count if room is None else min(count, room)
    exceeded = [charge for charge in charges if charge.need(count) > charge.free]
    exceeded.sort(key=lambda charge: (charge.fixed <= charge.free, charge.executor_room() or 0))
    findings += [_exceeded(workload, charge, admitted) for charge in exceeded]
    tightest = executor_room(charges)
    binding = exceeded or [
        each for each in charges if each.per_executor and each.executor_room() == tightest
    ]
    admission = Admission(can_start if workload.driver else None, admitted, room)
    return Admitted(admission, can_start, binding, findings)


def _refusals(pods: PodSet, snapshot: Snapshot, namespace: Namespace) -> Iterator[Finding]:
    wanted = pods.spec.priority_class_name
    if wanted and snapshot.priority_classes and wanted not in snapshot.priority_classes:
        yield finding(
            Code.UNKNOWN_PRIORITY_CLASS,
            f"The {pods.name} asks for the PriorityClass {quoted(wanted)}, which does not exist.",
            f"Use one of {', '.join(snapshot.priority_classes[:10])}.",
            f"{pods.name}.template",
        )
    yield from violations(pods, namespace.limits)
    traits = traits_of(pods.spec, pods.pod, snapshot.default_priority_class)
    required = {
        key: quota.name
        for quota in namespace.quotas
        if applies(quota, traits)
        for key in quota.hard
        if key.rpartition(".")[2] in (CPU, MEMORY) and "/" not in key
    }
    if not (pods.pod.pod_level.requests or pods.pod.pod_level.limits):
        for key, quota_name in required.items():
            yield from _unspecified(pods, key, quota_name)


def _unspecified(pods: PodSet, key: str, quota_name: str) -> Iterator[Finding]:
    side, resource = "limit" if key.startswith("limits.") else "request", key.rpartition(".")[2]
    for container in pods.pod.containers:
        resources = container.resources
        if resource in (resources.limits if side == "limit" else resources.requests):
            continue
        changes, setting = {}, f"{pods.name}.template"
        fix = f"Give that container a {resource} {side}."
        if container.kind == "main" and pods.name in ROLES:
            changes = set_cpu_limit(pods, container, resources.requests[CPU])
            setting = keys.KEYS[pods.name].cpu_limit
            fix = f"Set {setting} to {changes['conf'][setting]}."
        yield finding(
            Code.QUOTA_REQUIRES_RESOURCE,
            f"{describe(pods, container)} has no {resource} {side}, which quota "
            f"{quoted(quota_name)} demands by its key {key}, so the pod is never admitted.",
            fix,
            setting,
            changes,
        )


def _exceeded(workload: Workload, charge: QuotaCharge, admitted: int) -> Finding:
    count, show = workload.executor_count, charge.describe
    need, room = charge.need(count), charge.executor_room() or 0
    if charge.fixed > charge.free:
        outcome = "Not even the driver starts." if workload.driver else "The job cannot start."
    else:
        admits = f"{room} of {count} executors" if room else "no executor"
        outcome = f"That key admits {admits}. {on_refusal(workload)}"
    fitting = "1 executor fits" if admitted == 1 else f"{admitted} executors fit"
    if need > charge.hard:
        timing, fix = "never fits", f"Ask for a {charge.key} of {show(charge.used + need)}"
    else:
        timing, fix = "does not fit just now", f"Wait until {show(need - charge.free)} more is free"
    free = f"{show(charge.free)} of {show(charge.hard)} is free, so {show(need - charge.free)} is missing"
    other_fix = "make the job smaller" + (f": {fitting}" if admitted else "")
    if not charge.hard:
        free, other_fix = "the quota allows none", "use another namespace"
    return finding(
        Code.QUOTA_EXCEEDED,
        f"The job {timing} quota {quoted(charge.quota.name)}: it needs {show(need)} of {charge.key}, "
        f"and {free}. {outcome}",
        f"{fix}, or {other_fix}.",
        keys.INSTANCES if charge.fixed <= charge.free else keys.DRIVER.heap,
    )


def on_refusal(workload: Workload) -> str:
    name = workload.rules.name
    if workload.rules.fails_on_refused_executors:
        return f"Spark {name} counts each refusal as an executor failure, and then fails the job."
    return f"Spark {name} keeps asking, and runs with the executors that it has."
