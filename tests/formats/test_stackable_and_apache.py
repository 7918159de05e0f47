import pytest

from sizing.core.job.parsing import parse_job
from sizing.formats.exporting import export
from tests.checking.helpers import checked
from tests.core.helpers import assert_has, cases, codes, finding
from tests.formats.helpers import SAMPLES, manifest

IMAGE = "sparkImage: {productVersion: 3.5.5}"


def stackable(limit, *lines):
    role = f"executor: {{config: {{resources: {{memory: {{limit: {limit}}}}}}}}}"
    return manifest("stackable", IMAGE, role, *lines)


@pytest.mark.parametrize(
    ("limit", "jvm_heap", "python_heap"),
    [("1Gi", 640, 640), ("2Gi", 1664, 1462), ("8Gi", 7447, 5851), ("4224Mi", 3839, 3017)],
)
def test_stackable_derives_the_heap_and_spark_adds_its_minimum(limit, jvm_heap, python_heap):
    for lines, heap in ((["mainClass: a.B"], jvm_heap), ([], python_heap)):
        pools = checked(stackable(limit, *lines))["executor"]["memory_mib"]
        assert (pools["heap"], pools["total"]) == (heap, heap + 384)


def test_stackables_own_pod_and_containers_are_counted():
    submit = {"name": "submit", "pod": {"requests": {"cpu": "100m", "memory": "1Gi"}}}
    executor = {"count": 3, "cores": 3, "pod": {"requests": {"cpu": "1750m", "memory": "3437Mi"}}}
    driver = {"container": {"requests": {"cpu": "250m", "memory": "1Gi"}, "limits": {"cpu": "1"}}}
    result = checked(SAMPLES["stackable.yaml"])
    assert_has(result, {"other_pods": [submit], "executor": executor, "driver": driver})
    others = [each["name"] for each in result["executor"]["other_containers"]]
    assert others == ["vector", "requirements"]


@pytest.mark.parametrize(
    ("role", "total"),
    **cases(
        up_to_0_5=("{instances: 3, cores: 1, memory: 2g}", 2867),
        up_to_23_7=("{instances: 3, resources: {memory: {limit: 2Gi}}}", 1846),
    ),
)
def test_stackables_older_shapes(role, total):
    result = checked(manifest("stackable", "sparkImage: spark:3.3.0-s0.2", f"executor: {role}"))
    executor = {"count": 3, "memory_mib": {"total": total}}
    assert_has(result, {"spark_version": "3.3", "executor": executor})
    assert "legacy-manifest" in codes(result, with_notes=True)


@pytest.mark.parametrize("limit", ["8G", "512m", "4096"])
def test_a_limit_that_stackable_fails_on_is_an_error(limit):
    assert finding(checked(stackable(limit)), "invalid-size")["location"]["line"] == 8


def test_a_stackable_export_builds_the_pod_that_it_declares():
    job = parse_job({"language": "python", "executor": {"pod_memory": "8Gi"}})
    text = export(job, "stackable").text
    result = checked(text)
    assert "limit: 8Gi" in text
    assert_has(result["executor"]["memory_mib"], {"heap": 5852, "total": 8192})
    assert codes(result) == []


@pytest.mark.parametrize(
    ("lines", "language"),
    **cases(
        jars_win=(["jars: a.jar", "pyFiles: a.py"], "jvm"),
        runner=(["mainClass: org.apache.spark.deploy.PythonRunner"], "python"),
        python=(["pyFiles: a.py"], "python"),
        r=(["sparkRFiles: a.R"], "r"),
        nothing=([], "jvm"),
    ),
)
def test_how_the_apache_operator_tells_the_language(lines, language):
    assert checked(manifest("apache", *lines))["job"]["language"] == language


def test_apaches_health_thresholds_request_nothing():
    text = manifest("apache", "applicationTolerations: {instanceConfig: {initExecutors: 9}}")
    assert checked(text)["executor"]["count"] == 2


def test_sparks_container_is_the_one_that_the_setting_names():
    pod = {"requests": {"cpu": "1100m", "memory": f"{6144 + 614 + 64}Mi"}}
    assert_has(checked(SAMPLES["apache.yaml"])["executor"], {"pod": pod})
