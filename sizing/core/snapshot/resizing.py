"""What a running pod holds, on its node and in its quotas, while it is resized in place.

The rule is that of PodRequests and PodLimits in component-helpers/resource/helpers.go.
"""

from msgspec.structs import replace

from sizing.core.kube.pod import build_pod
from sizing.core.kube.pod_spec import Container, PodSpec, Resources
from sizing.core.kube.requirements import Requirements
from sizing.core.snapshot.objects import ContainerStatus, PodObject, PodStatus


def held_by(pod: PodObject, wanted: Requirements) -> Requirements:
    """The most of what its spec wants, the kubelet has allotted, and the runtime has applied.

    A resize that the node can never grant does not count.
    """
    allotted, applied = (_as_reported(pod, is_applied) for is_applied in (False, True))
    if allotted == applied == pod.spec:
        return wanted
    held = build_pod(allotted).total.at_least(build_pod(applied).total)
    return held if _is_infeasible(pod.status) else held.at_least(wanted)


def without_settled_status(pod: PodObject) -> PodObject:
    """Keep only the phase of a pod that holds just what its spec says."""
    wanted = build_pod(pod.spec).total
    is_settled = held_by(pod, wanted) == wanted
    return replace(pod, status=PodStatus(pod.status.phase)) if is_settled else pod


def _is_infeasible(status: PodStatus) -> bool:
    pending = [each.reason for each in status.conditions or () if each.type == "PodResizePending"]
    return "Infeasible" in (*pending, status.resize)


def _as_reported(pod: PodObject, is_applied: bool) -> PodSpec:
    """The pod's spec, with the figures of its status wherever that has some."""
    spec, status = pod.spec, pod.status
    statuses = (*(status.container_statuses or ()), *(status.init_container_statuses or ()))
    by_name = {each.name: each for each in statuses}

    def reported(containers: tuple[Container, ...] | None) -> tuple[Container, ...] | None:
        return containers and tuple(
            replace(each, resources=_overlaid(each.resources, by_name[each.name], is_applied))
            if each.name in by_name
            else each
            for each in containers
        )

    pod_level = spec.resources and _overlaid(spec.resources, status, is_applied)
    # A pod's own status has its overhead in it already.
    has_overhead = spec.resources and (status.allocated_resources or status.resources)
    return replace(
        spec,
        containers=reported(spec.containers),
        init_containers=reported(spec.init_containers),
        resources=pod_level,
        overhead=None if has_overhead else spec.overhead,
    )


def _overlaid(
    wanted: Resources | None, status: ContainerStatus | PodStatus, is_applied: bool
) -> Resources | None:
    if not (status.resources or status.allocated_resources):
        return wanted
    wanted, applied = wanted or Resources(), status.resources or Resources()
    requests = (applied.requests if is_applied else None) or status.allocated_resources
    return Resources(
        requests or applied.requests or wanted.requests, applied.limits or wanted.limits
    )
