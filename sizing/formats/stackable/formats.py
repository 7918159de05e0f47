"""The registry's entry for the Stackable operator."""

from collections.abc import Iterator

from msgspec.structs import replace

from sizing.core.findings import Code
from sizing.core.job import ROLES, Job
from sizing.core.size import size
from sizing.formats.format import MAIN_FILE, NAME, Format
from sizing.formats.stackable import FORMAT, GROUP, application, connect, pods, stored
from sizing.formats.stackable.volumes import secret_volumes


def _strip(job: Job) -> Job:
    """Remove the submit pod, and the volumes that only this operator mounts."""
    secrets = secret_volumes(job.declared.facts.container_causes)
    for name in ROLES:
        if template := job.role(name).template:
            volumes = [each for each in template.get("volumes") or () if each not in secrets]
            role = replace(job.role(name), template=template | {"volumes": volumes or None})
            job = replace(job, **{name: role})
    return replace(job, submit=None)


def _notes(job: Job) -> Iterator[str]:
    if job.operator != "stackable" and job.app.image:
        yield "Stackable runs only images that are built on its own."
    if (job.spark_version or "").count(".") < 2:
        yield "Stackable wants a whole release in productVersion, such as 3.5.5."


def _cautions(job: Job) -> Iterator[str]:
    """Warn of the overhead that a factor of 0 leaves, which looks chosen once it is written out."""
    thin = (each for each in size(job).findings if each.code == Code.OVERHEAD_BELOW_DEFAULT)
    return (f"{each.message} {each.fix}" for each in thin)


APPLICATION = Format(
    name=FORMAT,
    operator="stackable",
    kinds={(GROUP, "SparkApplication"): application.read},
    restore=stored.as_read,
    prepare=lambda job, stated, is_fresh: application.prepare(job, is_fresh),
    title="Stackable SparkApplication",
    blank=application.blank,
    strip=_strip,
    needs=lambda job: (NAME, MAIN_FILE),
    main_container=pods.MAIN_NAME,
    notes=_notes,
    cautions=_cautions,
)
CONNECT = Format(
    name=connect.FORMAT, operator="stackable", kinds={(GROUP, connect.KIND): connect.read}
)
