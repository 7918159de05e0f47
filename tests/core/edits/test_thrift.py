from sizing.core.edits.propose import propose
from sizing.core.job.parsing import parse_job
from sizing.core.size import size
from tests.core.helpers import target_of
from tests.core.pool_objects import SYSTEM, node_pool


def job_of(cores, heap, **conf):
    settings = {"cores": cores, "memory": heap, "instances": 12}
    return parse_job({"conf": {f"spark.executor.{k}": v for k, v in settings.items()} | conf})


def test_a_pod_just_over_half_a_node_gets_cheaper_shapes_that_do_the_same_work():
    job, target = job_of(4, "8g"), target_of([SYSTEM, node_pool("m6i.2xlarge")])
    reshaped, thinner = (each.result for each in propose(job, target))
    results = (size(job, target), reshaped, thinner)
    assert [each.fit.scale_up.nodes[0].count for each in results] == [12, 7, 6]
    assert reshaped.executor.count * reshaped.executor.task_slots == 48
    assert reshaped.executor.memory_mib.heap / reshaped.executor.task_slots >= 2048
    assert (thinner.executor.pod.requests["cpu"], thinner.executor.task_slots) == (3950, 4)


def test_dynamic_allocation_keeps_its_ceiling_of_task_slots():
    dynamic = {"spark.dynamicAllocation.enabled": True, "spark.dynamicAllocation.maxExecutors": 20}
    best = propose(job_of(4, "8g", **dynamic), target_of([SYSTEM, node_pool("m6i.2xlarge")]))[0]
    assert best.result.executor.max_count * best.result.executor.task_slots == 80


def test_a_job_that_fills_its_nodes_is_left_alone():
    assert propose(job_of(7, "20g"), target_of([SYSTEM, node_pool("m6i.2xlarge")])) == []


def test_a_job_is_fitted_to_the_pools_types_and_limit():
    target = target_of([SYSTEM, node_pool("m6i.2xlarge", limits={"cpu": 32})])
    best = propose(job_of(8, "32g"), target)[0]
    assert (best.result.fit.verdict, best.result.fit.scale_up.nodes[0].count) == ("fits", 4)
    assert "It launches 4 x m6i.2xlarge, for $1.54 an hour at list prices" in best.summary
