import pytest

from tests.support.objects import node, quota

WISH = {"language": "python", "executor": {"pod_memory": "8Gi"}}


def test_a_wanted_pod_gets_its_spark_conf(api):
    result = api.ok("POST", "size/", WISH)
    assert result["conf"] == {
        "spark.executor.memory": "5852m",
        "spark.executor.memoryOverhead": "2340m",
    }


def test_a_job_that_spark_refuses_is_a_result_and_not_an_error(api):
    results = api.ok("POST", "size/", [{}, {"conf": {"spark.executor.memory": "1.5g"}}])
    assert [each["ok"] for each in results] == [True, False]


def test_changes_apply_before_the_job_is_sized(api):
    body = {"conf": {"spark.executor.memory": "2g"}, "changes": {"executor": {"pod_memory": "8Gi"}}}
    assert api.ok("POST", "size/", body)["executor"]["memory_mib"]["heap"] == 7448


def test_a_stored_cluster_gives_a_verdict_a_packed_node_and_a_cost(api):
    objects = quota("etl", {"requests.memory": "20Gi"}), node("a", memory="30Gi")
    api.add_cluster("prod", *objects, prices={"cpu_hour": 0.5, "gib_hour": 0.25})
    job = {
        "namespace": "etl",
        "driver": {"pod_memory": "2Gi"},
        "executor": {"pod_memory": "8Gi", "instances": 3},
    }
    result = api.ok("POST", "size/", job | {"target": {"cluster": "prod"}})
    assert (result["fit"]["verdict"], result["fit"]["admission"]["executors"]) == ("partial", 2)
    packed = result["fit"]["placement"]["node"]
    assert (packed["executors"], packed["stranded"]) == (3, {"cpu": "13", "memory": "6144Mi"})
    assert result["cost_hour"] == 4 * 0.5 + 26 * 0.25


def test_a_cluster_with_no_snapshot_never_fits(api):
    api.ok("POST", "clusters/", {"name": "new"})
    result = api.ok("POST", "size/", {"target": {"cluster": "new"}})
    assert result["fit"]["verdict"] == "unknown"
    assert "no-snapshot" in [each["code"] for each in result["findings"]]


@pytest.mark.parametrize(
    ("body", "code", "field"),
    [
        ({"executor": {"memory": "8g"}}, "unknown-field", "executor.memory"),
        ([{}, {"language": "cobol"}], "invalid", "[1].language"),
        ({"changes": {"exectuor": {}}}, "unknown-field", "changes.exectuor"),
        ({"target": {}}, "invalid", "target"),
        ({"target": {"cluster": "nowhere"}}, "invalid", "target.cluster"),
        ({"target": {"objects": [], "basis": "soon"}}, "invalid", "target.basis"),
        ({"name": "a\0b"}, "invalid", "name"),
        ([{}] * 1001, "too-large", None),
        ("{", "malformed", None),
        ("", "malformed", None),
        ('{"name": "\\ud800"}', "malformed", None),
        (b'{"name": "\xff"}', "malformed", None),
        ("[" * 100_000, "too-deep", None),
        ("7", "invalid", None),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_malformed_request_names_its_field(api, body, code, field):
    assert api.error("POST", "size/", body) == (400, code, field)


def test_every_other_refusal_has_the_same_shape(api):
    assert api.error("POST", "size/?verbose=1", {}) == (400, "unknown-field", "verbose")
    assert api.error("GET", "size/") == (405, "method-not-allowed", None)
    assert api.error("GET", "nothing/") == (404, "not-found", None)
    assert api.error("POST", "size", {}) == (404, "not-found", None)
    assert api.error("POST", "size/", " " * (32 * 2**20 + 1)) == (413, "too-large", None)


def test_proposals_pass_the_verdict_that_the_job_failed(api):
    target = {"objects": [quota("etl", {"requests.memory": "20Gi"})]}
    job = {"executor": {"pod_memory": "8Gi", "instances": 5}, "target": target}
    answer = api.ok("POST", "propose/", job)
    assert "requests.memory: 42368Mi" in answer["quota"]
    changed = api.ok("POST", "size/", job | {"changes": answer["proposals"][0]["changes"]})
    assert (changed["fit"]["verdict"], changed["executor"]["count"]) == ("fits", 2)


def test_a_budget_stands_in_for_a_target(api):
    best = api.ok("POST", "propose/", {"budget": {"cpu": 9, "memory": "100Gi"}})["proposals"][0]
    assert best["result"]["totals"]["initial"]["requests"]["cpu"] == "9"
    assert api.error("POST", "propose/", {}) == (400, "required", "target")
    assert api.error("POST", "propose/", {"budget": {"memory": "64g"}})[2] == "budget.memory"


def test_an_error_is_diagnosed_or_gets_no_guess(api):
    found = api.ok("POST", "diagnose/", WISH | {"error": "OOMKilled", "pod": "driver"})["diagnosis"]
    assert (found["role"], found["pool"]) == ("driver", "overhead")
    assert api.ok("POST", "diagnose/", {"error": "NullPointerException"}) == {"diagnosis": None}
