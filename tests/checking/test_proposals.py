from random import Random

import pytest
import yaml

from sizing.checking.proposing import proposals_for
from sizing.core.job.parsing import parse_job
from tests.core.helpers import amount, as_json, assert_has, sized, target_of
from tests.core.objects import job, limit_range, node, quota

DYNAMIC = {"spark.dynamicAllocation.enabled": True, "spark.dynamicAllocation.minExecutors": 6}


def answer(wanted, objects=None, **budget):
    target = None if objects is None else target_of(objects)
    return as_json(proposals_for(parse_job(wanted), target, budget))


def executors_of(proposals):
    return [each["result"]["executor"] for each in proposals["proposals"]]


def slots(executor):
    return executor["count"] * executor["task_slots"]


def test_a_job_that_fits_needs_nothing():
    expected = {"proposals": [], "quota": None, "summary": "The job fits as it is."}
    assert_has(answer(job(), [quota({"pods": "5"})]), expected)


def test_fewer_executors_are_proposed():
    proposals = answer(job(), [quota({"requests.memory": "26Gi"})])["proposals"]
    assert proposals[0]["changes"] == {"executor": {"instances": 3}}


def test_a_quota_of_pods_is_met_by_larger_executors_with_every_slot_kept():
    best = executors_of(answer(job(), [quota({"pods": "3"})]))[0]
    assert (best["count"], best["cores"]) == (2, 4)


def test_a_pod_that_is_too_large_is_split_with_the_same_memory_a_task():
    wanted = job(2, executor={"pod_memory": "32Gi", "cpu_request": "8"})
    before = sized(wanted)["executor"]
    proposed = executors_of(answer(wanted, [limit_range(max={"memory": "20Gi"})]))
    assert (proposed[0]["count"], proposed[0]["cores"]) == (4, 4)
    for executor in proposed:
        assert executor["task_mib"]["execution"] >= before["task_mib"]["execution"]


def test_the_missing_limit_is_proposed():
    best = answer(job(), [quota({"limits.cpu": "20"})])["proposals"][0]
    limits = {
        "spark.kubernetes.driver.limit.cores": "1",
        "spark.kubernetes.executor.limit.cores": "2",
    }
    assert best["changes"] == {"conf": limits}


def test_dynamic_allocation_gets_a_floor_and_a_ceiling_that_fit():
    proposed = executors_of(answer(job(None, DYNAMIC), [quota({"requests.memory": "34Gi"})]))
    assert_has(proposed[0], {"count": 4, "max_count": 4, "cores": 2})


def test_a_budget_is_spent_and_never_exceeded():
    proposals = answer(job(), cpu="41", memory="200Gi")
    assert slots(executors_of(proposals)[0]) == 40
    for each in proposals["proposals"]:
        requests = each["result"]["totals"]["initial"]["requests"]
        assert amount(requests["cpu"]) <= 41 and amount(requests["memory"]) <= 200 * 2**30


def test_where_the_driver_cannot_start_nothing_is_proposed():
    proposals = answer(job(), [quota({"requests.memory": "1Gi"})])
    assert proposals["proposals"] == []
    assert "No change to the executors" in proposals["summary"]


def test_the_needed_quota_keeps_what_is_in_use_and_what_is_large_enough():
    used = {"requests.memory": "10Gi"}
    small = quota({"requests.memory": "20Gi", "pods": "50"}, used, scopes=["NotTerminating"])
    needed = yaml.safe_load(answer(job(), [small])["quota"])
    hard = {"requests.memory": "44Gi", "pods": "50"}
    assert needed["spec"] == {"hard": hard, "scopes": ["NotTerminating"]}
    assert sized(job(), [needed | {"status": {"used": used}}])["fit"]["verdict"] == "fits"


def random_cluster(random):
    hard = {
        "requests.cpu": str(random.randint(3, 40)),
        "limits.cpu": str(random.randint(3, 60)),
        "requests.memory": f"{random.randint(8, 120)}Gi",
        "pods": str(random.randint(2, 12)),
    }
    objects = [quota(dict(random.sample(sorted(hard.items()), 2)))]
    for number in range(random.randint(0, 4)):
        objects.append(node(f"n{number}", str(random.randint(4, 16)), f"{random.randint(9, 64)}Gi"))
    if random.random() < 0.3:
        objects.append(limit_range(max={"memory": "12Gi", "cpu": "4"}))
    return objects


@pytest.mark.parametrize("seed", range(3))
def test_every_proposal_is_changes_that_pass_the_same_verdict(seed):
    random, judged = Random(seed), 0
    for _ in range(25):
        size = {"pod_memory": f"{random.randint(2, 24)}Gi", "cpu_request": random.randint(1, 6)}
        conf = random.choice([{}, DYNAMIC, {"spark.executor.memoryOverhead": "1g"}])
        operator = random.choice([None, "kubeflow", "stackable"])
        wanted = job(random.randint(6, 16), conf, size, operator=operator)
        objects = random_cluster(random)
        proposals = answer(wanted, objects)["proposals"]
        assert len({str(each["changes"]) for each in proposals}) == len(proposals) <= 4
        for each in proposals:
            result = sized(wanted | {"changes": each["changes"]}, objects)
            assert (result["ok"], result["fit"]["verdict"]) == (True, "fits")
            assert result == each["result"]
            judged += 1
    assert judged > 20
