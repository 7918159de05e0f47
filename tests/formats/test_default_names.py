from textwrap import indent

import pytest

from tests.checking.helpers import checked
from tests.core.helpers import cases, finding
from tests.formats.helpers import kubeflow


def job(metadata):
    return kubeflow().replace("metadata: {name: etl}", f"metadata:\n  {metadata}")


F_STRING = job("name: {JOB}").replace("{}", "{{}}")


def workflow(metadata):
    return (
        "kind: WorkflowTemplate\nspec:\n  arguments: {parameters: [{name: job, value: myJob}]}\n"
        "  templates:\n  - resource:\n      manifest: |\n" + indent(job(metadata), " " * 8)
    )


def here_document(assignment):
    return f"#!/bin/sh\n{assignment}\nkubectl apply -f - <<EOF\n{job('name: $JOB-1')}EOF\n"


@pytest.mark.parametrize(
    "text",
    **cases(
        argo=workflow("name: '{{workflow.parameters.job}}'"),
        argo_prefix=workflow("generateName: '{{workflow.parameters.job}}-'"),
        jinja=job("name: {{ job | default('myJob') }}"),
        shell=here_document("JOB=${1:-myJob}"),
        python=f'import os\nJOB = os.getenv("JOB", "myJob")\napi.post(f"""{F_STRING}""")\n',
    ),
)
def test_a_default_that_is_no_name_is_only_noted(text):
    result = checked(text)
    assert result["ok"] and "myJob" in finding(result, "assumed-value")["message"]


@pytest.mark.parametrize(
    "text",
    **cases(
        assigned=here_document("JOB=myJob"),
        beside_the_default=workflow("name: '{{workflow.parameters.job}}_daily'"),
    ),
)
def test_a_name_that_no_caller_can_mend_is_an_error(text):
    assert finding(checked(text), "invalid-setting")["severity"] == "error"
