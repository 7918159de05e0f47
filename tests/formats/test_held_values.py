import pytest

from sizing.core.findings import JobRejected
from tests.checking.helpers import checked, checked_folder
from tests.core.helpers import cases, finding
from tests.formats.helpers import edited, kubeflow, script
from tests.formats.hosts.test_containers import pod
from tests.formats.test_emr import FILE, START

HEAP = {"conf": {"spark.executor.memory": "6g"}}
COMMAND = "spark-submit --executor-memory $HEAP a.py\n"


@pytest.mark.parametrize(
    ("text", "holder", "options"),
    **cases(
        open=(kubeflow("executor: {memory: '{{ params.heap }}'}"), "{{ params.heap }}", {}),
        given=(kubeflow("executor: {memory: $H}"), "$H", {"variables": {"H": "4g"}}),
        default=(script("--executor-memory ${H:-4g}"), "${H:-4g}", {}),
        shared=(f"HEAP=4g\n{COMMAND}{COMMAND}", "$HEAP", {}),
        in_part=(script("--executor-memory ${GB}g", before="GB=4"), "${GB}", {}),
        sourced=(f". env.sh\n{COMMAND}", "$HEAP", {"files": {"env.sh": "HEAP=4g"}}),
        named_file=(
            f"{START} --cli-input-json file://r.json",
            "r.json",
            {"files": {"file://r.json": FILE}},
        ),
    ),
)
def test_a_value_from_elsewhere_is_left_with_what_to_set_where(text, holder, options):
    with pytest.raises(JobRejected) as refusal:
        edited(text, HEAP, **options)
    assert f"in {holder}, set spark.executor.memory to 6g" in refusal.value.findings[0].fix


@pytest.mark.parametrize(
    "text",
    **cases(
        script=f'export HEAP="4g"\n{COMMAND}',
        here_document="HEAP=4g\nkubectl apply -f - <<EOF\n"
        + kubeflow("executor:", "  memory: ${HEAP}")
        + "EOF\n",
        env=pod(
            "env:",
            "- name: HEAP",
            "  value: 4g",
            "args: [spark-submit, --executor-memory, $(HEAP), a.py]",
        ),
    ),
)
def test_a_variable_of_one_setting_changes_where_it_is_assigned(text):
    after = edited(text, HEAP | {"executor": {"instances": 3}})
    assert text.count("HEAP") == after.count("HEAP") and "4g" not in after
    executor = checked(after)["executor"]
    assert (executor["count"], executor["memory_mib"]["heap"]) == (3, 6144)


@pytest.mark.parametrize(
    "source", [". ./env.sh", 'source "$(dirname "$0")/env.sh"', ". $DIR/env.sh"]
)
def test_a_sourced_file_beside_the_script_gives_its_variables(source):
    files = {
        "jobs/run.sh": script('"${A[@]}" --executor-memory $HEAP', before=f"HEAP=1g; {source}"),
        "jobs/env.sh": "HEAP=3g\nA=(--num-executors 5)\nexport SPARK_EXECUTOR_CORES=2\n",
    }
    [result] = checked_folder(files)["results"]
    executor = result["executor"]
    assert (executor["count"], executor["cores"], executor["memory_mib"]["heap"]) == (5, 2, 3072)
    assert {each["severity"] for each in result["findings"]} == {"info"}


def test_a_file_that_sources_itself_ends():
    files = {"run.sh": f"#!/bin/sh\nHEAP=1g\n. run.sh\n. run.sh\n{COMMAND}"}
    [result] = checked_folder(files)["results"]
    assert "sourced" in finding(result, "incomplete-job")["message"]
