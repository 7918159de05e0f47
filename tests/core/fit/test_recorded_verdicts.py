"""Against what a real API server admitted, and a real scheduler placed."""

from tests.core.helpers import ROLES, amount, assert_has, recordings, sized


def results(name):
    """Spark always requests cpu, so it cannot build the recorded pods that do not."""
    for case in recordings(f"kubernetes/{name}.jsonl.gz"):
        job = {"namespace": case["id"], "conf": {"spark.executor.instances": case["executors"]}}
        for role in ROLES:
            resources = case[role]["containers"][0]["resources"]
            cpu = resources["requests"].get("cpu") or resources["limits"].get("cpu")
            memory_mib = int(resources["requests"]["memory"].removesuffix("Mi"))
            job[role] = {"template": case[role]}
            job["conf"] |= {
                f"spark.{role}.memory": f"{memory_mib}m",
                f"spark.{role}.memoryOverhead": "0",
                f"spark.kubernetes.{role}.request.cores": cpu,
            }
        if None not in job["conf"].values():
            yield case["id"], case["observed"], sized(job, case["objects"])


def test_admission_agrees_with_the_api_server():
    judged = list(results("admission"))
    assert len(judged) > 300
    for name, seen, result in judged:
        verdict = "partial" if seen["driver_admitted"] else "refused"
        admission = {"driver": seen["driver_admitted"], "executors": seen["executors_admitted"]}
        fit = {"admission": admission, "verdict": verdict if seen["refusal"] else "fits"}
        assert_has(result, {"ok": not seen["refusal"], "fit": fit}, name)
        for role in ROLES:
            assert seen[f"{role}_qos"] in (None, result[role]["qos"]), name


def test_the_need_of_an_admitted_job_is_what_the_quota_was_charged():
    rows = [
        (name, row, seen["used_after"][row["quota"]][row["key"]])
        for name, seen, result in results("admission")
        for row in result["fit"]["quotas"]
        # The recorder made pods alone, without Spark's Service and ConfigMaps.
        if not seen["refusal"] and not row["key"].endswith(("services", "configmaps"))
        if row["key"] in seen["used_after"][row["quota"]]
    ]
    assert len(rows) > 100
    for name, row, used_after in rows:
        assert amount(row["used"]) + amount(row["need"]) == amount(used_after), (name, row)


def test_placement_covers_what_the_scheduler_did():
    judged = list(results("scheduling"))
    assert len(judged) > 50
    exact = 0
    for name, seen, result in judged:
        placement = result["fit"]["placement"]
        span = placement["executors"]
        assert placement["driver"] == (seen["driver_node"] is not None), name
        assert span["min"] <= seen["executors_bound"] <= span["max"], name
        exact += span["min"] == span["max"]
    assert exact > len(judged) / 2
