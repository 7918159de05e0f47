"""An export's name, its notes, and the namespace that it is meant for."""

import json

import pytest
import yaml

from sizing.core.job.parsing import parse_job
from sizing.formats.exporting import SOURCE, export
from sizing.formats.source import Source
from tests.core.helpers import sized, target_of
from tests.formats.helpers import SAMPLES, job_in, script


@pytest.mark.parametrize(
    ("text", "ending", "media_type"),
    [
        (SAMPLES["kubeflow.yaml"], ".yaml", "application/yaml"),
        (SAMPLES["wish.yaml"], ".yaml", "application/yaml"),
        (json.dumps(yaml.safe_load(SAMPLES["apache.yaml"])), ".json", "application/json"),
        (SAMPLES["job.json"], ".json", "application/json"),
        (SAMPLES["submit.sh"], ".sh", "text/x-shellscript"),
        (SAMPLES["spark-defaults.conf"], ".conf", "text/plain"),
    ],
    ids=["manifest", "wish", "manifest in JSON", "job", "script", "properties"],
)
def test_a_jobs_own_file_is_named_for_what_it_is(text, ending, media_type):
    unnamed = export(job_in(text), SOURCE, Source("", text))
    assert (unnamed.file_name.endswith(ending), unnamed.media_type) == (True, media_type)
    assert export(job_in(text), SOURCE, Source("jobs/a.b", text)).file_name == "a.b"


@pytest.mark.parametrize(
    ("version", "image", "note"),
    [
        (None, "spark:3.5.5", "is written, but its image says 3.5.5"),
        (None, "reports:3.5.5", "is written. Set"),
        ("4.0", "apache/spark:3.5.5-java17", "is 4.0, but the image says 3.5.5"),
        ("3.5", "spark:3.5.5", None),
    ],
)
def test_a_spark_version_that_may_not_be_the_images_is_noted(version, image, note):
    app = {"image": image, "main_file": "local:///a.jar"}
    notes = export(parse_job({"name": "a", "spark_version": version, "app": app}), "kubeflow").notes
    assert [note in each for each in notes] == ([True] if note else [])


def test_a_manifest_in_client_mode_is_noted():
    text = script("")
    assert "client mode" not in str(export(job_in(text), "kubeflow").notes)
    text = text.replace("--deploy-mode cluster", "")
    assert "client mode" in str(export(job_in(text), "kubeflow").notes)


@pytest.mark.parametrize("format_name", ["kubeflow", "spark-submit", "json"])
def test_a_wanted_pod_makes_room_for_a_sidecars_default_memory(format_name):
    limits = [{"type": "Container", "default": {"memory": "1Gi"}}]
    objects = [{"kind": "LimitRange", "spec": {"limits": limits}}]
    template = {"containers": [{"name": "spark"}, {"name": "logs", "image": "logs"}]}
    job = parse_job({"executor": {"pod_memory": "8Gi", "template": template}})
    text = export(job, format_name, target=target_of(objects)).text
    for each in (job, job_in(text)):
        executor = sized(each.as_json(), objects)["executor"]
        assert executor["pod"]["requests"]["memory"] == "8192Mi"
        assert executor["memory_mib"]["total"] == 7168
    assert "LimitRange" in str(export(job, format_name).notes)
