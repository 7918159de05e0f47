"""A key that is given twice: kubectl keeps the last."""

import json
import subprocess

import pytest

from sizing.checking.fix import fix
from tests.checking.helpers import checked, checked_all, files_of, gate_of
from tests.core.helpers import cases, codes, finding
from tests.formats.helpers import changed_lines, edited, job_in, kubeflow, pods_in
from tests.support.programs import program

TWICE = kubeflow("executor:", "  memory: 2g", "  cores: 3", "  memory: 6g")
SECTIONS = kubeflow("executor: {memory: 2g, cores: 3}", "executor: {memory: 6g}")


def test_the_last_is_sized_and_the_first_is_pointed_out():
    result = checked(TWICE)
    found = finding(result, "ignored-setting")
    assert (result["ok"], result["executor"]["memory_mib"]["heap"]) == (True, 6144)
    assert (found["setting"], found["location"]["line"]) == ("An earlier spec.executor.memory", 9)


@pytest.mark.parametrize("text", **cases(value=TWICE, section=SECTIONS))
def test_it_is_the_job_that_kubectl_would_send(text, tmp_path):
    (config := tmp_path / "kubeconfig").write_text("apiVersion: v1\nkind: Config\n")
    command = [
        program("kubectl"),
        "--kubeconfig",
        config,
        "label",
        "--local",
        "-f-",
        "-ojson",
        "a=b",
    ]
    sent = subprocess.run(command, input=text, capture_output=True, text=True, check=True).stdout
    assert json.loads(sent)["spec"]["executor"]["memory"] == "6g"
    assert pods_in(job_in(text)) == pods_in(job_in(sent))


def test_only_the_job_that_has_it_is_warned():
    items = [json.dumps({"conf": {"spark.executor.memory": "2g"}})] * 2
    items[1] = items[1].replace('{"spark', '{"spark.executor.memory": "1g", "spark')
    assert [codes(each) for each in checked_all(f"[{', '.join(items)}]")] == [
        [],
        ["ignored-setting"],
    ]


def test_an_edit_changes_the_one_that_wins():
    after = edited(TWICE, {"conf": {"spark.executor.memory": "7g"}})
    assert changed_lines(TWICE, after) == ["-    memory: 6g", "+    memory: 7g"]


def test_removing_the_setting_does_not_bring_the_first_back():
    assert "memory" not in edited(TWICE, {"conf": {"spark.executor.memory": None}})


@pytest.mark.parametrize(
    ("text", "loser"),
    **cases(
        block=(TWICE, "    memory: 2g\n"),
        flow=(kubeflow("executor: {memory: 2g, memory: 6g}"), "memory: 2g, "),
        section=(SECTIONS, "  executor: {memory: 2g, cores: 3}\n"),
    ),
)
def test_a_fix_removes_the_one_that_loses(text, loser):
    [fixed] = fix(files_of({"job.yaml": text}), gate_of())
    assert fixed.text == text.replace(loser, "")
