"""Verdicts without a known namespace, their words, and pods that are being resized."""

import msgspec
import pytest

from sizing.core.edits.propose import propose
from sizing.core.job.parsing import parse_job
from sizing.core.kube.quantity import GIB, describe_amount, parse_quantity
from sizing.core.size import size
from sizing.core.snapshot.builder import snapshot_of
from sizing.core.snapshot.objects import PodObject, PodStatus
from sizing.core.snapshot.resizing import without_settled_status
from tests.core.helpers import cases, codes, finding, sized, target_of
from tests.core.objects import job, node, pod, quota

ELSEWHERE = quota({"pods": "777"}, namespace="payroll")
NODE = node("a", "32", "64Gi")
HUGE = {"pod_memory": "500Gi"}


@pytest.mark.parametrize(
    ("fields", "verdict", "problems"),
    **cases(
        driver_too_large=({"driver": HUGE}, "refused", ["no-node-fits"]),
        executor_too_large=({"executor": HUGE}, "partial", ["no-node-fits"]),
        too_many=({"instances": 20}, "partial", ["nodes-full"]),
        room_on_the_nodes=({}, "unknown", []),
    ),
)
def test_nodes_are_judged_where_the_namespace_is_not_known(fields, verdict, problems):
    result = sized(job(**fields), [ELSEWHERE, NODE])
    assert (result["fit"]["verdict"], result["fit"]["admission"]) == (verdict, None)
    assert sorted(codes(result)) == sorted([*problems, "no-snapshot"])
    assert result["ok"] == ("no-node-fits" not in problems)
    assert "777" not in str(result)


def test_a_running_job_in_an_unknown_namespace_is_not_refused_for_its_own_pods():
    objects = [ELSEWHERE, NODE, pod("a", "1", "63Gi", {"spark-app-name": "etl"})]
    assert sized(job(), objects)["fit"]["verdict"] == "refused"
    assert sized(job(), objects, exclude_running=True)["fit"]["verdict"] == "unknown"
    assert sized(job(driver=HUGE), objects, exclude_running=True)["fit"]["verdict"] == "refused"


def test_nothing_is_proposed_for_an_unknown_namespace():
    assert propose(parse_job(job(instances=20)), target_of([ELSEWHERE, NODE])) == []


def test_the_namespace_may_be_given_in_conf_alone():
    fields = job(namespace=None, conf={"spark.kubernetes.namespace": "etl"})
    assert sized(fields, [ELSEWHERE, quota({"pods": "0"})])["fit"]["verdict"] == "refused"


@pytest.mark.parametrize(
    ("objects", "summary"),
    [
        ([quota({"pods": "1"})], "The driver starts, but the namespace admits no executor."),
        ([node("a", "8", "4Gi")], "The driver starts, but no node takes an executor."),
        ([quota({"pods": "2"})], "Only 1 of 4 executors starts."),
        (
            [node("a", "8", "9Gi"), node("b", "8", "4Gi")],
            "From 0 to 1 of 4 executors start, depending on the driver's node.",
        ),
    ],
)
def test_a_partial_verdict_says_what_starts(objects, summary):
    assert sized(job(), objects)["fit"]["summary"] == summary


@pytest.mark.parametrize(("pods", "mark"), [("3", "binds"), ("9", "tightest")])
def test_only_a_key_without_room_is_said_to_bind(pods, mark):
    fit = size(parse_job(job()), target_of([quota({"pods": pods, "cpu": "99"})])).fit
    assert [row.mark for row in fit.quotas] == [mark, ""]


def test_a_hard_limit_of_zero_stops_only_a_job_that_needs_some():
    fit = sized(job(), [quota({"requests.nvidia.com/gpu": "0", "pods": "10"})])["fit"]
    assert (fit["verdict"], fit["copies"]["at_once"]) == ("fits", 2)
    assert (fit["quotas"][0]["binds"], fit["quotas"][0]["missing"]) == (False, None)
    refused = sized(job(), [quota({"pods": "0"})])
    assert "the quota allows none" in finding(refused, "quota-exceeded")["message"]


def resized(wanted, allotted, applied, **status):
    item = pod("a", "1", wanted, {"spark-app-name": "etl", "spark-role": "executor"})
    reported = {"name": "main", "allocatedResources": allotted and {"cpu": "1", "memory": allotted}}
    if applied:
        reported["resources"] = {"requests": {"cpu": "1", "memory": applied}}
    item["status"] |= {"containerStatuses": [reported]} | status
    return item


def pending(reason):
    return {"conditions": [{"type": "PodResizePending", "reason": reason}]}


def pod_level(wanted, applied):
    item = resized("1Gi", "1Gi", "1Gi", resources={"requests": {"memory": applied}})
    item["spec"] |= {"resources": {"requests": {"memory": wanted}}, "overhead": {"memory": "1Gi"}}
    return item


@pytest.mark.parametrize(
    ("item", "held_gib"),
    **cases(
        settled=(resized("8Gi", "8192Mi", "8Gi"), 8),
        shrinking=(resized("2Gi", "2Gi", "8Gi"), 8),
        not_yet_seen_by_the_kubelet=(resized("2Gi", "8Gi", None), 8),
        resized_twice=(resized("2Gi", "12Gi", "8Gi"), 12),
        growing=(resized("16Gi", "8Gi", "8Gi", **pending("Deferred")), 16),
        infeasible=(resized("99Gi", "8Gi", "8Gi", **pending("Infeasible")), 8),
        infeasible_in_older_words=(resized("99Gi", "8Gi", "8Gi", resize="Infeasible"), 8),
        whole_pod_shrinking=(pod_level("4Gi", "9Gi"), 9),
        whole_pod_growing=(pod_level("12Gi", "9Gi"), 13),
    ),
)
def test_a_pod_that_is_being_resized_holds_the_most_of_its_figures(item, held_gib):
    as_written = msgspec.to_builtins(without_settled_status(msgspec.convert(item, PodObject)))
    for each in (item, {"kind": "Pod"} | as_written):
        snapshot = snapshot_of([NODE, each], "objects")
        assert snapshot.nodes.free_now["memory"] == [(64 - held_gib) * GIB]


def test_a_settled_pods_status_is_not_written_out():
    item = msgspec.convert(resized("8Gi", "8Gi", "8Gi"), PodObject)
    assert without_settled_status(item).status == PodStatus("Running")


def test_a_resized_pod_gives_back_to_its_quota_what_it_is_charged():
    item = resized("2Gi", "2Gi", "8Gi")
    item["spec"]["containers"][0]["resources"]["limits"] = {"memory": "2Gi"}
    item["status"]["containerStatuses"][0]["resources"]["limits"] = {"memory": "9Gi"}
    hard = {"requests.memory": "40Gi", "limits.memory": "40Gi"}
    objects = [quota(hard, {"requests.memory": "8Gi", "limits.memory": "9Gi"}), item]
    rows = sized(job(), objects, exclude_running=True)["fit"]["quotas"]
    assert [row["used"] for row in rows] == ["0", "0"]


@pytest.mark.parametrize(
    ("amount", "words"),
    [("150323855365", "140Gi"), ("150G", "139.7Gi"), ("500M", "476.8Mi"), ("1500Mi", "1500Mi")],
)
def test_an_amount_is_described_in_a_unit_that_suits_it(amount, words):
    assert describe_amount("memory", parse_quantity(amount)) == words
