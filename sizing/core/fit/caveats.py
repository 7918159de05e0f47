"""What a verdict leaves out, said on the jobs that it matters to."""

from collections.abc import Iterator

from sizing.core.findings import Code, Finding, finding
from sizing.core.snapshot import Namespace, Snapshot
from sizing.core.workload import Workload


def caveats(workload: Workload, snapshot: Snapshot, namespace: Namespace) -> Iterator[Finding]:
    if snapshot.nodes is None:
        reason = snapshot.nodes_missing or "the snapshot lists no nodes"
        has_pools = any(each.has_shapes for each in snapshot.pools)
        judged = "quotas, LimitRanges and pools" if has_pools else "quotas and LimitRanges"
        yield finding(
            Code.PLACEMENT_NOT_JUDGED,
            f"Only {judged} were judged, not the room on nodes: {reason}.",
            "To judge placement, take the snapshot with the right to list nodes and all pods.",
        )
    yield from map(not_modelled, dict.fromkeys(_not_modelled(workload, namespace)))


def not_modelled(subject: str) -> Finding:
    fix = "Check that by other means."
    return finding(Code.NOT_MODELLED, f"The verdict does not take in {subject}.", fix)


def _not_modelled(workload: Workload, namespace: Namespace) -> Iterator[str]:
    for pods in workload.pod_sets:
        spec = pods.spec
        if spec.priority_class_name:
            yield "preemption, by which a pod of higher priority may still get a full node"
        if spec.affinity and (spec.affinity.pod_affinity or spec.affinity.pod_anti_affinity):
            yield "inter-pod affinity"
        if spec.topology_spread_constraints:
            yield "topology spread"
        if spec.runtime_class_name:
            yield "the overhead of a RuntimeClass"
        if pods.claims:
            yield "where volumes can be attached, or the default storage class"
    defaults = {
        (resource, amount)
        for item in namespace.limits
        for resource, amount in item.default_limit.items()
    }
    if len(defaults) > len({resource for resource, _ in defaults}):
        yield "which of two LimitRanges' defaults wins, which varies; it took the first"
