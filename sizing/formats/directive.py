"""The comment in which a script or a properties file says what Spark has no setting for.

# sparkgauge: spark_version=3.5 language=python
"""

import re

from sizing.base.patterns import deferred
from sizing.core.job import Job
from sizing.formats import flat
from sizing.formats.builder import Place, SettingsBuilder
from sizing.formats.found_job import Edit
from sizing.formats.source import Splice, Unreadable, newline_of

_DIRECTIVE = deferred(r"^\ufeff?(# *sparkgauge:([^\r\n]{0,200}))", re.MULTILINE)
_KEYS = {"spark_version": flat.SPARK_VERSION, "language": flat.LANGUAGE}


def find_directive(text: str) -> tuple[str, int]:
    """What it says, which is nothing if there is none, and its line."""
    match = _DIRECTIVE.search(text)
    return (match[2], text.count("\n", 0, match.start()) + 1) if match else ("", 0)


def state_directive(builder: SettingsBuilder, directive: tuple[str, int]) -> None:
    settings, line = directive
    for name, _, value in (pair.partition("=") for pair in settings.split()):
        if name not in _KEYS:
            fix = "Write, for example: # sparkgauge: spark_version=3.5 language=python"
            raise Unreadable("The sparkgauge comment has an unknown setting.", fix, line)
        builder.set(_KEYS[name], value, Place(name, line))


def directive_for(job: Job) -> str:
    version = "".join((job.spark_version or "").split())
    return f"# sparkgauge: {f'spark_version={version} ' if version else ''}language={job.language}"


def directive_splices(text: str, edit: Edit) -> list[Splice]:
    if not edit.settings.keys() & set(_KEYS.values()):
        return []
    if match := _DIRECTIVE.search(text):
        return [Splice(*match.span(1), directive_for(edit.job))]
    preamble = re.match(r"\ufeff?(#![^\n]*\n)?", text)
    assert preamble
    return [Splice(preamble.end(), preamble.end(), directive_for(edit.job) + newline_of(text))]
