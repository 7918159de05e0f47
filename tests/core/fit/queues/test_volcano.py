"""No Volcano was run: the answers follow from its source."""

import pytest

from sizing.core.edits.propose import propose
from tests.core.helpers import assert_has, cases, codes, finding, target_of
from tests.core.queue_objects import application, judged, volcano_queue

GPU = {"gpu": {"name": "nvidia.com/gpu", "quantity": 1}}


def gang(executor=None, **options):
    """The operator's PodGroup asks for 7 cpu."""
    options = {"queue": "etl"} | options
    return application(
        None, "etl", None, executor, batchScheduler="volcano", batchSchedulerOptions=options
    )


def queue_codes(result):
    return [each for each in codes(result) if each.startswith("queue")]


@pytest.mark.parametrize(
    ("queues", "verdict", "found"),
    **cases(
        exact=([volcano_queue(capability={"cpu": 7})], "fits", []),
        zero_is_no_limit=([volcano_queue(capability={"cpu": 0})], "fits", []),
        deserved=([volcano_queue(deserved={"cpu": 1})], "fits", []),
        small=([volcano_queue(capability={"cpu": 6})], "refused", ["queue-never-admits"]),
        busy=([volcano_queue("etl", {"cpu": 2}, capability={"cpu": 8})], "refused", ["queue-full"]),
        closed=([volcano_queue(state="Closed")], "refused", ["queue-never-admits"]),
        missing=([volcano_queue("ml")], "refused", ["queue-never-admits"]),
        parent=(
            [volcano_queue(), volcano_queue("a", parent="etl")],
            "refused",
            ["queue-never-admits"],
        ),
        sibling_fills_the_parent=(
            [
                volcano_queue("data", capability={"cpu": 10}),
                volcano_queue(parent="data"),
                volcano_queue("ml", {"cpu": 4}, parent="data"),
            ],
            *("refused", ["queue-full"]),
        ),
        memory_passes_the_enqueue=(
            [volcano_queue(capability={"memory": "8Gi"})],
            *("partial", ["queue-limits-executors"]),
        ),
    ),
)
def test_state_capability_and_hierarchy(queues, verdict, found):
    result = judged(gang(), queues)
    assert (result["fit"]["verdict"], queue_codes(result)) == (verdict, found)


def test_a_gpu_capability_of_zero_is_none():
    result = judged(gang(GPU), [volcano_queue(capability={"nvidia.com/gpu": 0})])
    assert "never admits an executor" in finding(result, "queue-never-admits")["message"]


def test_other_queues_guarantees_come_off_the_cluster():
    node = {"kind": "Node", "status": {"allocatable": {"cpu": 16, "memory": "64Gi"}}}
    guarantee = {"resource": {"cpu": 10}}
    result = judged(gang(), [node, volcano_queue(), volcano_queue("ml", guarantee=guarantee)])
    assert "has at most 6" in finding(result, "queue-never-admits")["message"]
    assert judged(gang(), [node, volcano_queue(guarantee=guarantee)])["fit"]["verdict"] == "fits"


def test_a_stated_minimum_is_what_is_enqueued():
    result = judged(gang(resources={"cpu": "2"}), [volcano_queue(capability={"cpu": 5})])
    assert_has(result["fit"], {"verdict": "partial", "queue": {"admitted": True, "executors": 2}})


@pytest.mark.parametrize("options", [{}, {"resources": {"cpu": "7"}}], ids=["operator", "stated"])
def test_a_proposal_shrinks_the_gang(options):
    best = propose(gang(**options), target_of([volcano_queue(capability={"cpu": 5})]))[0].result
    assert (best.executor.count, best.fit.queue.admitted) == (2, True)
