"""Stored jobs that hold less of their Stackable manifest than its reader gives."""

from contextlib import suppress

from msgspec.structs import replace

from sizing.core.job import ROLES, Job, Submit
from sizing.formats.stackable import shell
from sizing.formats.stackable.volumes import volumes_of


def as_read(job: Job, stated: Job) -> Job:
    """Take from `stated`, the file's job, what a stored job lacks or holds still quoted.

    An edit would otherwise remove the submit pod's overrides, and quote a second time.
    """
    conf = {
        key: stated.conf[key] if shell.unescaped(value) == stated.conf.get(key) else value
        for key, value in job.conf.items()
    }
    app, submit = job.app, job.submit
    with suppress(ValueError):
        if tuple(shell.words_in(app.arguments)) == stated.app.arguments:
            app = replace(app, arguments=stated.app.arguments)
    if app.main_file and shell.one_word(app.main_file) == stated.app.main_file:
        app = replace(app, main_file=stated.app.main_file)
    if stated.submit and "spec.job.podOverrides" in job.declared.remarks.unread_fields:
        submit = replace(submit or Submit(), template=stated.submit.template)
    job = replace(job, conf=conf, app=app, submit=submit)
    for role in ROLES:
        own = job.role(role)
        present = (own.template or {}).get("volumes") or []
        names = [each.get("name") for each in present]
        given = volumes_of(stated.declared.facts.container_causes, role)
        if own.template and (lacking := [e for e in given if e.get("name") not in names]):
            template = own.template | {"volumes": [*lacking, *present]}
            job = replace(job, **{role: replace(own, template=template)})
    return job
