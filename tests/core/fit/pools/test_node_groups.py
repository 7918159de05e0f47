import pytest
from msgspec.structs import replace

from sizing.base.values import InvalidInput
from sizing.core.fit.target import Target
from sizing.core.job.parsing import parse_job
from sizing.core.size import size
from sizing.core.snapshot.builder import snapshot_of
from sizing.core.snapshot.node_groups import remembered
from tests.core.helpers import as_json, cases, codes, finding, sized
from tests.core.objects import job, node, pod
from tests.core.pool_objects import (
    SYSTEM,
    TYPE,
    autoscaler_status,
    launched,
    node_group,
    node_pool,
)

EKS, GKE = "eks.amazonaws.com/nodegroup", "cloud.google.com/gke-nodepool"
ASG = "eks-spark-5ec4a1b2-0c1d-4e5f-8a9b-0123456789ab"
MIG = "https://www.googleapis.com/compute/v1/projects/p/zones/{}/instanceGroups/gke-prod-{}-grp"
CLOUDS = cases(
    eks=(EKS, "ip-10-0-0-1", [(ASG, 1, 3)]),
    aks=("kubernetes.azure.com/agentpool", "aks-spark-1-vmss0", [("aks-spark-1781-vmss", 1, 3)]),
    gke_in_two_zones=(
        GKE,
        "gke-prod-spark-40ce0341-t28s",
        [(MIG.format("a", "spark-40ce0341"), 1, 2), (MIG.format("b", "spark-5018659c"), 0, 1)],
    ),
)


def member(label, name="n", **spec):
    return node(name, 4, "20Gi", {label: "spark", TYPE: "big"}, **spec)


def selecting(label, instances):
    return job(instances, executor={"template": {"nodeSelector": {label: "spark"}}})


def after(older, newer, wanted):
    before, now = (snapshot_of([SYSTEM, *each], "") for each in (older, newer))
    now = replace(now, pools=remembered(before.pools, now.pools, "2026-01-01T00:00:00+00:00"))
    return as_json(size(parse_job(wanted), Target(now)))


@pytest.mark.parametrize("old", [False, True])
@pytest.mark.parametrize(("label", "name", "groups"), **CLOUDS)
def test_a_group_grows_to_its_largest_size(label, name, groups, old):
    result = sized(
        selecting(label, 9), [SYSTEM, member(label, name), autoscaler_status(groups, old)]
    )
    assert launched(result) == [(2, "big")]
    message = finding(result, "pool-limit-reached")["message"]
    assert message.startswith("The limit of 3 nodes on pool spark leaves room for 5 of 9")


@pytest.mark.parametrize(("label", "name", "groups"), **CLOUDS)
def test_a_group_at_zero_is_remembered(label, name, groups):
    at_zero = [autoscaler_status([(each, 0, most) for each, _, most in groups])]
    assert codes(sized(selecting(label, 6), [SYSTEM, *at_zero])) == ["pool-not-known"]
    result = after([member(label, name), autoscaler_status(groups)], at_zero, selecting(label, 6))
    assert (codes(result), launched(result)) == ([], [(3, "big")])


def test_a_group_that_the_status_has_dropped_is_forgotten():
    older = [member(EKS), autoscaler_status([(ASG, 1, 3)])]
    newer = [autoscaler_status([(ASG.replace("spark", "web"), 0, 3)])]
    assert codes(after(older, newer, selecting(EKS, 1))) == ["no-node-fits"]


def test_without_a_status_a_group_is_not_taken_to_grow():
    result = sized(selecting(EKS, 4), [SYSTEM, member(EKS)])
    assert (result["fit"]["scale_up"], codes(result)) == (None, ["nodes-full"])
    assert codes(after([member(EKS)], [], selecting(EKS, 4))) == ["pool-not-known"]


def test_a_new_node_has_the_groups_daemon_sets_and_lasting_taints():
    going = {"key": "ToBeDeletedByClusterAutoscaler", "effect": "NoSchedule"}
    objects = [SYSTEM, pod("n", 1, "1Gi", owner="DaemonSet"), autoscaler_status([(ASG, 1, 9)])]
    assert launched(sized(job(4), [*objects, member(EKS, taints=[going])])) == [(4, "big")]
    lasting = member(EKS, taints=[going | {"key": "gpu"}])
    assert codes(sized(job(4), [*objects, lasting])) == ["no-node-fits"]


def test_a_described_pool_gives_a_group_its_shape():
    status = autoscaler_status([(MIG.format("a", "spark-40ce0341"), 0, 2)])
    group = node_group(cpu="7910m", memory="28Gi", instanceType="n2-standard-8", hourlyPrice=0.4)
    result = sized(selecting(GKE, 9), [SYSTEM, status, group])
    assert (launched(result), codes(result)) == ([(2, "n2-standard-8")], ["pool-limit-reached"])
    assert result["fit"]["scale_up"]["cost_hour"] == 0.8


def test_an_ec2_type_is_description_enough():
    result = sized(job(4), [SYSTEM, node_group(instanceType="m5.2xlarge")])
    assert result["fit"]["scale_up"]["cost_hour"] == 2 * 0.384


def test_a_description_corrects_only_what_it_states():
    assert launched(sized(job(9), [SYSTEM, member(EKS), node_group(maxNodes=2)])) == [(1, "big")]
    capped = [SYSTEM, node_pool("m5.xlarge"), node_group(maxNodes=2)]
    assert launched(sized(job(9), capped)) == [(2, "m5.xlarge")]


@pytest.mark.parametrize(
    ("spec", "cause"),
    **cases(
        unknown_field=({"maxSize": 3}, "Unknown field"),
        half_a_shape=({"cpu": 4}, "Give the cpu and the memory"),
        unknown_type=({"instanceType": "m5.huge"}, "or an EC2 type"),
        memory_in_bytes=({"cpu": 4, "memory": "16"}, "such as 64Gi"),
        taint=({"taints": ["spark"]}, "a taint such as"),
    ),
)
def test_a_faulty_description_is_refused(spec, cause):
    with pytest.raises(InvalidInput, match=f"NodeGroup spark: .*{cause}"):
        snapshot_of([node_group(**spec)], "objects")
