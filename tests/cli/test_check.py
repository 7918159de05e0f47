import json
import os
import subprocess
import sys
from xml.etree import ElementTree

import pytest
import yaml

from tests.core.objects import quota
from tests.formats.helpers import SAMPLES, kubeflow, script
from tests.support.programs import ROOT

SOUND = SAMPLES["kubeflow.yaml"]
WRONG = kubeflow("executor: {memory: 1.5g}")
WARNED = kubeflow("executor: {memory: 8g, memoryOverhead: 400m}")


def test_the_table_shows_the_pods_and_their_memory(folder):
    folder.write("jobs/etl.yaml", SOUND)
    done = folder.run("check", "jobs")
    assert done.exit_code == 0
    [executors] = [line for line in done.stdout.splitlines() if "executor" in line]
    assert "3 x 2 cpu, 5734Mi" in executors
    assert "█" * 14 + "▒" * 6 + "  4096 heap + 1638 overhead" in executors


@pytest.mark.parametrize(
    ("text", "fail_on", "code"),
    [(WRONG, "error", 1), (WRONG, "never", 0), (WARNED, "error", 0), (WARNED, "warning", 1)],
    ids=["error", "never", "warning-passes", "warning-fails"],
)
def test_the_exit_code_follows_fail_on(folder, text, fail_on, code):
    assert folder.run("check", "-", "--fail-on", fail_on, stdin=text).exit_code == code


@pytest.mark.parametrize(
    ("arguments", "named"),
    [
        (["missing.yaml"], "missing.yaml"),
        (["job.yaml", "--var", "x"], "NAME=VALUE"),
        (["job.yaml", "--snapshot", "job.yaml"], "None of its objects"),
        (["job.yaml", "--policy", "job.yaml"], "job.yaml: "),
        (["job.yaml", "--report", "no/such/folder"], "Cannot write"),
    ],
)
def test_wrong_usage_exits_with_2(folder, arguments, named):
    folder.write("job.yaml", SOUND)
    done = folder.run("check", *arguments)
    assert (done.exit_code, named in done.stderr) == (2, True)


def test_github_annotations_stand_on_the_line(folder):
    folder.write("a,b.yaml", WRONG)
    first = folder.run("check", ".", "-o", "github").stdout.splitlines()[0]
    assert first.startswith("::error file=a%2Cb.yaml,line=8,title=invalid-size::")


def test_junit_has_a_case_for_each_job(folder):
    folder.write("a.yaml", SOUND)
    folder.write("b.yaml", WRONG)
    done = folder.run("check", ".", "-o", "junit", "--report", "report.xml")
    suite = ElementTree.fromstring(folder.read("report.xml"))[0]
    assert (suite.get("tests"), suite.get("failures")) == ("2", "1")
    assert suite.find("testcase[@file='b.yaml']/failure").get("type") == "invalid-size"
    assert "Failed: 2 jobs" in done.stdout


@pytest.mark.parametrize("output", ["table", "github", "junit", "markdown"])
def test_a_users_text_stays_text_in_every_output(folder, output):
    name = "a\n::error::b\x1b[2J|<img>@team"
    folder.write("job.json", json.dumps({"name": name, "conf": {f"spark.driver.mem{name}": "1"}}))
    printed = folder.run("check", "job.json", "-o", output).stdout
    assert "team" in printed
    assert "\n::error::" not in printed and "\x1b" not in printed
    if output in ("junit", "markdown"):
        assert "<img>" not in printed
    if output == "markdown":
        assert "@team" not in printed and "2J|" not in printed


def test_a_snapshot_gives_a_verdict_on_either_basis(folder):
    folder.write("job.yaml", SOUND)
    busy = quota({"pods": "5"}, {"pods": "2"}, namespace="analytics")
    folder.write("cluster.yaml", yaml.safe_dump(busy))
    for basis, verdict in (("now", "partial"), ("empty", "fits")):
        done = folder.run("check", ".", "--snapshot=cluster.yaml", f"--basis={basis}", "-ojson")
        assert [each["fit"]["verdict"] for each in json.loads(done.stdout)["results"]] == [verdict]


def test_the_nearest_policy_applies_from_any_working_folder(folder, monkeypatch):
    folder.write("sparkgauge.toml", 'exclude = ["jobs/old"]\nbudgets.max_pod_memory = "4Gi"')
    folder.write("jobs/etl.yaml", SOUND)
    folder.write("jobs/old/etl.yaml", WRONG)
    monkeypatch.chdir("jobs")
    printed = folder.run("check", ".").stdout
    assert "error over-budget  etl.yaml:37" in printed and "invalid-size" not in printed


def test_a_sites_defaults_are_no_job_of_their_own(folder):
    folder.write("spark-defaults.conf", "spark.executor.memory 3g\n")
    folder.write("run.sh", script(""))
    done = folder.run("check", ".", "--defaults", "spark-defaults.conf", "-o", "json")
    [result] = json.loads(done.stdout)["results"]
    assert result["executor"]["memory_mib"]["heap"] == 3072


def test_a_job_cannot_make_the_check_read_outside_its_folders(folder, monkeypatch):
    folder.write("private.conf", "spark.private value\n")
    folder.write("repository/run.sh", script("--properties-file ../private.conf"))
    monkeypatch.chdir("repository")
    [result] = json.loads(folder.run("check", ".", "-o", "json").stdout)["results"]
    assert (result["conf"], result["findings"][0]["code"]) == ({}, "incomplete-job")


def test_it_needs_neither_django_nor_a_unicode_console():
    program = (
        "import sys; sys.modules.update(django=None, celery=None, kubernetes=None)\n"
        "from sparkgauge.cli import main; main()"
    )
    command = [sys.executable, "-c", program, "check", "tests/samples/kubeflow.yaml"]
    environment = os.environ | {"PYTHONIOENCODING": "cp1252"}
    assert b"4096 heap" in subprocess.check_output(command, cwd=ROOT, env=environment)
