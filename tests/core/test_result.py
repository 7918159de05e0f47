import pytest

from tests.core.helpers import assert_has, cases, codes, finding, sized

DYNAMIC = {"spark.dynamicAllocation.enabled": "true", "spark.dynamicAllocation.minExecutors": "2"}


def test_the_heap_is_divided_as_the_memory_manager_divides_it():
    # (4096 - 300) x 0.6 = 2277.6, of which half is protected storage.
    executor = sized({"conf": {"spark.executor.memory": "4g", "spark.executor.cores": "4"}})
    regions = {"reserved": 300, "user": 1519, "execution": 1139, "storage": 1138}
    task = {"execution": 284, "execution_max": 569}
    assert_has(executor["executor"], {"heap_mib": regions, "task_slots": 4, "task_mib": task})


def test_a_number_explains_itself_with_its_figures():
    result = sized({"language": "python", "conf": {"spark.executor.memory": "800m"}})
    assert "0.4 x 800 = 320, below the 384 minimum" in result["executor"]["explain"]["overhead"]


def test_gpus_can_bound_the_task_slots():
    gpu = {
        "spark.executor.resource.gpu.amount": 1,
        "spark.executor.resource.gpu.vendor": "nvidia.com",
        "spark.task.resource.gpu.amount": 0.25,
    }
    result = sized({"conf": gpu | {"spark.executor.cores": 8}})
    assert_has(result["executor"], {"task_slots": 4, "pod": {"requests": {"nvidia.com/gpu": "1"}}})


def test_totals_at_the_start_and_at_the_ceiling():
    totals = sized({"conf": DYNAMIC | {"spark.dynamicAllocation.maxExecutors": 9}})["totals"]
    assert totals["initial"]["requests"] == {"cpu": "3", "memory": f"{3 * 1408}Mi"}
    assert totals["maximum"]["requests"] == {"cpu": "10", "memory": f"{10 * 1408}Mi"}
    assert sized({"conf": DYNAMIC})["totals"]["maximum"] is None


def test_a_local_master_has_no_executors():
    result = sized({"conf": {"spark.kubernetes.driver.master": "local[4]"}})
    assert_has(result, {"executor": None, "driver": {"task_slots": 4}})


def test_spark_overwrites_a_templates_memory_and_keeps_its_other_limits():
    limits = {"cpu": "3", "memory": "9Gi", "ephemeral-storage": "20Gi"}
    result = sized({"executor": {"template": {"containers": [{"resources": {"limits": limits}}]}}})
    assert_has(result["executor"]["container"], {"limits": limits | {"memory": "1408Mi"}})


def test_one_mistake_does_not_hide_the_next():
    result = sized({"conf": {"spark.driver.memory": "1.5g", "spark.executor.cores": "two"}})
    assert codes(result) == ["invalid-size", "invalid-setting"]


@pytest.mark.parametrize(
    ("key", "nearest"),
    **cases(
        letters=("spark.exector.memory", "spark.executor.memory"),
        swapped_letters=("spark.executor.memroy", "spark.executor.memory"),
        prefix=("sprak.executor.memory", "spark.executor.memory"),
        capitals=("spark.executor.memoryoverhead", "spark.executor.memoryOverhead"),
        extra_dot=("spark.executor.memory.overhead", "spark.executor.memoryOverhead"),
        order=("spark.kubernetes.executor.cores.limit", "spark.kubernetes.executor.limit.cores"),
        synonym=("spark.kubernetes.driver.requests.cpu", "spark.kubernetes.driver.request.cores"),
    ),
)
def test_a_misspelt_key_is_renamed(key, nearest):
    changes = finding(sized({"conf": {key: "2g"}}), "ignored-setting")["changes"]
    assert changes == {"conf": {key: None, nearest: "2g"}}


@pytest.mark.parametrize(
    ("key", "nearest"),
    [
        ("spark.kubernetes.executor.request.memory", "spark.executor.memory"),
        ("spark.kubernetes.driver.limit.memory", "spark.driver.memory"),
        ("spark.executor.memoryFraction", "spark.memory.fraction"),
    ],
)
def test_a_key_that_is_no_mere_slip_is_pointed_to_its_own_kind_and_not_renamed(key, nearest):
    found = finding(sized({"conf": {key: "4096m"}}), "ignored-setting")
    assert (found["message"].endswith(f" {nearest}."), found["changes"]) == (True, {})


@pytest.mark.parametrize(
    "key",
    [
        "spark.driver.maxResultSize",
        "spark.executor.heartbeatInterval",
        "spark.executor.maxNumFailures",
        "spark.python.worker.memory",
        "spark.rapids.memory.pinnedPool.size",
        "spark.sql.inMemoryColumnarStorage.batchSize",
        "spark.executorEnv.MEMORY_LIMIT",
        "spark.kubernetes.executor.label.cpu-class",
        "spark.kubernetes.executor.annotation.cluster-autoscaler.kubernetes.io/safe-to-evict",
        "spark.dynamicAllocation.executorIdleTimeout",
        "spark.kubernetes.allocation.maxPendingPods",
        "spark.kubernetes.executor.minTasksPerExecutorBeforeRolling",
        "spark.kubernetes.executor.checkAllContainers",
        "spark.kubernetes.executor.scheduler.name",
        "spark.kubernetes.dynamicAllocation.deleteGracePeriod",
        "spark.task.maxFailures",
    ],
)
def test_a_real_key_is_not_taken_for_a_misspelling(key):
    assert codes(sized({"conf": {key: "1"}})) == []


@pytest.mark.parametrize(
    "job",
    **cases(
        off_heap_is_off={"conf": {"spark.memory.offHeap.size": "1g"}},
        not_python={"conf": {"spark.executor.pyspark.memory": "1g"}},
        too_old={"spark_version": "3.5", "conf": {"spark.executor.minMemoryOverhead": "1g"}},
    ),
)
def test_a_real_key_without_effect_is_reported(job):
    result = sized(job)
    assert codes(result) == ["ignored-setting"]
    assert result["executor"]["memory_mib"]["total"] == 1408


@pytest.mark.parametrize("side", ["requests", "limits"])
def test_a_sidecars_memory_in_sparks_units_is_named(side):
    sidecar = {"name": "logs", "resources": {side: {"memory": "512m"}}}
    result = sized({"executor": {"template": {"containers": [{}, sidecar]}}})
    assert "m is a thousandth" in finding(result, "invalid-size")["message"]
