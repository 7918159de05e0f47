"""Holds our exports against the operators' own schemas and examples, on a real API server.

Usage: python -m tests.upstream.verify_exports SAMPLES_DIR

SAMPLES_DIR has crds/, with the CustomResourceDefinitions of the Kubeflow, Stackable and Apache
operators and of Volcano's PodGroup, and manifests/, with examples from those projects. They are
not ours to commit, which is why this is no pytest test.
"""

import re
import sys
import tempfile
from collections import Counter
from pathlib import Path

import yaml

from sizing.checking.fix import fix
from sizing.core.edits.changes import apply
from sizing.core.findings import JobRejected
from sizing.core.job.parsing import parse_job
from sizing.formats.exporting import export
from tests.checking.helpers import files_of, gate_of
from tests.core.helpers import recordings
from tests.formats.helpers import SAMPLES, changed_lines, edited, job_in
from tests.formats.test_exports import AWKWARD_JOB
from tests.formats.test_gangs import gang_job
from tests.support.control_plane import ControlPlane
from tests.support.programs import wait_for

FORMATS = ("kubeflow", "kubeflow-scheduled", "kubeflow-connect", "stackable", "apache", "podgroup")
TEMPLATES = ("driver-template", "executor-template")
SCHEDULE = {"declared": {"schedule": {"cron": "0 * * * *"}}}
MEMORY_CHANGE = {"executor": {"pod_memory": "8Gi"}}
OTHER_CHANGES = [
    {"executor": {"instances": 2, "cpu_limit": "3", "cpu_request": "1500m"}},
    {"conf": {"spark.dynamicAllocation.enabled": True, "spark.dynamicAllocation.maxExecutors": 9}},
    {"scheduler": {"name": "yunikorn", "queue": "root.etl"}},
    {"scheduler": {"name": "volcano", "queue": "etl"}},
]
# The settings themselves, and the sections that may have to be opened for them.
MEMORY_LINE = re.compile(r"(?i)memory|limit:|^. *(sparkConf|config|resources|executor):")
CONTROL = SAMPLES["kubeflow.yaml"].replace("coreLimit", "coreLimitt")


def jobs_to_export(manifests):
    yield from ((name, job_in(text)) for name, text in (SAMPLES | manifests).items())
    yield from ((name, gang_job(name)) for name in ("yunikorn", "volcano", "kueue", "other"))
    yield "awkward", AWKWARD_JOB
    yield "empty", parse_job({})
    for case in recordings("spark/pods.jsonl.gz")[::30]:
        if "error" not in case["observed"]:
            fields = ("spark_version", "language", "deploy_mode", "conf")
            yield case["id"], parse_job({name: case[name] for name in fields})


def fresh_exports(manifests, refusals):
    for name, job in jobs_to_export(manifests):
        has_template = job.driver.template or job.executor.template
        for format_name in (*FORMATS, *(TEMPLATES if has_template else ())):
            wanted = apply(job, SCHEDULE) if format_name == "kubeflow-scheduled" else job
            try:
                yield f"{name} as {format_name}", export(wanted, format_name).text
            except JobRejected as refusal:
                refusals[str(refusal)] += 1


def edits(manifests, refusals):
    for name, text in manifests.items():
        for fixed in fix(files_of({name: text}, is_named=True), gate_of()):
            yield f"{name} fixed", fixed.text
        for number, changes in enumerate([MEMORY_CHANGE, *OTHER_CHANGES]):
            try:
                yield f"{name} with change {number}", edited(text, changes)
            except JobRejected as refusal:
                refusals[str(refusal)] += 1


def text_faults(manifests):
    for name, text in manifests.items():
        if edited(text, {}) != text:
            yield f"{name}: an export with no change differs from the file"
        lines = changed_lines(text, edited(text, MEMORY_CHANGE))
        if not lines or not all(map(MEMORY_LINE.search, lines)):
            yield f"{name}: a change of memory touches {lines}"


def as_real_pod(text):
    """A template leaves its first image to Spark, and names an account that is not here."""
    if "\nkind: Pod\n" not in text:
        return text
    pod = yaml.safe_load(text)
    pod["spec"]["containers"][0].setdefault("image", "spark")
    pod["spec"].pop("serviceAccountName", None)
    return yaml.safe_dump(pod)


def rejections(plane, texts):
    """What the API server says of each text that it does not accept."""
    with tempfile.TemporaryDirectory() as folder:
        names, namespaces = list(texts), set()
        for number, text in enumerate(texts.values()):
            Path(folder, f"{number}.yaml").write_bytes(as_real_pod(text).encode())
            namespaces |= set(re.findall(r'(?m)^(?:  |metadata.*)namespace: "?([\w-]+)', text))
        for namespace in namespaces:
            plane.try_kubectl("create", "namespace", namespace)
        options = ("--dry-run=server", "--validate=strict", "-o", "name")
        done = plane.try_kubectl("create", *options, "-f", folder)
    rejected = {}
    for line in done.stderr.splitlines():
        if file := re.search(r"/(\d+)\.yaml", line):
            rejected[names[int(file[1])]] = line
        elif not line.startswith("Warning"):
            rejected[line] = line
    assert len(done.stdout.splitlines()) >= len(texts) - len(rejected), done.stderr
    return rejected


def main(samples):
    files = sorted((samples / "manifests").rglob("*.yaml"))
    manifests = {f"{file.parent.name}/{file.name}": file.read_bytes().decode() for file in files}
    faults, refusals = list(text_faults(manifests)), Counter()
    print(f"{len(manifests)} manifests, exported unchanged and resized: {len(faults)} faults")
    with tempfile.TemporaryDirectory() as folder, ControlPlane(Path(folder)) as plane:
        plane.kubectl("create", "-f", str(samples / "crds"))
        established = ("wait", "--for=condition=Established", "crd", "--all")
        wait_for(lambda: plane.try_kubectl(*established).returncode == 0, "the CRDs")
        assert rejections(plane, {"control": CONTROL}), "A misspelt field was accepted."
        every = manifests | {name: text for name, text in SAMPLES.items() if "apiVersion" in text}
        outdated = rejections(plane, every)
        current = {name: text for name, text in every.items() if name not in outdated}
        print(f"{len(current)} of {len(every)} manifests are accepted as they stand")
        print(f"not edited: {', '.join(outdated)}")
        batches = {
            "fresh exports": dict(fresh_exports(manifests, refusals)),
            "edits of those manifests": dict(edits(current, refusals)),
        }
        for title, texts in batches.items():
            rejected = rejections(plane, texts)
            print(f"{title}: {len(texts) - len(rejected)} of {len(texts)} accepted")
            faults += [f"{name}: {reason}" for name, reason in rejected.items()]
    for message, count in refusals.most_common():
        print(f"not exported, {count} times: {message}")
    print("\n".join(faults))
    return 1 if faults or not manifests else 0


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1])) if len(sys.argv) == 2 else __doc__)
