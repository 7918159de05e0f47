"""Stackable's SparkConnectServer. The figures follow the operator's connect/ folder."""

import pytest

from sizing.core.edits.changes import apply
from sizing.formats.masking import masked_text
from sizing.formats.source import Source
from tests.checking.helpers import checked
from tests.formats.helpers import changed_lines, edited, job_in, pods_in

BARE = """\
apiVersion: spark.stackable.tech/v1alpha1
kind: SparkConnectServer
metadata: {name: shared}
spec:
  image: {productVersion: 4.0.1}
"""
SERVER = f"""{BARE}\
  args:
  - --conf spark.executor.cores=3
  server:
    config:
      resources:
        cpu: {{min: "1", max: "2"}}
        memory: {{limit: 3Gi}}
      logging: {{enableVectorAgent: true}}
    configOverrides:
      spark-defaults.conf:
        spark.executor.instances: "9"
        spark.db.password: hunter22
  executor:
    config:
      resources:
        cpu: {{min: "2", max: "3"}}
        memory: {{limit: 4096M}}
      logging: {{enableVectorAgent: true}}
    configOverrides:
      spark-defaults.conf:
        spark.executor.instances: "4"
        spark.executor.cores: "2"
"""


def test_the_defaults():
    result = checked(BARE)
    executor, [server] = result["executor"], result["other_pods"]
    assert (result["ok"], result["driver"], executor["count"]) == (True, None, 2)
    assert executor["pod"]["requests"] == {"cpu": "1", "memory": "1024Mi"}
    assert server["pod"] == {
        "requests": {"cpu": "250m", "memory": "1024Mi"},
        "limits": {"cpu": "1", "memory": "1024Mi"},
    }
    assert result["objects"]["statefulsets.apps"] == 1


def test_the_limit_is_the_heap_and_only_the_server_gets_vector():
    result = checked(SERVER)
    executor, [server] = result["executor"], result["other_pods"]
    assert (executor["count"], executor["cores"], executor["memory_mib"]["heap"]) == (4, 3, 4096)
    assert executor["pod"]["requests"] == {"cpu": "2", "memory": "4096Mi"}
    assert server["pod"]["requests"] == {"cpu": "1250m", "memory": "3200Mi"}
    ignored = [each for each in result["findings"] if each["code"] == "ignored-setting"]
    assert sorted(each["location"]["line"] for each in ignored) == [16, 27]


def test_the_servers_overrides_lose_to_the_operators_executor_settings():
    result = checked(
        SERVER.replace("spark.db.password: hunter22", "spark.executor.memoryOverhead: 1g")
    )
    assert result["executor"]["memory_mib"]["overhead"] == 0
    assert any("memoryOverhead has no effect" in each["message"] for each in result["findings"])


@pytest.mark.parametrize(
    ("changes", "line"),
    [
        ({"conf": {"spark.executor.memory": "6g"}}, "memory: {limit: 6G}"),
        ({"conf": {"spark.executor.cores": "2"}}, '- "--conf spark.executor.cores=2"'),
        ({"executor": {"instances": 7}}, 'spark.executor.instances: "7"'),
        ({"executor": {"cpu_limit": "4"}}, 'cpu: {min: "2", max: "4"}'),
    ],
)
def test_an_edit_changes_the_line_that_wins(changes, line):
    _, written = changed_lines(SERVER, edited(SERVER, changes))
    assert written[1:].strip() == line


@pytest.mark.parametrize("text", [BARE, SERVER], ids=["bare", "full"])
def test_pods_are_resized_in_place(text):
    template = job_in(text).as_json()["server"]["template"]
    for side in template["containers"][0]["resources"].values():
        side["memory"] = "5Gi"
    changes = {"executor": {"pod_memory": "8Gi"}, "server": {"template": template}}
    written = edited(text, changes)
    assert pods_in(job_in(written)) == pods_in(apply(job_in(text), changes))
    assert "limit: 5Gi" in written and "podOverrides" not in written


def test_secrets_are_masked():
    text = SERVER.replace("cores=3", "cores=3 --conf spark.s3.secret.key=tiger123")
    shown = masked_text(Source("job.yaml", text)) + str(checked(text))
    assert "hunter22" not in shown and "tiger123" not in shown
