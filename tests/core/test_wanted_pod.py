from random import Random

import pytest

from tests.core.helpers import amount, assert_has, cases, codes, finding, sized


def random_settings(random):
    conf = {}
    if random.random() < 0.3:
        conf["spark.memory.offHeap.enabled"] = "true"
        conf["spark.memory.offHeap.size"] = f"{random.randint(1, 900)}m"
    choices = {
        "spark.executor.pyspark.memory": f"{random.randint(1, 900)}m",
        "spark.executor.memoryOverheadFactor": random.choice(["0.01", "0.07", "0.29", "1", "2.5"]),
        "spark.kubernetes.memoryOverheadFactor": random.choice(["0", "0.15", "0.57"]),
        "spark.executor.minMemoryOverhead": f"{random.randint(0, 900)}m",
        "spark.executor.memoryOverhead": f"{random.randint(0, 900)}m",
    }
    conf |= {key: value for key, value in choices.items() if random.random() < 0.25}
    return {
        "spark_version": random.choice(["3.3", "3.5", "4.0", "4.3"]),
        "language": random.choice(["jvm", "python", "r"]),
        "deploy_mode": random.choice(["cluster", "cluster", "client"]),
        "conf": conf,
    }


@pytest.mark.parametrize("seed", range(5))
def test_the_derived_conf_gives_the_wanted_pod_with_the_largest_heap(seed):
    random = Random(seed)
    for _ in range(150):
        job, pod_mib = random_settings(random), random.randint(4000, random.choice([6000, 900_000]))
        derived = sized(job | {"executor": {"pod_memory": f"{pod_mib}Mi"}})
        replayed = sized(job | {"conf": derived["conf"]})["executor"]
        assert amount(replayed["pod"]["requests"]["memory"]) == pod_mib * 2**20, job

        heap_mib = replayed["memory_mib"]["heap"]
        totals = [
            sized(job | {"conf": job["conf"] | {"spark.executor.memory": f"{mib}m"}})
            for mib in (heap_mib, heap_mib + 1)
        ]
        fitting, larger = (each["executor"]["memory_mib"]["total"] for each in totals)
        assert fitting <= pod_mib < larger, job


@pytest.mark.parametrize(
    ("job", "pools"),
    **cases(
        smallest=({"executor": {"pod_memory": "834Mi"}}, {"heap": 450, "overhead": 384}),
        stated_overhead=(
            {"conf": {"spark.executor.memoryOverhead": "1g"}, "executor": {"pod_memory": "8Gi"}},
            {"heap": 7168, "overhead": 1024},
        ),
        stated_heap_leaves_the_rest=(
            {"conf": {"spark.executor.memory": "4g"}, "executor": {"pod_memory": "8Gi"}},
            {"heap": 4096, "overhead": 4096},
        ),
        python_in_client_mode_has_the_jvm_factor=(
            {"language": "python", "deploy_mode": "client", "executor": {"pod_memory": "8Gi"}},
            {"heap": 7448, "overhead": 744},
        ),
    ),
)
def test_how_a_wanted_pod_is_divided(job, pools):
    assert_has(sized(job), {"ok": True, "executor": {"memory_mib": pools}})


def test_native_sidecars_take_room_and_init_containers_do_not():
    def container(name, memory, **fields):
        return {"name": name, "resources": {"requests": {"memory": memory}}, **fields}

    init = [container("proxy", "192Mi", restartPolicy="Always"), container("fetch", "2Gi")]
    result = sized({"executor": {"pod_memory": "8Gi", "template": {"initContainers": init}}})
    expected = {"memory_mib": {"total": 8000}, "pod": {"requests": {"memory": "8Gi"}}}
    assert_has(result["executor"], expected)

    small = sized({"executor": {"pod_memory": "2Gi", "template": {"initContainers": init}}})
    assert "2240Mi" in finding(small, "conflicting-settings")["message"]


def test_the_fix_for_too_small_a_pod_is_the_smallest_that_works():
    job = {"language": "python", "conf": {"spark.executor.pyspark.memory": "100m"}}
    job["executor"] = {"pod_memory": "933Mi"}
    changes = finding(sized(job), "heap-too-small")["changes"]
    assert changes == {"executor": {"pod_memory": "934Mi"}}
    assert codes(sized(job | {"changes": changes})) == []


@pytest.mark.parametrize(
    "job",
    **cases(
        count={"conf": {"spark.executor.instances": "3"}, "executor": {"instances": 4}},
        cpu={"conf": {"spark.kubernetes.driver.limit.cores": "2"}, "driver": {"cpu_limit": "1"}},
        namespace={"conf": {"spark.kubernetes.namespace": "a"}, "namespace": "b"},
        sum={
            "conf": {"spark.executor.memory": "4g", "spark.executor.memoryOverhead": "1g"},
            "executor": {"pod_memory": "8Gi"},
        },
    ),
)
def test_a_field_that_disagrees_with_its_key_is_a_conflict(job):
    result = sized(job)
    assert (codes(result), result["executor"]) == (["conflicting-settings"], None)


def test_the_same_amount_in_two_spellings_is_no_conflict():
    job = {"conf": {"spark.kubernetes.driver.limit.cores": "2000m"}, "driver": {"cpu_limit": "2"}}
    assert codes(sized(job)) == []
