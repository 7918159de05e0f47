import pytest
import yaml

from tests.formats.helpers import SAMPLES, job_in, kubeflow, manifest, pods_in

SOUND = SAMPLES["kubeflow.yaml"]


def test_a_file_is_changed_in_place(folder):
    folder.write("job.yaml", SOUND)
    folder.run("export", "job.yaml", "--set", "executor.instances=7", "--out", "job.yaml")
    assert folder.read("job.yaml") == SOUND.replace("instances: 3", "instances: 7")


@pytest.mark.parametrize(
    ("setting", "code", "exit_code"),
    [
        ("spark.executor.cores=4", "cpu-request-above-limit", 1),
        ("spark.executor.memoy=8g", "ignored-setting", 0),
    ],
)
def test_what_a_change_breaks_is_said(folder, setting, code, exit_code):
    done = folder.run("export", "-", "--set", setting, stdin=SOUND)
    assert (code in done.stderr, done.exit_code) == (True, exit_code)


def test_a_conversion_says_that_it_runs_no_shell_expression(folder):
    done = folder.run(
        "export", "-", "--to", "kubeflow", stdin='spark-submit --deploy-mode cluster a.py "$(date)"'
    )
    assert "as plain text" in done.stderr


def test_a_conversion_prints_the_file_and_says_apart_what_it_left(folder):
    done = folder.run("export", "-", "--to", "spark-submit", stdin=SOUND)
    assert pods_in(job_in(done.stdout)) == pods_in(job_in(SOUND))
    assert "spec.restartPolicy" in done.stderr


def test_fresh_brings_an_old_manifest_to_todays_shape(folder):
    old = manifest("stackable", "sparkImage: spark:3.3.0", "executor: {instances: 3, memory: 2g}")
    executor = yaml.safe_load(folder.run("export", "-", "--fresh", stdin=old).stdout)["spec"]
    assert executor["executor"]["replicas"] == 3
    assert executor["executor"]["config"]["resources"]["memory"]["limit"] == "2867Mi"


def test_one_of_several_jobs_has_to_be_chosen(folder):
    folder.write("jobs.yaml", f"{SOUND}---\n{kubeflow()}")
    assert "--job: nightly-etl, etl" in folder.run("export", "jobs.yaml").stderr
    done = folder.run("export", "jobs.yaml", "--job", "etl", "--to", "yaml")
    assert yaml.safe_load(done.stdout)["name"] == "etl"


def test_a_refused_export_leaves_the_file_alone(folder):
    folder.write("job.yaml", SOUND)
    done = folder.run("export", "job.yaml", "--set=executor.pod_memory=1Mi", "--out=job.yaml")
    assert (done.exit_code, folder.read("job.yaml")) == (1, SOUND)
    assert "heap-too-small" in done.stderr


@pytest.mark.parametrize(
    ("option", "named"),
    [
        ("--set=executor.memory=4g", "Set spark.executor.memory"),
        ("--set=executor.instances=many", "executor.instances"),
        ("--changes={", "--changes"),
        ("--changes=[]", "Expected an object"),
    ],
)
def test_a_malformed_change_is_wrong_usage(folder, option, named):
    done = folder.run("export", "-", option, stdin=SOUND)
    assert (done.exit_code, named in done.stderr) == (2, True)
