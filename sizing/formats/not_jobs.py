"""Texts that may quote Spark's settings, and hold no job as they stand."""

import re
from typing import NoReturn

from sizing.base.patterns import deferred
from sizing.formats.format import Format, Syntax
from sizing.formats.properties import is_properties
from sizing.formats.source import Unreadable, UnreadJob
from sizing.formats.span import Span
from sizing.formats.syntax.languages import JOB_KIND, is_other_program
from sizing.formats.syntax.yaml.jinja import has_chart_tags, has_go_blocks, without_comments
from sizing.formats.syntax.yaml.tree import is_plain_yaml

# What `helm template` writes above each document.
CHART_SOURCE = deferred(r"^# Source: (\S[^\r\n]*)", re.MULTILINE)
_KUBERNETES = ("k8s://", "spark.kubernetes.container.image")
_ON_KUBERNETES = deferred(
    rf"(?m)^(?![ \t]*+(?:#|//|\*|echo ))[^\n]*?\b(?:{'|'.join(map(re.escape, _KUBERNETES))})"
)
# As in the values for a chart that is kept elsewhere.
_MAIN_FILE = deferred(r"(?m)^[ -]*+mainApplicationFile: ++[^\s#{]")
_EXECUTOR_SECTION = deferred(r"(?m)^[ -]*+executor:")
_EXECUTOR_SIZE = deferred(
    r"spark\.executor\.(?:memory|cores|instances)|maxExecutors|--executor-|--num-executors"
    r"|executorMemory|numExecutors"
)


class ChartTemplate(Unreadable):
    def __init__(self) -> None:
        super().__init__(
            "This is a raw chart template, which has no sizes until it is rendered.",
            "Give what `helm template` prints for its chart, with your values.",
        )


def _is_chart_template(span: Span) -> bool:
    code = span.code
    if has_chart_tags(without_comments(code)) and not CHART_SOURCE.search(code):
        return True
    return has_go_blocks(code) and not is_properties(code) and not is_plain_yaml(code)


def _refuse(span: Span) -> NoReturn:
    raise ChartTemplate


def lookalike_in(text: str) -> UnreadJob | None:
    """Tell of a text that no format reads, and that sizes a job on Kubernetes all the same."""
    if any(word in text for word in _KUBERNETES) and _EXECUTOR_SIZE.search(text):
        sign, what = _ON_KUBERNETES.search(text), "a Kubernetes master or image"
    elif (
        "mainApplicationFile" in text
        and _EXECUTOR_SECTION.search(text)
        and not JOB_KIND.search(text)
    ):
        sign, what = _MAIN_FILE.search(text), "an operator's main file"
    else:
        return None
    message = f"This names {what} and sizes executors, in a way that is not read."
    fix = "Check the manifest, command or settings that come of it, or exclude the file."
    return UnreadJob(message, fix, text.count("\n", 0, sign.start()) + 1) if sign else None


OTHER_PROGRAM = Format(
    name="other-program",
    syntax=Syntax(detect=lambda span: is_other_program(span.code), is_whole_file=True),
)
CHART_TEMPLATE = Format(
    name="chart-template",
    endings=(".tpl", ".gotmpl"),
    syntax=Syntax(detect=_is_chart_template, read=_refuse),
)
