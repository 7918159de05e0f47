"""The rules that the recordings do not reach. Their answers follow from Kueue's source."""

import pytest

from sizing.base.values import InvalidInput
from sizing.core.edits.changes import apply
from sizing.core.edits.propose import propose
from sizing.core.job.parsing import parse_job
from tests.core.helpers import assert_has, cases, codes, finding, target_of
from tests.core.queue_objects import (
    LABEL,
    application,
    cluster_queue,
    cohort,
    flavor,
    judged,
    kueue,
    local_queue,
    many_queues,
)

SIDECAR = {"name": "logs", "image": "logs", "resources": {"requests": {"cpu": "1"}}}
GROUP, TOTAL = "kueue.x-k8s.io/pod-group-name", "kueue.x-k8s.io/pod-group-total-count"


def needs(result):
    return {row["key"]: row["need"] for row in result["fit"]["queue"]["limits"]}


def plain(executors=3, driver_queue="spark", executor_queue="spark", **driver):
    """Pods of 1 cpu and 1408Mi each."""
    labels = {LABEL: driver_queue} if driver_queue else {}
    driver = driver | {"labels": labels | driver.get("labels", {})}
    executor = {"instances": executors, "labels": {LABEL: executor_queue}}
    return parse_job({"namespace": "etl", "driver": driver, "executor": executor})


def node(name, cpu=16, labels=None, taints=()):
    status = {"allocatable": {"cpu": cpu, "memory": "64Gi"}}
    metadata = {"name": name, "labels": labels or {}}
    return {"kind": "Node", "metadata": metadata, "spec": {"taints": taints}, "status": status}


def limit_range(**item):
    spec = {"limits": [{"type": "Container"} | item]}
    return {"kind": "LimitRange", "metadata": {"name": "sizes", "namespace": "etl"}, "spec": spec}


@pytest.mark.parametrize(
    ("fields", "cpu", "memory"),
    **cases(
        no_overhead=({"executor": {"memoryOverhead": "2g"}}, "7", "13Gi"),
        cores_are_ignored=({"executor": {"coreRequest": None}}, "1", "13Gi"),
        limit_stands_in=({"executor": {"coreRequest": None, "coreLimit": "3"}}, "10", "13Gi"),
        sidecar=({"executor": {"sidecars": [SIDECAR]}}, "10", "13Gi"),
        template=(
            {"executor": {"template": {"spec": {"containers": [{"name": "x"}, SIDECAR]}}}},
            *("7", "13Gi"),
        ),
        count_in_conf=(
            {"executor": {"instances": None}, "sparkConf": {"spark.executor.instances": "50"}},
            *("1", "1Gi"),
        ),
        typed_and_in_conf=({"sparkConf": {"spark.executor.memory": "4g"}}, "7", "13Gi"),
    ),
)
def test_an_application_is_charged_its_typed_fields_alone(fields, cpu, memory):
    result = judged(application(**fields), kueue(cpu=20))
    assert_has(needs(result), {"cpu": cpu, "memory": memory})


def test_a_limit_ranges_default_request_comes_before_the_limit():
    job = application(executor={"coreRequest": None, "coreLimit": "3"})
    result = judged(job, [*kueue(), limit_range(defaultRequest={"cpu": "500m"})])
    assert needs(result)["cpu"] == "2500m"


def test_a_default_limit_below_the_memory_holds_an_application_for_ever():
    result = judged(application(), [*kueue(), limit_range(default={"memory": "2Gi"})])
    assert "executor's memory limit to be 2Gi" in finding(result, "queue-never-admits")["message"]


def test_a_refusal_names_the_queue_the_resource_and_what_is_missing():
    result = judged(application(), kueue(used={"cpu": 3}))
    assert finding(result, "queue-full")["message"] == (
        "The job waits for Kueue's queue 'batch': its gang needs 7 of cpu, and 'batch/any' has "
        "5 of 8 free, so 2 is missing."
    )
    assert_has(result, {"ok": True, "fit": {"verdict": "refused", "executor_room": 2}})


def test_preemption_is_named_only_where_it_might_help():
    policy = {"withinClusterQueue": "LowerPriority"}
    waits = judged(application(), kueue(used={"cpu": 3}, preemption=policy))
    assert "Preemption might admit it" in finding(waits, "queue-full")["message"]
    never = judged(application(), kueue(cpu=4, used={"cpu": 3}, preemption=policy))
    assert "Preemption" not in finding(never, "queue-never-admits")["message"]


@pytest.mark.parametrize(("version", "field"), [("v1beta1", "cohort"), ("v1beta2", "cohortName")])
def test_a_queue_borrows_in_either_api_version(version, field):
    joined = {"version": version, field: "all"}
    sibling = cluster_queue({"any": {"cpu": 3, "memory": "1Gi"}}, "other", **joined)
    assert judged(application(), [*kueue(cpu=4, **joined), sibling])["fit"]["verdict"] == "fits"
    assert judged(application(), kueue(cpu=4, **joined))["fit"]["verdict"] == "refused"


def test_cohorts_in_a_cycle_admit_nothing():
    result = judged(application(), [*kueue(cohortName="a"), cohort("a", "b"), cohort("b", "a")])
    assert "each other's parents" in finding(result, "queue-never-admits")["message"]


def test_a_flavors_labels_and_tolerations_decide_the_nodes():
    taint = {"key": "spot", "value": "true", "effect": "NoSchedule"}
    spot = flavor("any", nodeLabels={"kind": "spot"}, tolerations=[taint])
    nodes = [node("large"), node("small", 5, {"kind": "spot"}, [taint])]
    placement = judged(application(), [*kueue(), spot, *nodes])["fit"]["placement"]
    assert (placement["eligible_nodes"], placement["executors"]["max"]) == (1, 2)


def test_a_toleration_in_a_template_does_not_open_a_flavor():
    tainted = [*kueue(), flavor("any", nodeTaints=[{"key": "spot", "effect": "NoSchedule"}])]
    typed = {"tolerations": [{"operator": "Exists"}]}
    assert judged(application(driver=typed, executor=typed), tainted)["fit"]["verdict"] == "fits"
    job = application(driver=typed, executor={"template": {"spec": typed}})
    assert "suits the executor" in finding(judged(job, tainted), "queue-never-admits")["message"]


@pytest.mark.parametrize(
    ("cpu", "used", "verdict", "executors", "found"),
    **cases(
        room=(4, 0, "fits", 3, []),
        busy=(4, 2, "partial", 1, ["queue-full"]),
        small=(3, 0, "partial", 2, ["queue-limits-executors"]),
        only_the_driver=(1, 0, "partial", 0, ["queue-never-admits", "driver-deadlock"]),
        full=(4, 4, "refused", 0, ["queue-full"]),
    ),
)
def test_plain_pods_are_admitted_one_by_one(cpu, used, verdict, executors, found):
    result = judged(plain(), kueue(cpu, used={"cpu": used}))
    assert_has(result["fit"], {"verdict": verdict, "queue": {"executors": executors}})
    assert codes(result) == found


def test_plain_pods_are_charged_their_overhead_and_only_if_labelled():
    assert needs(judged(plain(), kueue()))["memory"] == f"{4 * 1408}Mi"
    assert needs(judged(plain(driver_queue=None), kueue()))["memory"] == f"{3 * 1408}Mi"


def test_plain_executors_spread_over_flavors_and_an_applications_do_not():
    quotas = {name: {"cpu": 4, "memory": "64Gi"} for name in ("a", "b")}
    objects = [flavor("a"), flavor("b"), local_queue(), cluster_queue(quotas)]
    assert_has(judged(plain(7), objects)["fit"], {"verdict": "fits", "executor_room": 7})
    assert_has(judged(application(), objects)["fit"], {"verdict": "refused", "executor_room": 2})


def test_drivers_may_have_a_queue_of_their_own():
    drivers = [
        local_queue("drivers", "own"),
        cluster_queue({"any": {"cpu": 1, "memory": "2Gi"}}, "own"),
    ]
    result = judged(plain(driver_queue="drivers"), [*kueue(cpu=3), *drivers])
    assert (result["fit"]["verdict"], codes(result)) == ("fits", [])


def test_a_job_with_no_label_is_queued_only_by_a_local_queue_called_default():
    job = application(queue=None)
    assert judged(job, kueue(cpu=1))["fit"]["queue"] is None
    assert judged(job, [*kueue(cpu=1), local_queue("default")])["fit"]["verdict"] == "refused"


@pytest.mark.parametrize(
    ("job", "words"),
    **cases(
        dynamic=(application(dynamicAllocation={"enabled": True}), "dynamicAllocation"),
        client=(application(mode="client"), "client mode"),
        capital_unit=(application(executor={"memory": "4G"}), "'4G'"),
        name=(application("Batch_Jobs"), "'Batch_Jobs'"),
        half_a_group=(plain(labels={GROUP: "g"}), "only one of"),
        no_count=(plain(labels={GROUP: "g"}, annotations={TOTAL: "0"}), "of '0'"),
        grouped_driver=(plain(labels={GROUP: "g"}, annotations={TOTAL: "4"}), "all 4 pods exist"),
    ),
)
def test_what_kueue_rejects_needs_no_snapshot(job, words):
    assert words in finding(judged(job, None), "kueue-rejects-job")["message"]
    assert judged(job, kueue())["fit"]["verdict"] == "refused"


def test_a_capital_unit_is_mended():
    job = application(executor={"memory": "4G"})
    assert judged(apply(job, finding(judged(job, None), "kueue-rejects-job")["changes"]), None)[
        "ok"
    ]


def test_dynamic_allocation_in_spark_conf_passes_the_webhook():
    job = application(sparkConf={"spark.dynamicAllocation.enabled": "true"})
    assert "kueue-rejects-job" not in codes(judged(job, None))


def test_a_running_job_is_not_in_its_own_way():
    def pod(name, role):
        labels = {"sparkoperator.k8s.io/app-name": "job", "spark-role": role}
        return {"kind": "Pod", "metadata": {"name": name, "namespace": "etl", "labels": labels}}

    pods = [pod("d", "driver"), *(pod(f"e{n}", "executor") for n in range(3))]
    objects = [*kueue(used={"cpu": 7, "memory": "13Gi"}), *pods]
    assert judged(application(), objects)["fit"]["verdict"] == "refused"
    assert judged(application(), objects, exclude_running=True)["fit"]["verdict"] == "fits"


def test_a_selector_on_labels_that_the_snapshot_lacks_is_a_note():
    result = judged(application(), kueue(namespaceSelector={"matchLabels": {"team": "data"}}))
    assert result["fit"]["verdict"] == "fits"
    assert "namespaceSelector" in finding(result, "not-modelled")["message"]


def test_a_queue_that_is_a_placeholder_is_not_judged():
    result = judged(application("{{ queue }}"), kueue())
    assert (result["ok"], result["fit"]["queue"]) == (True, None)


def test_a_bad_amount_is_refused_in_a_written_file_and_a_note_from_a_cluster():
    objects = kueue(cpu="8 cores")
    with pytest.raises(InvalidInput, match="ClusterQueue batch: '8 cores'"):
        target_of(objects)
    objects[-1]["metadata"]["uid"] = "1"
    assert "'8 cores'" in finding(judged(application(), objects), "not-modelled")["message"]


@pytest.mark.parametrize("job", [application(), plain(9)], ids=["application", "pods"])
def test_proposals_fit_the_queue(job):
    proposals = propose(job, target_of(kueue(cpu=5)))
    assert proposals
    assert all(each.result.fit.queue.executors == each.result.executor.count for each in proposals)


def test_a_queue_deep_in_a_large_tree_borrows():
    result = judged(application(executor={"instances": 100}), many_queues())
    assert (result["fit"]["verdict"], needs(result)["cpu"]) == ("fits", "201")
