"""The link to a what-if, and the address that its own tab shows."""

import json
from urllib.parse import urlencode

from frontend.workbench import examples, links
from frontend.workbench.state import State
from frontend.workbench.what_if import WhatIf
from sizing.base.secrets import is_secret_name
from sizing.base.values import Json
from sizing.core.edits.changes import changes_between
from sizing.core.job import Job
from sizing.core.job.redaction import masked_job
from sizing.formats.exporting import SOURCE


def link_query(what_if: WhatIf) -> str | None:
    """None for a what-if that is too large for an address."""
    parts: Json
    format_name = what_if.state.format
    if example := _example(what_if):
        parts, base = {"example": example}, what_if.base
    elif what_if.revision and not what_if.readings:
        parts = {"profile": what_if.revision.profile_id, "revision": what_if.revision.number}
        base = what_if.revision.job
    else:
        # The link has no file, so it has to say which kind the job came in.
        parts, base = {"job": links.pack(_public(what_if.base, what_if))}, what_if.base
        format_name = "" if what_if.format == SOURCE else what_if.format
    if what_if.job != base:
        changes = changes_between(_public(base, what_if), _public(what_if.job, what_if))
        parts |= {"changes": json.dumps(changes, separators=(",", ":"))} if changes else {}
    parts |= {"format": format_name} if format_name else {}
    query = urlencode(parts | {"cluster": what_if.cluster_name, "basis": what_if.state.basis})
    return query if len(query) <= links.LONGEST_LINK_CHARS else None


def address_query(what_if: WhatIf, link: str | None) -> str:
    """A pasted file enters an address only when its link is asked for."""
    return (
        link if link and (not what_if.readings or _example(what_if)) else draft_query(what_if.state)
    )


def draft_query(state: State) -> str:
    """The address of a job that only its tab holds."""
    parts = {"profile": state.profile, "revision": state.revision, "draft": "true"}
    return urlencode({name: value for name, value in parts.items() if value})


def _example(what_if: WhatIf) -> str | None:
    if what_if.profile or what_if.start.variables:
        return None
    source = what_if.state.source
    return next((name for name in examples.TITLES if examples.text_of(name) == source), None)


def _public(job: Job, what_if: WhatIf) -> Job:
    """Masked, and without a secret variable's value, under whatever name it was filled in."""
    variables = what_if.start.variables.items()
    secrets = [value for name, value in variables if value and is_secret_name(name, value)]
    return masked_job(job, also=secrets)
