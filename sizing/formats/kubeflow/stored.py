"""Stored jobs that hold a manifest's podTemplateFile otherwise than its reader does."""

from msgspec.structs import replace

from sizing.core.job import Job
from sizing.core.spark import keys


def as_read(job: Job, stated: Job) -> Job:
    """Hold the setting as `stated`, the file's job, does, so that an edit leaves its line alone."""
    conf, overridden = dict(job.conf), dict(job.declared.remarks.overridden)
    for key in (of.template_file for of in keys.KEYS.values()):
        is_unknown = any(place.endswith(key) for place in job.declared.remarks.unknown_fields)
        lost = {
            place: by
            for place, by in stated.declared.remarks.overridden.items()
            if place.endswith(key)
        }
        if is_unknown and key in stated.conf:
            conf.setdefault(key, stated.conf[key])
        elif lost and (is_unknown or key in conf):
            conf.pop(key, None)
            overridden |= lost
    return replace(job, conf=conf, declared=job.declared.with_overridden(overridden))
