"""The link to a what-if, and the address that its own tab shows."""

import json
from urllib.parse import urlencode

from frontend.workbench import examples, links
from frontend.workbench.state import State
from frontend.workbench.what_if import Bench
from sizing.base.secrets import is_secret_name
from sizing.base.values import Json
from sizing.core.edits.changes import changes_between
from sizing.core.job import Job
from sizing.core.job.redaction import masked_job
from sizing.formats.exporting import SOURCE


def link_query(bench: Bench) -> str | None:
    """None for a what-if that is too large for an address."""
    parts: Json
    format_name = bench.state.format
    if example := _example(bench):
        parts, base = {"example": example}, bench.base
    elif bench.revision and not bench.readings:
        parts = {"profile": bench.revision.profile_id, "revision": bench.revision.number}
        base = bench.revision.job
    else:
        # The link has no file, so it has to say which kind the job came in.
        parts, base = {"job": links.pack(_public(bench.base, bench))}, bench.base
        format_name = "" if bench.format == SOURCE else bench.format
    if bench.job != base:
        changes = changes_between(_public(base, bench), _public(bench.job, bench))
        parts |= {"changes": json.dumps(changes, separators=(",", ":"))} if changes else {}
    parts |= {"format": format_name} if format_name else {}
    query = urlencode(parts | {"cluster": bench.cluster_name, "basis": bench.state.basis})
    return query if len(query) <= links.LONGEST_LINK_CHARS else None


def address_query(bench: Bench, link: str | None) -> str:
    """A pasted file enters an address only when its link is asked for."""
    return link if link and (not bench.readings or _example(bench)) else draft_query(bench.state)


def draft_query(state: State) -> str:
    """The address of a job that only its tab holds."""
    parts = {"profile": state.profile, "revision": state.revision, "draft": "true"}
    return urlencode({name: value for name, value in parts.items() if value})


def _example(bench: Bench) -> str | None:
    if bench.profile or bench.start.variables:
        return None
    source = bench.state.source
    return next((name for name in examples.TITLES if examples.text_of(name) == source), None)


def _public(job: Job, bench: Bench) -> Job:
    """Masked, and without a secret variable's value, under whatever name it was filled in."""
    variables = bench.start.variables.items()
    secrets = [value for name, value in variables if value and is_secret_name(name, value)]
    return masked_job(job, also=secrets)
