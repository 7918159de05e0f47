import pytest

from tests.checking.helpers import checked, checked_folder
from tests.core.helpers import cases, finding
from tests.formats.helpers import kubeflow

JOB = kubeflow("image: spark:TAG", "executor:", "  memory: 4g", "  instances: 2")
APPLY = "kubectl apply -f -"

RESIZING = {
    "value": "sed 's/4g/8g/'",
    "field": 'sed -e s/TAG/1/ -e "s|instances: .*|instances: $N|"',
    "class": "sed -E 's/[0-9]+g/8g/g'",
    "dropped": "sed '/memory/d'",
    "added": r"sed '/executor:/a\    cores: 4'",
    "by_number": "sed 11d",
    "yq": "yq '.spec.executor.instances = 9'",
    "merge": "yq '. * load(\"big.yaml\")'",
    "awk": "awk '{sub(/4/, 8)} 1'",
    "own_program": "./tune.py",
}
HARMLESS = {
    "image": "sed 's/TAG/1.2/g'",
    "whole_image": 'sed "s#image: .*#image: $IMAGE#"',
    "variable": r'sed "s/\${RUN}/$RUN/"',
    "yq_image": "yq '.spec.executor.image = \"a\"'",
    "comments": "grep -v '^#'",
    "envsubst": "envsubst",
    "tee": "tee job.log",
}


def unfollowed(script):
    result = checked(f"#!/bin/bash\n{script}\n")
    assert result["executor"]["count"] == 2
    return [each["message"] for each in result["findings"] if each["code"] == "incomplete-job"]


@pytest.mark.parametrize("command", RESIZING.values(), ids=RESIZING)
def test_a_filter_that_may_resize_a_here_document_is_named(command):
    [message] = unfollowed(f"cat <<EOF | {command} | {APPLY}\n{JOB}EOF")
    assert "on line 2, brings in changes that are not followed" in message


@pytest.mark.parametrize("command", HARMLESS.values(), ids=HARMLESS)
def test_one_that_cannot_is_not(command):
    assert unfollowed(f"cat <<EOF | {command} | {APPLY}\n{JOB}EOF") == []
    report = checked_folder({"job.yaml": JOB, "run.sh": f"cat job.yaml | {command} | {APPLY}\n"})
    assert report["jobs"] == {"found": 1, "sized": 1}


@pytest.mark.parametrize(
    "script",
    **cases(
        read_by_sed=f"sed s/4g/8g/ <<EOF | {APPLY}\n{JOB}EOF",
        in_a_file=f"cat > j.yaml <<EOF\n{JOB}EOF\nsed -i '' s/4g/8g/ j.yaml",
        in_a_variable=f"M='{JOB}'\necho \"$M\" |\n  sed s/4g/8g/ | {APPLY}",
        captured=f'M=$(cat <<EOF\n{JOB}EOF\n)\necho "$M" | sed s/4g/8g/ | {APPLY}',
        from_a_function=f"job() {{\ncat <<EOF\n{JOB}EOF\n}}\njob | sed s/4g/8g/ | {APPLY}",
    ),
)
def test_the_text_is_followed_to_its_filter(script):
    [message] = unfollowed(script)
    assert message.startswith("The sed, on line")


def test_a_filter_of_another_text_is_not_named():
    assert unfollowed(f"{APPLY} <<EOF\n{JOB}EOF\nsed s/4g/8g/ db.yaml | {APPLY}") == []


@pytest.mark.parametrize(
    ("name", "text", "line"),
    **cases(
        script=("run.sh", f'#!/bin/sh\nF=k8s/job.yaml\nsed s/4g/8g/ "$F" | {APPLY}\n', 3),
        redirected=("run.sh", f"sed s/4g/8g/ < job.yaml | {APPLY}\n", 1),
        in_place=("run.sh", "yq -i '.spec.executor.memory = \"8g\"' $HERE/job.yaml\n", 1),
        makefile=("Makefile", f"big:\n\tcat k8s/job.yaml \\\n\t | sed s/4g/8g/ | {APPLY}\n", 3),
        ci=("ci.yaml", f'steps:\n  - run: "sed s/4g/8g/ k8s/job.yaml | {APPLY}"\n', 2),
        helm=("run.sh", "helm install a ./chart --set executor.memory=8g\n", 1),
        patch=("run.sh", "kubectl patch sparkapp etl -p 'spec: {executor: {cores: 8}}'\n", 1),
    ),
)
def test_a_command_that_may_resize_another_files_job_is_unread(name, text, line):
    report = checked_folder({"k8s/job.yaml": JOB, name: text})
    assert report["jobs"] == {"found": 2, "sized": 1}
    found = finding(report["results"][1], "unread-job")
    assert found["location"] == {"file": name, "line": line}


@pytest.mark.parametrize(
    ("job", "command"),
    **cases(
        placeholder=(JOB.replace("4g", "__HEAP__"), f"sed s/__HEAP__/8g/ job.yaml | {APPLY}"),
        only_read=(JOB, "yq .spec.executor.memory job.yaml; sed -n /memory/p job.yaml"),
        only_shown=(JOB, "cat job.yaml | grep memory | awk '{print $2}'; kubectl get pods"),
        other_chart=(JOB, "helm install a ./chart --set driver.image=b"),
    ),
)
def test_a_job_is_not_reported_twice(job, command):
    assert checked_folder({"job.yaml": job, "run.sh": command})["jobs"]["found"] == 1
