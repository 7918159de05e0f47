"""Stored jobs as files, with their secrets: one revision, or an archive of many profiles."""

import io
import zipfile

from django.core.exceptions import PermissionDenied
from django.db.models import QuerySet
from msgspec.structs import replace

from sizing.base.values import InvalidInput
from sizing.core.findings import JobRejected
from sizing.core.job import Job
from sizing.core.job.declared import Schedule
from sizing.core.job.names import as_label
from sizing.core.job.redaction import masked_job
from sizing.formats import exporting
from sizing.formats.masking import masked_text
from sizing.formats.source import Source
from sizing.models import Actor, Profile, Revision
from sizing.services.access.actors import may_download_secrets, require_secrets
from sizing.services.profiles.catalogue import MAX_SELECTED
from sizing.services.profiles.list_columns import Judge
from sizing.services.profiles.revisions import Settings, settings_at
from sizing.services.profiles.saving import Batch


def export_revision(
    actor: Actor, revision: Revision, format_name: str, source: Source | None, judge: Judge
) -> exporting.Export:
    """Edits `source` if it is in that format, and otherwise writes a fresh file."""
    profile = revision.profile
    job = _scheduled(revision.job, settings_at(revision) or Settings.of(profile), format_name)
    original = None
    if format_name == "changes":
        earlier = profile.revisions.filter(number=revision.number - 1).first()
        original = earlier.job if earlier else None
    export = exporting.export(job, format_name, source, original, judge.target(profile))
    if not may_download_secrets(actor, profile.team_id) and (
        masked_job(job) != job or (source and export.is_edit and masked_text(source) != source.text)
    ):
        require_secrets(actor, profile.team_id, profile.key)
    return export


def _scheduled(job: Job, settings: Settings, format_name: str) -> Job:
    """Puts the profile's schedule into a manifest that has a place for it."""
    own = job.declared.schedule
    if not settings.schedule or not (own or format_name == "kubeflow-scheduled"):
        return job
    schedule = replace(own or Schedule(""), cron=settings.schedule, time_zone=settings.time_zone)
    return replace(job, declared=replace(job.declared, schedule=schedule))


def as_archive(actor: Actor, profiles: QuerySet[Profile], format_name: str) -> bytes:
    """A zip with one file a job. A job that cannot be written is listed in NOT-EXPORTED.txt."""
    chosen = list(profiles.select_related("newest")[: MAX_SELECTED + 1])
    if len(chosen) > MAX_SELECTED:
        raise InvalidInput("id", f"Select at most {MAX_SELECTED:,} jobs.", "too-large")
    packed, batch, names, refused = io.BytesIO(), Batch(), set(), []
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for profile in chosen:
            try:
                export = _export_alone(actor, profile, format_name, batch)
            except (JobRejected, PermissionDenied) as refusal:
                refused.append(f"{profile.key}: {refusal}\n")
                continue
            ending = as_label(export.file_name.rpartition(".")[2])
            stem = "/".join(as_label(part) or "job" for part in profile.key.split("/", 1))
            if (name := f"{stem}.{ending}") in names:
                name = f"{stem}-{profile.pk}.{ending}"
            names.add(name)
            archive.writestr(name, export.text)
        if refused:
            archive.writestr("NOT-EXPORTED.txt", "".join(refused))
    return packed.getvalue()


def _export_alone(
    actor: Actor, profile: Profile, format_name: str, batch: Batch
) -> exporting.Export:
    head = profile.head
    head.profile = profile
    file = batch.sources.file_of(head)
    if file is None and format_name == exporting.SOURCE:
        format_name = exporting.usual_format(head.job, "spark-submit")
    source = file.alone(head.job) if file else None
    return export_revision(actor, head, format_name, source, batch.judge)
