"""Workflow commands, which GitHub Actions shows on the line at fault."""

from collections.abc import Iterable

from sizing.checking.reports.wording import advice_of, one_line
from sizing.core.findings import Finding

_COMMANDS = {"error": "error", "warning": "warning", "info": "notice"}


def annotations(findings: Iterable[Finding]) -> str:
    return "".join(f"{_annotation(each)}\n" for each in findings)


def _annotation(found: Finding) -> str:
    properties = {"title": str(found.code)}
    if location := found.location:
        properties = {"file": location.file, "line": str(location.line or 1)} | properties
    listed = ",".join(
        f"{name}={_escaped(value).replace(':', '%3A').replace(',', '%2C')}"
        for name, value in properties.items()
    )
    text = f"{_escaped(found.message)}%0A{_escaped(advice_of(found))}"
    return f"::{_COMMANDS[found.severity]} {listed}::{text}"


def _escaped(text: str) -> str:
    return one_line(text).replace("%", "%25")
