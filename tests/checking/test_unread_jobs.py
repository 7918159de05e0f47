import pytest

from tests.checking.helpers import checked, checked_folder
from tests.core.helpers import cases, finding
from tests.formats.helpers import kubeflow, script


@pytest.mark.parametrize(
    ("text", "cause", "line"),
    **cases(
        jinja=(kubeflow("driver:", "  memory: {{ heap }}"), "{{ heap }}", 9),
        for_sed=(kubeflow("driver:", "  memory: <HEAP>"), "<HEAP>", 9),
        for_kustomize=(kubeflow("driver:", "  memory: $(HEAP)"), "$(HEAP)", 9),
        argument=(script('--executor-memory "$1"'), "$1", 3),
        deploy_mode=(script("--deploy-mode $MODE"), "$MODE", 3),
        jinja_block=(
            kubeflow("driver:", "  {% if big %}", "  memory: 8g", "  {% endif %}"),
            "Jinja block",
            10,
        ),
        section=(kubeflow("sparkConf: {{ conf | tojson }}"), "{{ conf | tojson }}", 8),
    ),
)
def test_a_placeholder_warns_in_a_folder_and_fails_in_a_named_file(text, cause, line):
    report = checked_folder({"good.yaml": kubeflow(), "open.yaml": text})
    found = finding(report["results"][1], "unread-job")
    assert report["ok"] and report["results"][1]["totals"] is None
    assert cause in found["message"]
    assert found["location"] == {"file": "open.yaml", "line": line}
    assert not checked(text)["ok"]


def test_a_wrong_value_beside_a_placeholder_still_fails():
    text = kubeflow("driver: {memory: $HEAP}", "executor: {memory: 1.5g}")
    [result] = checked_folder({"job.yaml": text})["results"]
    assert [each["code"] for each in result["findings"]] == ["invalid-size", "unread-job"]
