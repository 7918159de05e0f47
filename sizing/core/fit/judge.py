"""The verdict: admission and placement together."""

from collections.abc import Iterator

from msgspec.structs import replace

from sizing.base.values import quoted
from sizing.core.findings import Code, Finding, finding, set_key
from sizing.core.fit.caveats import caveats
from sizing.core.fit.nodes.placement import Placed, place, room_on
from sizing.core.fit.outcome import outcome, outcome_on_nodes
from sizing.core.fit.quota.admission import Admitted, admit, on_refusal
from sizing.core.fit.quota.extra_charges import Surcharges
from sizing.core.fit.quota.ledger import QuotaCharge, deadlock_at, ledger_of, whole_copies
from sizing.core.fit.target import Target
from sizing.core.fit.verdict import Copies, Fit, QuotaRow, SnapshotStamp
from sizing.core.kube.quantity import format_quantity
from sizing.core.spark import keys
from sizing.core.workload import Workload

_REFRESH = "Refresh the cluster, and look at its state if that fails."


def judge(workload: Workload, target: Target) -> tuple[Fit, list[Finding]]:
    snapshot = target.snapshot
    name, namespace = target.namespace_for(workload.job)
    stamp = SnapshotStamp(snapshot.taken_at, target.cluster) if snapshot else None
    if snapshot is None or namespace is None:
        missing = _no_snapshot(target, name)
        unknown = Fit("unknown", missing.message, target.basis, name, stamp)
        fit, findings = _by_nodes_alone(workload, target, unknown)
        return fit, [*findings, missing]

    own_pods = target.own_pods(workload.job, namespace)
    left_out = own_pods if target.basis == "now" else None
    charges = ledger_of(workload, namespace.quotas, snapshot.default_priority_class, left_out)
    admitted, surcharges = admit(workload, snapshot, namespace, charges), Surcharges(workload)
    placed = None
    if snapshot.nodes:
        placed = place(workload, snapshot.nodes, room_on(snapshot.nodes, target.basis, own_pods))
    verdict, summary = outcome(workload, admitted, placed)
    copies = _copies(workload, charges, admitted, placed)
    fit = Fit(
        verdict=verdict,
        summary=summary,
        basis=target.basis,
        namespace=name,
        snapshot=stamp,
        quotas=tuple(_row(workload, charge, admitted, surcharges) for charge in charges),
        admission=admitted.admission,
        placement=placed.placement if placed else None,
        copies=copies,
    )
    findings = [*admitted.findings, *(placed.findings if placed else ())]
    findings += surcharges.findings(charges)
    findings += _on_growth(workload, admitted)
    findings += _on_deadlock(workload, copies, target)
    return fit, [*findings, *_on_staleness(target), *caveats(workload, snapshot, namespace)]


def _by_nodes_alone(workload: Workload, target: Target, unknown: Fit) -> tuple[Fit, list[Finding]]:
    """Judge a job whose namespace is not known: no quota or default would make the nodes take it.

    Nothing of any namespace is read, so the answer is the same for one that a team may not see.
    """
    snapshot = target.snapshot
    if snapshot is None or snapshot.nodes is None:
        return unknown, []
    placed = place(workload, snapshot.nodes, room_on(snapshot.nodes, target.basis, []))
    never_fits = any(each.code == Code.NO_NODE_FITS for each in placed.findings)
    # The pods that fill the nodes may be the job's own, which only its namespace would tell.
    if target.exclude_running and not never_fits:
        return unknown, []
    verdict, summary = outcome_on_nodes(workload, placed)
    fit = replace(
        unknown,
        verdict=verdict,
        summary=f"{summary} {unknown.summary}".lstrip(),
        placement=placed.placement,
    )
    return fit, [*placed.findings, *_on_staleness(target)]


def _on_staleness(target: Target) -> Iterator[Finding]:
    if target.caveat:
        yield finding(Code.STALE_SNAPSHOT, target.caveat, _REFRESH)


def _no_snapshot(target: Target, namespace: str | None) -> Finding:
    if target.snapshot is None:
        message = target.caveat or "The cluster has no snapshot yet."
        fix = _REFRESH
    elif namespace is None:
        message = "The job names no namespace, and the snapshot has several."
        fix = "Give the job a namespace."
    else:
        message = f"The snapshot does not cover the namespace {quoted(namespace)}."
        fix = "Check its spelling, or take a snapshot that lists the namespace or its quota."
    return finding(Code.NO_SNAPSHOT, message, fix, "namespace")


def _copies(
    workload: Workload, charges: list[QuotaCharge], admitted: Admitted, placed: Placed | None
) -> Copies:
    count = workload.executor_count
    if not admitted.can_start or admitted.admission.executors < count:
        at_once: int | None = 0
    else:
        bounds = (whole_copies(charges, count), placed.copies if placed else None)
        at_once = min((bound for bound in bounds if bound is not None), default=None)
    return Copies(at_once, deadlock_at(charges))


def _row(
    workload: Workload, charge: QuotaCharge, admitted: Admitted, surcharges: Surcharges
) -> QuotaRow:
    def optional(amount: int | None) -> str | None:
        return format_quantity(charge.key, amount) if amount else None

    need = charge.need(workload.executor_count)
    return QuotaRow(
        quota=charge.quota.name,
        key=charge.key,
        hard=format_quantity(charge.key, charge.hard),
        used=format_quantity(charge.key, charge.used),
        need=format_quantity(charge.key, need),
        missing=optional(max(need - charge.free, 0)),
        binds=any(charge is each for each in admitted.binding),
        operator_need=optional(surcharges.operator_need(charge)),
        gang_need=optional(surcharges.gang_need(charge)),
    )


def _on_growth(workload: Workload, admitted: Admitted) -> Iterator[Finding]:
    room = admitted.admission.executor_room
    if not (workload.dynamic and workload.executor) or admitted.findings or room is None:
        return
    ceiling = workload.executor.size.max_count
    is_fatal = workload.rules.fails_on_refused_executors and ceiling is not None and room < ceiling
    if admitted.binding and (is_fatal or room == 0):
        charge = admitted.binding[0]
        yield finding(
            Code.GROWTH_LIMITED,
            f"Dynamic allocation may ask for {ceiling or 'any number of'} executors, but "
            f"{charge.key} of quota {quoted(charge.quota.name)} stops it at {room}. "
            f"{on_refusal(workload)}",
            f"Set {keys.MAX_EXECUTORS} to {room}." if room else "Make the executors smaller.",
            keys.MAX_EXECUTORS,
            set_key(keys.MAX_EXECUTORS, room) if room else None,
        )


def _on_deadlock(workload: Workload, copies: Copies, target: Target) -> Iterator[Finding]:
    """Any job deadlocks at some number of copies; only a number that can come about is news."""
    schedule = workload.job.declared.schedule
    may_overlap = schedule is not None and schedule.concurrency_policy == "Allow"
    drivers = copies.deadlock_at
    if drivers is None or not (may_overlap or drivers <= target.copies):
        return
    subject = "The driver leaves" if drivers == 1 else f"{drivers} drivers at once leave"
    fix = "Make the driver smaller, or raise the quota."
    if drivers > 1:
        fix = f"Run at most {copies.at_once or 1} at once, or give drivers a quota of their own."
    yield finding(
        Code.DRIVER_DEADLOCK,
        f"{subject} no room in the quota for a single executor, so the job waits while it holds "
        "what it waits for." + (" Its schedule lets runs pile up." if may_overlap else ""),
        fix,
    )
