"""Edits to a value that its place only refers to: a variable, a placeholder or another file."""

import re
from collections import Counter

from msgspec.structs import replace

from sizing.base.patterns import deferred
from sizing.core.findings import JobRejected, cannot_export
from sizing.core.job.placeholders import PLACEHOLDER, variable_name
from sizing.core.job.redaction import Redactor
from sizing.formats import flat
from sizing.formats.flat import Flat, Key
from sizing.formats.found_job import Edit, Reading
from sizing.formats.source import HeldElsewhere

_REFERENCE = deferred(rf"{PLACEHOLDER.pattern}|\$\((?P<kubelet>[^()\n]{{1,200}}+)\)")
_PLAIN_VALUE = deferred(r"[\w.-]+")
# What stands before a variable's value: in a script, and in a container's env.
_ASSIGNMENTS = (
    r"(?m)^([ \t]*+(?:(?:export|readonly|local) ++)?{name}=[\"']?)",
    r"(\bname: *+[\"']?{name}[\"']?,?\s++value: *+[\"']?)",
)


def rewritten(text: str, reading: Reading, edit: Edit) -> str:
    """Make an edit that overwrites no placeholder, or raise JobRejected with what to set where.

    A variable that only this setting uses is changed where it is assigned.
    """
    edited, holder = _attempt(text, reading, edit)
    if edit.is_fresh or holder is None:
        return edited
    holders = {
        key: own
        for key, value in edit.settings.items()
        if (own := _attempt(text, reading, replace(edit, settings={key: value}, stale=[]))[1])
    }
    edited = text
    for key, own in holders.items():
        assigned = _reassigned(edited, own, reading.builder.values.get(key), edit.settings[key])
        if assigned is None:
            raise _refusal(reading, edit.settings, holders)
        edited = assigned
    if not holders:
        message = f"The change would remove {holder}, which gets its value elsewhere."
        raise cannot_export(message, "Make it by hand.")
    return edited


def what_to_set(settings: Flat) -> str:
    return "; ".join(_instruction(key, value) for key, value in settings.items())


def _attempt(text: str, reading: Reading, edit: Edit) -> tuple[str, str | None]:
    """The edited text, and a reference that the edit would take from it."""
    try:
        edited = reading.rewrite(edit)
    except HeldElsewhere as error:
        return text, error.holder
    return edited, next(iter(_references(text) - _references(edited)), None)


def _references(text: str) -> Counter[str]:
    return Counter(each[0] for each in _REFERENCE.finditer(text))


def _name(reference: re.Match[str]) -> str:
    return reference["kubelet"] or variable_name(reference)


def _reassigned(text: str, holder: str, old: object, new: object) -> str | None:
    reference = _REFERENCE.fullmatch(holder)
    if not (reference and isinstance(new, str) and _PLAIN_VALUE.fullmatch(new)):
        return None
    name = _name(reference)
    if sum(_name(each) == name for each in _REFERENCE.finditer(text)) > 1:
        return None
    for lead in _ASSIGNMENTS:
        pattern = lead.format(name=re.escape(name)) + re.escape(str(old)) + r"(?![\w.$-])"
        edited, count = re.subn(pattern, rf"\g<1>{new}", text)
        if count == 1:
            return edited
    return None


def _refusal(reading: Reading, settings: Flat, holders: dict[Key, str]) -> JobRejected:
    lines = {key: reading.locate("", flat.name_of(key)).line for key in holders}
    causes = "; ".join(
        f"{flat.name_of(key)} comes from {holder}, on line {lines[key]}"
        for key, holder in holders.items()
    )
    steps = [f"in {holder}, {_instruction(key, settings[key])}" for key, holder in holders.items()]
    if others := {key: value for key, value in settings.items() if key not in holders}:
        steps.append(f"in this file, {what_to_set(others)}")
    message, fix = f"Nothing was changed: {causes}.", f"By hand: {'; '.join(steps)}."
    setting = flat.name_of(next(iter(holders)))
    return cannot_export(message, fix, setting)


def _instruction(key: Key, value: object) -> str:
    name = flat.name_of(key)
    if value is None:
        return f"remove {name}"
    is_shown = isinstance(value, str) and not Redactor({}).is_secret(name, value)
    return f"set {name} to {value}" if is_shown else f"change {name}"
