import difflib
from pathlib import Path

from sizing.core.edits.changes import apply
from sizing.core.size import size
from sizing.formats.exporting import SOURCE, export
from sizing.formats.reading import read_strictly
from sizing.formats.source import ReadOptions, Source
from tests.core.helpers import ROLES, as_json

SAMPLES_FOLDER = Path(__file__).resolve().parents[1] / "samples"
SAMPLE_NAMES = (
    *("kubeflow.yaml", "scheduled.yaml", "connect.yaml", "stackable.yaml", "apache.yaml"),
    *("submit.sh", "spark-defaults.conf", "wish.yaml", "job.json"),
)
SAMPLES = {name: (SAMPLES_FOLDER / name).read_text("utf-8") for name in SAMPLE_NAMES}

_HEADERS = {
    "kubeflow": (
        "sparkoperator.k8s.io/v1beta2",
        "type: Python\n  sparkVersion: 3.5.5\n  mainApplicationFile: local:///etl.py",
    ),
    "stackable": ("spark.stackable.tech/v1alpha1", "mode: cluster\n  mainApplicationFile: etl.py"),
    "apache": ("spark.apache.org/v1", "runtimeVersions: {sparkVersion: 3.5.5}"),
}


def manifest(operator, *lines, name="etl"):
    """With these lines in its spec. In a Kubeflow manifest, the first of them is line 8."""
    version, required = _HEADERS[operator]
    header = f"apiVersion: {version}\nkind: SparkApplication\nmetadata: {{name: {name}}}\nspec:\n"
    return header + "".join(f"  {line}\n" for line in (required, *lines))


def kubeflow(*lines, name="etl"):
    lacking = [role for role in ROLES if not any(line.startswith(role) for line in lines)]
    return manifest("kubeflow", *lines, *(f"{role}: {{}}" for role in lacking), name=name)


def script(options, main="local:///etl.py", before=""):
    return f"#!/bin/bash\n{before}\nspark-submit --deploy-mode cluster {options} {main}\n"


def job_in(text, index=0, **options):
    return read_strictly(Source("job", text, ReadOptions(**options)))[index].job


def edited(text, changes, index=0, **options):
    job = apply(job_in(text, index, **options), changes)
    return export(job, SOURCE, Source("job", text, ReadOptions(**options))).text


def changed_lines(before, after):
    lines = difflib.unified_diff(before.splitlines(), after.splitlines(), n=0, lineterm="")
    return [line for line in list(lines)[2:] if not line.startswith("@@")]


def pods_in(job):
    """What a file must get right, as a client sees it."""
    result = as_json(size(job))
    figures = ("count", "max_count", "cores", "memory_mib", "container", "pod")
    return {role: result[role] and {name: result[role][name] for name in figures} for role in ROLES}
