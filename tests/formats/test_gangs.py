import json

import pytest
import yaml

from sizing.core.edits.changes import apply
from sizing.core.job.parsing import parse_job
from sizing.formats.exporting import export
from tests.checking.helpers import checked
from tests.core.helpers import assert_has, codes, finding
from tests.formats.helpers import edited, kubeflow

TASK_GROUPS = "yunikorn.apache.org/task-groups"
TOLERATIONS = [{"key": "spot", "operator": "Exists"}]
SIDECAR = {"name": "logs", "image": "l", "resources": {"limits": {"cpu": "100m", "memory": "64Mi"}}}


def gang_job(scheduler):
    template = {"containers": [{}, SIDECAR], "tolerations": TOLERATIONS}
    return parse_job(
        {
            "name": "etl",
            "scheduler": {"name": scheduler, "queue": "batch"},
            "conf": {"spark.kubernetes.node.selector.pool": "main"},
            "driver": {"pod_memory": "2Gi"},
            "executor": {"pod_memory": "8Gi", "instances": 3, "template": template},
        }
    )


def spec_of(text):
    return yaml.safe_load(text)["spec"]


def test_task_groups_hold_the_whole_pod_and_its_placement():
    spec = spec_of(export(gang_job("yunikorn"), "kubeflow").text)
    executor = {"name": "spark-executor", "minMember": 3, "tolerations": TOLERATIONS}
    executor |= {"minResource": {"cpu": "1100m", "memory": "8Gi"}, "nodeSelector": {"pool": "main"}}
    driver = {"name": "spark-driver", "minMember": 1, "minResource": {"memory": "2Gi"}}
    assert_has(json.loads(spec["driver"]["annotations"][TASK_GROUPS]), [driver, executor])
    # With batchScheduler, the operator would overwrite the groups with its own estimate.
    assert_has(spec, {"batchScheduler": None, "executor": {"schedulerName": "yunikorn"}})


def test_there_is_no_executor_group_at_zero():
    dynamic = {"conf": {"spark.dynamicAllocation.enabled": "true"}, "executor": {"instances": None}}
    spec = spec_of(export(apply(gang_job("yunikorn"), dynamic), "kubeflow").text)
    assert_has(json.loads(spec["driver"]["annotations"][TASK_GROUPS]), [{"name": "spark-driver"}])
    assert "annotations" not in spec["executor"]


def test_volcano_is_given_the_driver_and_the_initial_executors():
    whole = {"cpu": "4300m", "memory": "26Gi"}
    options = spec_of(export(gang_job("volcano"), "kubeflow").text)["batchSchedulerOptions"]
    assert_has(options, {"queue": "batch", "resources": whole})
    application, group = yaml.safe_load_all(export(gang_job("volcano"), "apache").text)
    assert_has(group["spec"], {"minMember": 1, "minResources": whole, "queue": "batch"})
    key = "spark.kubernetes.executor.annotation.scheduling.k8s.io/group-name"
    assert application["spec"]["sparkConf"][key] == group["metadata"]["name"]


def test_kueue_gets_its_label_and_the_fields_that_it_charges_by():
    exported = yaml.safe_load(export(gang_job("kueue"), "kubeflow").text)
    executor = {"coreRequest": "1", "instances": 3, "sidecars": [{"name": "logs"}]}
    labels = {"kueue.x-k8s.io/queue-name": "batch"}
    assert_has(exported, {"metadata": {"labels": labels}, "spec": {"executor": executor}})


@pytest.mark.parametrize("format_name", ["kubeflow", "stackable", "apache", "spark-submit"])
@pytest.mark.parametrize("scheduler", ["yunikorn", "volcano"])
def test_a_gang_keeps_up_with_an_edit(scheduler, format_name):
    text = export(gang_job(scheduler), format_name).text
    result = checked(edited(text, {"executor": {"pod_memory": "16Gi", "instances": 5}}))
    assert result["gang"]["min_resources"]["memory"] == f"{82 * 1024}Mi"
    assert (result["job"]["scheduler"]["name"], codes(result)) == (scheduler, [])


def test_the_operators_estimate_is_reported_with_both_figures():
    text = kubeflow("batchScheduler: yunikorn", f"executor: {{sidecars: [{json.dumps(SIDECAR)}]}}")
    found = finding(checked(text), "gang-undersized")
    assert "1433Mi memory of the 1497Mi needed" in found["message"]
    assert codes(checked(edited(text, found["changes"]))) == []


def test_an_annotation_that_has_gone_stale_is_reported_on_its_line():
    text = export(gang_job("yunikorn"), "kubeflow").text.replace("instances: 3", "instances: 4")
    found = finding(checked(text), "gang-undersized")
    assert "3 of the 4 executors" in found["message"]
    assert TASK_GROUPS in text.splitlines()[found["location"]["line"] - 1]
