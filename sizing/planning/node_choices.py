"""The kinds of node that a plan is offered, and the pods that they must hold."""

from sizing.core.cost import Prices
from sizing.core.fit.snapshot import Snapshot
from sizing.core.quantity import CPU, MEMORY
from sizing.planning import node_shapes
from sizing.planning.loads import Load
from sizing.planning.node_ranking import NodeChoice, Pods, rank_nodes
from sizing.planning.settings import PlanSettings
from sizing.planning.timetable import by_minute


def node_choices(
    loads: list[Load], settings: PlanSettings, snapshot: Snapshot, prices: Prices | None
) -> list[NodeChoice]:
    if not loads:
        return []
    resources = {
        name for load in loads for name in load.requests if name in (CPU, MEMORY) or "/" in name
    }
    weeks = (by_minute((e.timetable, e.requests.get(name, 0)) for e in loads) for name in resources)
    moments = [_pods_at(loads, minute) for minute in {week.index(max(week)) for week in weeks}]
    shapes = [*map(node_shapes.typed_shape, settings.nodes), *node_shapes.cloud_shapes()]
    shapes += node_shapes.cluster_shapes(snapshot.nodes) if snapshot.nodes else ()
    every_pod = (each.pod.total.requests for load in loads for each in load.pods)
    return rank_nodes(shapes, moments, prices, every_pod)


def _pods_at(loads: list[Load], minute: int) -> Pods:
    counts: dict[tuple[tuple[str, int], ...], int] = {}
    for load in loads:
        for pods in load.pods if (copies := load.timetable.runs_at(minute)) else ():
            shape = tuple(sorted(pods.pod.total.requests.items()))
            counts[shape] = counts.get(shape, 0) + pods.count * copies
    return [(dict(shape), count) for shape, count in counts.items()]
