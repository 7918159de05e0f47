"""Files that mention Spark without being a job, and templates that would be one."""

import pytest

from tests.checking.helpers import checked, checked_folder
from tests.core.helpers import cases, finding
from tests.formats.helpers import kubeflow

WRITES_DEFAULTS = "cat >> spark-defaults.conf <<END\nspark.executor.memory 2g\nurl: [a\nEND\n"
HISTORY = "spark.history.ui.port 18080\nspark.eventLog.dir s3a://logs\nspark.master yarn\n"


@pytest.mark.parametrize(
    "text",
    **cases(
        dockerfile=f"# syntax=1\nARG V=3\nFROM --platform=x spark:$V AS a\nRUN {WRITES_DEFAULTS}",
        dockerfile_that_submits='from spark\nRUN spark-submit b.py\nCMD ["spark-submit", "a.py"]\n',
        blank_line_first=f"\n#!/bin/bash\n{WRITES_DEFAULTS}",
        licence_first=f"# Licence\n\n#!/usr/bin/env bash\n{WRITES_DEFAULTS}",
        no_shebang=f"\nset -e\n{WRITES_DEFAULTS}",
        python="\n#!/usr/bin/env python\nrun('spark-submit a.py', {'spark.executor.memory': 1})\n",
        makefile="shell:\n\tpyspark -c spark.executor.memory=2g\n",
        history_server=HISTORY + "spark.history.store.hybridStore.maxMemoryUsage 2g\n",
        history_server_as_yaml="spark.history.ui.port: 18080\n",
        worker="spark.worker.cleanup.enabled true\nspark.deploy.defaultCores 4\n",
        credentials="spark.hadoop.fs.s3a.endpoint minio:9000\n",
    ),
)
def test_it_is_passed_over_in_a_folder(text):
    report = checked_folder({"other": text, "job.yaml": kubeflow()})
    assert [each["location"]["file"] for each in report["results"]] == ["job.yaml"]
    assert report["skipped"]["unrelated"] == 1


def test_a_history_servers_settings_are_no_job_even_when_named():
    assert "No Spark job" in finding(checked(HISTORY), "unreadable-file")["message"]


@pytest.mark.parametrize(
    "text",
    **cases(
        defaults_shared_with_a_history_server=f"{HISTORY}spark.executor.memory 3g\n",
        script_after_a_blank_line="\n#!/bin/sh\ncat > a <<-E\nkind: Pod\nE\nusage: x\n"
        "spark-submit --executor-memory 3g a.py\n",
    ),
)
def test_it_is_a_job(text):
    [result] = checked_folder({"job": text})["results"]
    assert result["executor"]["memory_mib"]["heap"] == 3072


@pytest.mark.parametrize(
    ("text", "advice"),
    **cases(
        helm=(kubeflow("driver: {memory: {{ .Values.heap }}}"), "helm template"),
        go_block=(f"{{{{- range .jobs }}}}\n{kubeflow()}{{{{- end }}}}\n", "helm template"),
        kind=(kubeflow().replace("SparkApplication", "{{ kind }}"), "--var kind="),
        api_version=(kubeflow().replace("sparkoperator.k8s.io/v1beta2", "${API}"), "--var API="),
        erb=(kubeflow().replace("spec:", "<% if on %>\nspec:"), "rendered"),
        terraform=(kubeflow().replace("spec:", "%{ if on }\nspec:"), "rendered"),
        no_separator=(kubeflow() + "apiVersion: v1\nkind: Service\n", "---"),
    ),
)
def test_a_manifest_that_cannot_be_read_says_what_to_give(text, advice):
    [result] = checked_folder({"job.yaml": text})["results"]
    assert advice in result["findings"][0]["fix"]
