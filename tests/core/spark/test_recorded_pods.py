"""Against the pods that seven releases of Spark built."""

import pytest

from tests.core.helpers import ROLES, amount, assert_has, recordings, sized

RECORDED = recordings("spark/pods.jsonl.gz")
VERSIONS = sorted({case["spark_version"] for case in RECORDED})


def job_of(case):
    return {name: case[name] for name in ("spark_version", "language", "deploy_mode", "conf")}


def amounts(quantities):
    return {name: amount(text) for name, text in quantities.items()}


@pytest.mark.parametrize("version", VERSIONS)
def test_pods_are_those_that_spark_built(version):
    built = [c for c in RECORDED if c["spark_version"] == version and "error" not in c["observed"]]
    assert len(built) > 200
    for case in built:
        result, seen = sized(job_of(case)), case["observed"]
        heap_mib = int(seen["executor"]["heap"].removesuffix("m"))
        executor = {"cores": seen["executor"]["cores"], "count": seen["initial_executors"]}
        executor["memory_mib"] = {"heap": heap_mib}
        assert_has(result, {"ok": True, "executor": executor}, case["id"])
        assert (result["driver"] is None) == (seen["driver"] is None), case["id"]
        for role in filter(seen.get, ROLES):
            for side in ("requests", "limits"):
                ours = result[role]["container"][side]
                assert amounts(ours) == amounts(seen[role][side]), case["id"]


@pytest.mark.parametrize("version", VERSIONS)
def test_what_spark_refused_is_refused(version):
    refused = [c for c in RECORDED if c["spark_version"] == version and "error" in c["observed"]]
    assert len(refused) > 20
    for case in refused:
        assert_has(sized(job_of(case)), {"ok": False, "driver": None, "executor": None}, case["id"])
