from random import Random

import pytest

from sizing.core.cost import Prices
from sizing.core.kube.quantity import GIB
from sizing.core.machines.shapes import allocatable, cluster_shapes
from sizing.core.snapshot.builder import snapshot_of
from sizing.planning.node_choices import typed_shape
from sizing.planning.node_ranking import nodes_needed, rank_nodes
from sizing.planning.settings import TypedNode


@pytest.mark.parametrize(
    ("cloud", "pods", "left"),
    [
        ("EKS", 234, (15890, 62607)),
        ("EKS", 110, (15890, 63971)),
        ("GKE", 110, (15890, 59824)),
        ("AKS", 110, (15740, 63186)),
    ],
)
def test_a_node_of_16_cores_and_64_gib_leaves_what_its_provider_says(cloud, pods, left):
    assert allocatable(cloud, 16, 65536, pods) == left


def one_by_one(room, pods):
    def fitting(free, demand):
        return min(free[name] // amount for name, amount in (demand | {"pods": 1000}).items())

    nodes = []
    for demand, count in sorted(pods, key=lambda pair: fitting(room, pair[0])):
        for _ in range(count):
            if not (free := next((each for each in nodes if fitting(each, demand)), None)):
                nodes.append(free := dict(room))
            for name, amount in (demand | {"pods": 1000}).items():
                free[name] -= amount
    return len(nodes)


def test_counting_alike_nodes_packs_as_placing_each_pod_would():
    rng = Random(1)
    for _ in range(300):
        room = {"cpu": 16_000, "memory": 60 * GIB, "pods": rng.choice([3, 110]) * 1000}
        pods = [
            (
                {"cpu": rng.randint(1, 16) * 500, "memory": rng.randint(1, 40) * GIB},
                rng.randint(1, 30),
            )
            for _ in range(4)
        ]
        assert nodes_needed(room, pods) == one_by_one(room, pods)


def test_the_cheapest_type_comes_first_and_one_that_cannot_hold_a_pod_last():
    typed = [
        TypedNode("small", "4", "8Gi"),
        TypedNode("roomy", "8", "64Gi"),
        TypedNode("snug", "8", "32Gi"),
        TypedNode("spot", "16", "64Gi", price_hour=1),
    ]
    ranked = rank_nodes(
        map(typed_shape, typed), [[({"cpu": 4000, "memory": 14 * GIB}, 5)]], Prices(gib_hour=0.1)
    )
    assert [(each.name, each.nodes, each.cost_hour) for each in ranked] == [
        ("spot", 2, 2),
        ("snug", 3, 9.6),
        ("roomy", 3, 19.2),
        ("small", None, None),
    ]
    assert (ranked[1].stranded_cpu_cores, ranked[1].stranded_memory_gib) == (4, 26)


@pytest.mark.parametrize(
    ("instance_type", "paid_gib"),
    [("m6i.4xlarge", 64), ("Standard_D16s_v5", 64), ("bare-metal", 62)],
)
def test_a_clusters_own_node_costs_the_whole_machine(instance_type, paid_gib):
    node = {
        "kind": "Node",
        "metadata": {"name": "a", "labels": {"node.kubernetes.io/instance-type": instance_type}},
        "status": {
            "capacity": {"cpu": "16", "memory": "62Gi"},
            "allocatable": {"cpu": "15890m", "memory": "58Gi"},
        },
    }
    shapes = cluster_shapes(snapshot_of([node], "objects").nodes)
    [own] = rank_nodes(shapes, [[({"cpu": 1000}, 1)]], Prices(cpu_hour=100, gib_hour=1))
    assert (own.memory_gib, own.cost_hour) == (58, 1600 + paid_gib)


def test_nodes_of_one_type_but_not_one_size_are_kept_apart():
    metadata = {"labels": {"node.kubernetes.io/instance-type": "n1"}}
    plain = {"cpu": "16", "memory": "60Gi"}
    nodes = [
        {"kind": "Node", "metadata": metadata | {"name": name}, "status": {"allocatable": room}}
        for name, room in (("a", plain | {"nvidia.com/gpu": "2"}), ("b", plain), ("c", plain))
    ]
    shapes = cluster_shapes(snapshot_of(nodes, "objects").nodes)
    assert [(e.name, e.room["nvidia.com/gpu"], e.paid_for["nvidia.com/gpu"]) for e in shapes] == [
        ("n1 16 cpu, 60Gi, 2 GPU", 2000, 2000),
        ("n1 16 cpu, 60Gi", 0, 0),
    ]
