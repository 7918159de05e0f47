"""No YuniKorn was run: the answers follow from its source."""

import base64
import gzip

import pytest

from sizing.base.values import InvalidInput
from sizing.core.edits.propose import propose
from sizing.core.job.parsing import parse_job
from tests.core.helpers import assert_has, cases, codes, finding, target_of
from tests.core.queue_objects import application, judged, yunikorn

BY_NAMESPACE = [{"name": "tag", "value": "namespace", "create": True}]


def capped(name="etl", **most):
    return {"name": name, "resources": {"max": most}}


def gang(queue="root.etl"):
    """7 cpu in 4 pods."""
    return application(None, batchScheduler="yunikorn", batchSchedulerOptions={"queue": queue})


def pods(queue="root.etl"):
    """4 pods of 1 cpu."""
    scheduler = {"name": "yunikorn", "queue": queue}
    return parse_job({"namespace": "etl", "scheduler": scheduler, "executor": {"instances": 3}})


def running(name, cpu=1, queue="root.etl"):
    labels = {"queue": queue, "spark-app-selector": name}
    spec = {"containers": [{"resources": {"requests": {"cpu": cpu}}}]}
    spec |= {"nodeName": "n", "schedulerName": "yunikorn"}
    return {
        "kind": "Pod",
        "metadata": {"name": name, "namespace": "etl", "labels": labels},
        "spec": spec,
    }


def annotated(**notes):
    annotations = {f"yunikorn.apache.org/namespace.{key}": text for key, text in notes.items()}
    return {"kind": "Namespace", "metadata": {"name": "etl", "annotations": annotations}}


@pytest.mark.parametrize(
    ("most", "verdict"),
    **cases(
        exact=({"vcore": 7}, "fits"),
        short=({"vcore": "6999m"}, "refused"),
        cpu_is_no_key=({"cpu": 1}, "fits"),
        all_zeros=({"vcore": 0, "memory": 0}, "fits"),
        one_zero=({"vcore": 0, "memory": "1Ti"}, "refused"),
        pods=({"pods": 3}, "refused"),
        with_overhead=({"memory": "13Gi"}, "refused"),
    ),
)
def test_a_gang_above_the_max_is_rejected(most, verdict):
    result = judged(gang(), [yunikorn(capped(**most))])
    assert (result["fit"]["verdict"], result["ok"]) == (verdict, verdict == "fits")


def test_without_a_gang_a_job_runs_with_what_an_ancestor_allows():
    config = yunikorn(capped("data", vcore=3) | {"queues": [{"name": "etl"}]})
    result = judged(pods("root.Data.etl"), [config])
    assert_has(result["fit"], {"verdict": "partial", "queue": {"name": "root.data.etl"}})
    assert "'root.data' has at most 3" in finding(result, "queue-limits-executors")["message"]


def test_use_is_summed_from_the_pods():
    objects = [yunikorn(capped(vcore=8), {"name": "ml"}), running("a", 2), running("b", 5, "ml")]
    assert "6 of 8 free" in finding(judged(gang(), objects), "queue-full")["message"]
    assert judged(gang(), objects, basis="empty")["fit"]["verdict"] == "fits"


def test_one_application_too_many_waits():
    objects = [yunikorn({"name": "etl", "maxapplications": 2}), running("a")]
    assert judged(gang(), objects)["fit"]["verdict"] == "fits"
    result = judged(gang(), [*objects, running("b")])
    assert "maxapplications of 2" in finding(result, "queue-full")["message"]


def test_a_fair_queue_takes_no_gang():
    config = yunikorn({"name": "etl"}, properties={"application.sort.policy": "fair"})
    assert "not fifo" in finding(judged(gang(), [config]), "queue-never-admits")["message"]
    assert judged(pods(), [config])["ok"]


@pytest.mark.parametrize(
    ("config", "asked", "queue"),
    **cases(
        under_root=(yunikorn({"name": "etl"}), "etl", "root.etl"),
        falls_back=(yunikorn({"name": "default"}), "root.typo", "root.default"),
        asked_is_ignored=(yunikorn({"name": "ml"}, rules=BY_NAMESPACE), "root.ml", "root.etl"),
        dots=(yunikorn(rules=[{"name": "provided", "create": True}]), "a.b", "root.a_dot_b"),
        next_rule=(yunikorn(rules=[{"name": "provided"}, *BY_NAMESPACE]), "gone", "root.etl"),
        parent_rule=(
            yunikorn(
                {"name": "teams", "parent": True},
                rules=[BY_NAMESPACE[0] | {"parent": {"name": "fixed", "value": "teams"}}],
            ),
            *(None, "root.teams.etl"),
        ),
        no_queues_yaml=(yunikorn() | {"data": {"log.level": "INFO"}}, None, "root.etl"),
    ),
)
def test_placement(config, asked, queue):
    assert_has(judged(pods(asked), [config])["fit"]["queue"], {"name": queue, "admitted": True})


@pytest.mark.parametrize(
    ("config", "words"),
    **cases(
        missing=(yunikorn({"name": "ml"}), "there is no queue 'root.etl'"),
        parent=(yunikorn({"name": "etl", "parent": True}), "is a parent queue"),
        no_acl=(yunikorn({"name": "etl"}, acl=""), "no submitacl"),
    ),
)
def test_a_job_that_no_rule_places_is_rejected(config, words):
    assert words in finding(judged(pods(), [config]), "queue-never-admits")["message"]


@pytest.mark.parametrize(
    ("config", "words"),
    **cases(
        rule=(yunikorn(rules=[{"name": "user", "create": True}]), "the user who submits"),
        acl=(yunikorn({"name": "etl"}, acl="alice"), "ACLs"),
        limits=(yunikorn({"name": "etl", "limits": [{"users": ["*"]}]}), "by user"),
    ),
)
def test_what_depends_on_the_user_is_a_note(config, words):
    result = judged(pods(), [config])
    assert (codes(result), words in finding(result, "not-modelled")["message"]) == ([], True)


@pytest.mark.parametrize(
    ("queues", "notes", "room"),
    **cases(
        template=([], {}, 5),
        quota=([], {"quota": '{"cpu": "3"}'}, 2),
        older=([], {"max.cpu": "4"}, 3),
        bad_json=([], {"quota": '{"cpu": 3}'}, 5),
        configured=([capped(vcore=9)], {"quota": '{"cpu": "3"}'}, 8),
    ),
)
def test_a_created_queue_takes_its_namespaces_quota_or_else_the_template(queues, notes, room):
    config = yunikorn(
        *queues, rules=BY_NAMESPACE, childtemplate={"resources": {"max": {"vcore": 6}}}
    )
    assert judged(pods(None), [config, annotated(**notes)])["fit"]["executor_room"] == room


def test_a_compressed_configuration_wins_over_the_defaults():
    small, large = yunikorn(capped(vcore=2)), yunikorn(capped(vcore=50))
    packed = base64.b64encode(gzip.compress(small.pop("data")["queues.yaml"].encode())).decode()
    large["metadata"]["name"] = "yunikorn-defaults"
    objects = [small | {"binaryData": {"queues.yaml.gz": packed}}, large]
    assert judged(pods(), objects)["fit"]["executor_room"] == 1


@pytest.mark.parametrize(
    ("text", "words"),
    **cases(
        fraction=(yunikorn(capped(vcore=1.5))["data"]["queues.yaml"], "no whole number"),
        broken=("partitions: [\n", "broken on line 2"),
        no_queues=("partitions: [{name: default}]", "queues"),
        endless=("partitions: &a [*a]", "too large"),
        deep=("- " * 10_000, "too deeply nested"),
    ),
)
def test_a_configuration_that_cannot_be_read_is_refused(text, words):
    with pytest.raises(InvalidInput, match=f"ConfigMap yunikorn-configs: .*{words}"):
        target_of([yunikorn() | {"data": {"queues.yaml": text}}])


def test_a_proposal_shrinks_the_gang():
    best = propose(gang(), target_of([yunikorn(capped(vcore=5))]))[0].result
    assert (best.executor.count, best.fit.queue.admitted) == (2, True)
