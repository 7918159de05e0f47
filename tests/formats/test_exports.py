import ast
import json
import os
import subprocess
import sys

import javaproperties
import pytest
import yaml

from sizing.core.edits.changes import apply
from sizing.core.findings import JobRejected
from sizing.core.job.parsing import parse_job
from sizing.formats.exporting import export
from tests.checking.helpers import checked
from tests.core.helpers import ROLES, cases, recordings
from tests.formats.helpers import SAMPLES, job_in, pods_in

READABLE = ("kubeflow", "stackable", "apache", "spark-submit", "properties", "json", "yaml")
AWKWARD = [
    "it's",
    'say "hi"',
    "$(touch pwned) `touch pwned`",
    "two\nlines\r\n- x: 1",
    "a: b # c",
    "back\\slash\\",
    "*; ! & | > ~",
    "$HOME ${X:-y} {{ ds }}",
    "{{ .Values.x }}",
    "Z\u00fcrich \U0001f680 \u2028 \x85",
    "no",
    "0755",
    "1e3",
    "TEMPLATE",
    "# sparkgauge: language=r",
    "",
]
AWKWARD_CONF = {f"spark.app.value{at}": value for at, value in enumerate(AWKWARD)}
AWKWARD_JOB = parse_job({"conf": AWKWARD_CONF, "app": {"arguments": AWKWARD}})


def without_cpu_limits(pods):
    for role in ROLES:
        for part in ("container", "pod"):
            pods[role][part]["limits"].pop("cpu", None)
    return pods


@pytest.mark.parametrize("format_name", READABLE)
def test_an_export_reads_back_to_the_same_pods(format_name):
    recorded = recordings("spark/pods.jsonl.gz")
    sound = [c for c in recorded if c["deploy_mode"] == "cluster" and "error" not in c["observed"]]
    for case in sound[READABLE.index(format_name) :: 20]:
        job = parse_job({name: case[name] for name in ("spark_version", "language", "conf")})
        pods = [pods_in(job), pods_in(job_in(export(job, format_name).text))]
        if format_name == "stackable":  # That operator always sets a cpu limit.
            pods = list(map(without_cpu_limits, pods))
        assert pods[0] == pods[1], case["id"]


@pytest.mark.parametrize("format_name", ["kubeflow", "apache", "spark-submit", "json", "yaml"])
@pytest.mark.parametrize("name", [name for name in SAMPLES if name != "connect.yaml"])
def test_a_converted_file_has_the_same_pods(name, format_name):
    job = job_in(SAMPLES[name])
    assert pods_in(job_in(export(job, format_name).text)) == pods_in(job)


def test_a_real_shell_gives_awkward_values_back_unchanged(tmp_path):
    fake = tmp_path / "spark-submit"
    fake.write_text(f"#!{sys.executable}\nimport json, sys\nprint(json.dumps(sys.argv[1:]))\n")
    fake.chmod(0o755)
    environment = [{"name": f"V{at}", "value": value} for at, value in enumerate(AWKWARD)]
    template = {"containers": [{"env": environment}]}
    job = apply(AWKWARD_JOB, {"name": AWKWARD[2], "executor": {"template": template}})
    (tmp_path / "job.sh").write_bytes(export(job, "spark-submit").text.encode())

    path = {"PATH": f"{tmp_path}{os.pathsep}{os.environ['PATH']}"}
    words = json.loads(subprocess.check_output(["sh", "job.sh"], cwd=tmp_path, env=path))

    assert words[-len(AWKWARD) :] == AWKWARD
    assert words[words.index("--name") + 1] == AWKWARD[2]
    conf = dict(words[at + 1].split("=", 1) for at, word in enumerate(words) if word == "--conf")
    assert AWKWARD_CONF.items() <= conf.items()
    written = (tmp_path / conf["spark.kubernetes.executor.podTemplateFile"]).read_bytes()
    assert yaml.safe_load(written)["spec"]["containers"][0]["env"] == environment
    assert not (tmp_path / "pwned").exists()


@pytest.mark.parametrize(
    ("format_name", "settings_in"),
    **cases(
        kubeflow=("kubeflow", lambda text: yaml.safe_load(text)["spec"]["sparkConf"]),
        apache=("apache", lambda text: yaml.safe_load(text)["spec"]["sparkConf"]),
        properties=("properties", javaproperties.loads),
        python=("python", lambda text: ast.literal_eval(ast.parse(text).body[0].value)),
        yaml=("yaml", lambda text: yaml.safe_load(text)["conf"]),
    ),
)
def test_another_parser_gives_awkward_values_back_unchanged(format_name, settings_in):
    assert AWKWARD_CONF.items() <= settings_in(export(AWKWARD_JOB, format_name).text).items()


def test_what_is_not_carried_over_is_listed_and_written_in_the_file():
    exported = export(job_in(SAMPLES["kubeflow.yaml"]), "apache")
    assert {"spec.restartPolicy", "spec.driver.env"} <= set(exported.not_carried)
    assert "spec.driver.memory" not in exported.not_carried
    assert exported.text.startswith("# Not carried over: ")
    assert "schedule.cron" in export(job_in(SAMPLES["scheduled.yaml"]), "spark-submit").not_carried


def test_what_a_format_needs_and_the_job_lacks_is_a_placeholder():
    exported = export(parse_job({}), "kubeflow")
    assert exported.notes == ("Replace the placeholders: the name, the image, the main file.",)
    assert checked(exported.text)["executor"]["count"] == 2


def test_the_list_of_changed_settings():
    original = parse_job({"conf": {"spark.executor.memoryOverhead": "1g", "spark.a": "b"}})
    changes = {"spark.executor.memory": "2g", "spark.executor.memoryOverhead": None}
    text = export(apply(original, {"conf": changes}), "changes", original=original).text
    assert text == "# remove spark.executor.memoryOverhead\nspark.executor.memory=2g\n"


@pytest.mark.parametrize(
    ("job", "format_name", "cause"),
    **cases(
        raised_limit=({"executor": {"memory_limit": "9Gi"}}, "apache", "executor.memory_limit"),
        name=({"name": "Nightly ETL"}, "kubeflow", "refuses the name"),
        mask=({"conf": {"spark.a.token": "*********(redacted)"}}, "properties", "spark.a.token"),
        no_pods=({"executor": {"pod_memory": "1Mi"}}, "kubeflow", "450 MiB"),
        no_schedule=({}, "kubeflow-scheduled", "no schedule"),
        main_file_like_an_option=({"app": {"main_file": "--kill"}}, "spark-submit", "an option"),
    ),
)
def test_what_cannot_be_written_is_refused_with_its_cause(job, format_name, cause):
    with pytest.raises(JobRejected, match=cause):
        export(parse_job(job), format_name)
