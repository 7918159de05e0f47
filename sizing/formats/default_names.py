"""A name that is invalid only by a default, which whoever starts the job is meant to replace."""

from collections.abc import Mapping

from msgspec.structs import replace

from sizing.base.values import quoted
from sizing.core.job.annotating import with_remarks
from sizing.core.job.names import is_label
from sizing.core.job.placeholders import awaits_value
from sizing.formats.found_job import Reading
from sizing.formats.span import Outcome

_PREFIX = "metadata.generateName"


def excusing_defaults(outcome: Outcome, defaults: Mapping[str, str]) -> Outcome:
    """Make a note of the error. `defaults` has each default's text, with whose it is."""
    if not (isinstance(outcome, Reading) and outcome.manifest and defaults):
        return outcome
    job, remarks = outcome.job, outcome.job.declared.remarks
    place, name, tail = "name", job.name or "", ""
    if _PREFIX in remarks.refused:
        place, name, tail = _PREFIX, str(outcome.manifest.peek(("metadata", "generateName"))), "x"
    used = sorted((text for text in defaults if text and text in name), key=len, reverse=True)
    if job.operator != "kubeflow" or not used or is_label(name + tail) or awaits_value(name):
        return outcome
    replaced = name
    for text in used:
        replaced = replaced.replace(text, "x")
    if not is_label(replaced + tail):
        return outcome
    refused = {each: why for each, why in remarks.refused.items() if each != _PREFIX}
    job = replace(job, declared=replace(job.declared, remarks=replace(remarks, refused=refused)))
    said = f"is {quoted(name)}, by the default of {defaults[used[0]]}; the operator denies that"
    return replace(outcome, job=with_remarks(job, assumed={place: said}))
