import json
import shlex

import yaml

from tests.core.objects import quota
from tests.formats.helpers import SAMPLES

WANTED = ("size", "--language", "python", "--executor-pod-memory", "8Gi", "--executors", "5")


def test_size_prints_the_conf_and_on_request_its_reasons(folder):
    printed = folder.run(*WANTED, "--explain").stdout
    assert "spark.executor.memory=5852m\n  spark.executor.memoryOverhead=2340m" in printed
    assert "5853 would need 8194" in printed


def test_size_writes_json_or_any_format(folder):
    assert json.loads(folder.run(*WANTED, "-o", "json").stdout)["executor"]["count"] == 5
    executor = yaml.safe_load(folder.run(*WANTED, "-o", "kubeflow").stdout)["spec"]["executor"]
    assert (executor["memory"], executor["instances"]) == ("5852m", 5)


def test_size_exits_with_1_on_an_error(folder):
    done = folder.run(*WANTED, "--executor-memory", "8g")
    assert (done.exit_code, "conflicting-settings" in done.stdout) == (1, True)


def test_a_printed_proposal_and_the_printed_quota_each_make_the_job_fit(folder):
    folder.write("job.yaml", SAMPLES["kubeflow.yaml"])
    folder.write("q.yaml", yaml.safe_dump(quota({"limits.memory": "16Gi"}, namespace="analytics")))
    assert folder.run("check", "job.yaml", "--snapshot=q.yaml").exit_code == 1

    printed = folder.run("propose", "job.yaml", "--snapshot=q.yaml").stdout
    changes = shlex.split(next(line for line in printed.splitlines() if "--changes" in line))
    folder.run("export", "job.yaml", *changes, "--out=fitted.yaml")
    assert folder.run("check", "fitted.yaml", "--snapshot=q.yaml").exit_code == 0

    folder.write("r.yaml", folder.run("propose", "job.yaml", "--snapshot=q.yaml", "-oquota").stdout)
    assert folder.run("check", "job.yaml", "--snapshot=r.yaml").exit_code == 0


def test_propose_needs_something_to_fit_and_exits_with_1_if_nothing_does(folder):
    folder.write("job.yaml", SAMPLES["kubeflow.yaml"])
    assert folder.run("propose", "job.yaml").exit_code == 2
    assert folder.run("propose", "job.yaml", "--memory", "1Gi").exit_code == 1
    assert folder.run("propose", "job.yaml", "--memory", "64Gi").exit_code == 0
