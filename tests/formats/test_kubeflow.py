import pytest

from tests.checking.helpers import checked
from tests.core.helpers import assert_has, cases, codes, finding
from tests.formats.helpers import SAMPLES, kubeflow

SIDECAR = "{name: logs, image: l, resources: {limits: {cpu: 100m, memory: 67Mi}}}"


@pytest.mark.parametrize(
    ("lines", "executor"),
    **cases(
        defaults=([], {"count": 1, "cores": 1, "memory_mib": {"heap": 1024, "total": 1433}}),
        no_default_beside_spark_conf=(
            ["sparkConf: {spark.executor.instances: 4, spark.executor.memory: 2g}"],
            {"count": 4, "memory_mib": {"heap": 2048}},
        ),
        a_typed_field_wins=(
            ["sparkConf: {spark.executor.memory: 8g}", "executor: {memory: 2g}"],
            {"memory_mib": {"heap": 2048}},
        ),
        the_typed_factor_loses=(
            ["memoryOverheadFactor: '2'", "sparkConf: {spark.kubernetes.memoryOverheadFactor: 1}"],
            {"memory_mib": {"overhead": 1024}},
        ),
        dynamic_allocation=(
            ["dynamicAllocation: {enabled: true, maxExecutors: 5}"],
            {"count": 0, "max_count": 5},
        ),
        a_disabled_section_says_nothing=(
            ["dynamicAllocation: {enabled: false, minExecutors: 3}"],
            {"count": 1, "max_count": 1},
        ),
        dynamic_in_spark_conf_still_gets_one=(
            ["sparkConf: {spark.dynamicAllocation.enabled: true}"],
            {"count": 1, "max_count": None},
        ),
        memory_limit_in_sparks_units=(
            ["executor: {memoryLimit: 3gb}"],
            {"container": {"requests": {"memory": "1433Mi"}, "limits": {"memory": "3Gi"}}},
        ),
        gpu=(
            ["executor: {gpu: {name: nvidia.com/gpu, quantity: 2}}"],
            {"pod": {"requests": {"nvidia.com/gpu": "2"}}},
        ),
        sidecar=(
            [f"executor: {{sidecars: [{SIDECAR}]}}"],
            {"pod": {"requests": {"cpu": "1100m", "memory": "1500Mi"}}},
        ),
        a_sidecar_in_the_template_too_counts_once=(
            [
                "executor:",
                f"  sidecars: [{SIDECAR}]",
                "  template:",
                f"    spec: {{containers: [{SIDECAR}, {{name: spark-kubernetes-executor}}]}}",
            ],
            {"pod": {"requests": {"memory": "1500Mi"}}},
        ),
        a_large_init_container=(
            ["executor: {initContainers: [{name: i, resources: {requests: {memory: 3Gi}}}]}"],
            {"pod": {"requests": {"memory": "3Gi"}}},
        ),
    ),
)
def test_defaults_and_precedence(lines, executor):
    assert_has(checked(kubeflow(*lines))["executor"], executor)


def test_the_main_file_decides_the_language_and_not_the_type():
    result = checked(kubeflow().replace("Python", "Scala"))
    assert result["executor"]["memory_mib"]["overhead"] == 409
    assert codes(result) == ["language-mismatch"]


@pytest.mark.parametrize(
    ("lines", "code", "line"),
    **cases(
        overridden=(
            ["sparkConf: {spark.driver.memory: 8g}", "driver: {memory: 2g}"],
            "ignored-setting",
            8,
        ),
        misspelt=(["executor:", "  memoryOverHead: 2g"], "ignored-setting", 9),
        too_far_left=(["driver: {}", "memory: 4g"], "ignored-setting", 9),
        outside_the_spec=(["driver: {}", "executor: {}\nsparkConf: {}"], "ignored-setting", 10),
        borrowed_from_a_deployment=(["executor:", "  replicas: 2"], "ignored-setting", 9),
        kubernetes_units=(["driver: {}", "executor:", "  memory: 4Gi"], "invalid-size", 10),
        two_selectors=(
            ["nodeSelector: {a: b}", "driver: {nodeSelector: {c: d}}"],
            "invalid-setting",
            9,
        ),
        sparks_units_in_a_sidecar=(
            ["executor:", "  sidecars: [{name: a, resources: {limits: {memory: 512m}}}]"],
            "invalid-size",
            9,
        ),
        half_a_gpu=(["executor: {gpu: {name: a.io/gpu, quantity: 0.5}}"], "invalid-setting", 8),
        no_executors=(["executor: {instances: 0}"], "invalid-setting", 8),
    ),
)
def test_a_finding_stands_on_the_line_at_fault(lines, code, line):
    assert finding(checked(kubeflow(*lines)), code)["location"] == {"file": "job", "line": line}


def test_a_schedules_template_is_sized():
    executor = {"count": 2, "max_count": 10, "cores": 4, "memory_mib": {"total": 2432}}
    assert_has(checked(SAMPLES["scheduled.yaml"]), {"ok": True, "executor": executor})


def test_a_connect_server_is_sized_by_its_template_alone():
    server = {"name": "server", "pod": {"requests": {"cpu": "1", "memory": "3Gi"}}}
    totals = {"initial": {"requests": {"cpu": "5", "memory": f"{3072 + 2 * 4505}Mi"}}}
    expected = {"driver": None, "other_pods": [server], "totals": totals}
    assert_has(checked(SAMPLES["connect.yaml"]), expected)
