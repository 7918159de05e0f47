"""What the reader of a converted file has to check, since the file alone does not show it."""

from collections.abc import Iterator

from sizing.base.patterns import deferred
from sizing.core.job import ROLES, Job
from sizing.core.job.placeholders import PLACEHOLDER
from sizing.core.kube.pod import build_pod
from sizing.core.kube.quantity import MEMORY
from sizing.core.spark.template import read_template
from sizing.core.spark.versions import NEWEST, parse_release
from sizing.formats.pod_templates import PLACEHOLDER_IMAGE

_VERSION_IN_TAG = deferred(r"v?([234]\.[0-9]{1,2}(?:\.[0-9]{1,3})?)(?![0-9])")


def notes_on(job: Job, moved: Job) -> Iterator[str]:
    """`moved` is the job as it is written."""
    if PLACEHOLDER_IMAGE in str([moved.role(role).template for role in ROLES]):
        yield "A sidecar or init container has no image: give it one, or remove it."
    if moved.operator:
        yield from _on_version(job)
    if moved.operator and not moved.server and not job.operator and job.deploy_mode == "client":
        yield (
            "The job is in client mode, as a script with no --deploy-mode is, so its driver gets "
            "no pod and runs wherever the operator runs spark-submit. Set deploy_mode to cluster "
            "for a driver pod."
        )
    texts = (job.app.main_file or "", *job.app.arguments, *job.conf.values())
    if any(PLACEHOLDER.search(text) or "$(" in text for text in texts):
        yield "Placeholders and shell expressions in its values are copied as plain text."
    if moved.declared.gang.min_resources and not moved.operator:
        yield "Create the job's PodGroup first: export the job as podgroup."


def notes_on_sidecars(job: Job) -> Iterator[str]:
    """For an export that knows no namespace."""
    for role in ROLES:
        wish = job.role(role)
        if not (wish.pod_memory and wish.template):
            continue
        others = build_pod(read_template(wish.template, f"{role}.template")).containers[1:]
        if any(e.kind != "init" and MEMORY not in e.resources.requests for e in others):
            yield (
                f"A sidecar of the {role} states no memory. If a LimitRange gives it some, that "
                f"comes on top of the {wish.pod_memory}."
            )


def _on_version(job: Job) -> Iterator[str]:
    if not job.app.image:
        return
    repository, _, tag = job.app.image.rpartition("/")[2].partition(":")
    in_tag = _VERSION_IN_TAG.match(tag) if "spark" in repository else None
    if not job.spark_version:
        hint = f", but its image says {in_tag[1]}" if in_tag else ""
        yield (
            f"The job states no Spark version, so {NEWEST.name} is written{hint}. "
            "Set spark_version to the image's."
        )
    elif in_tag and parse_release(in_tag[1]) != parse_release(job.spark_version):
        yield f"The Spark version is {job.spark_version}, but the image says {in_tag[1]}."
