"""Data as YAML text that Kubernetes' parser and PyYAML read alike."""

import json
import re
from typing import Any

from sizing.base.patterns import deferred
from sizing.formats.syntax.yaml.jinja import has_chart_tags

# Anything that some YAML dialect takes for a number, date, boolean or null is quoted.
_PLAIN = deferred(r"[A-Za-z/][\w./@+=-]*(?::[\w./@+=-]+)*|[0-9]+(?:[mgkt]|[KMGT]i?)", re.ASCII)
_WORDS = frozenset({"y", "n", "yes", "no", "on", "off", "true", "false", "null"})
_UNPRINTABLE = deferred(r"[\x7f-\x9f\u2028\u2029\ufeff\ufffe\uffff]")


def scalar(value: Any, style: str = "") -> str:
    """`style` is the quote that the value had before, if it can be kept."""
    if not isinstance(value, str):
        return json.dumps(value)
    if not style and _PLAIN.fullmatch(value) and value.lower() not in _WORDS:
        return value
    is_chart_like = has_chart_tags(value)
    if value.isprintable() and not is_chart_like and (style == "'" or (not style and '"' in value)):
        return "'" + value.replace("'", "''") + "'"
    text = json.dumps(value, ensure_ascii=False)
    if is_chart_like:  # It would make the whole file pass for a raw chart template.
        text = text.replace("{", "\\u007b")
    return _UNPRINTABLE.sub(lambda match: f"\\u{ord(match[0]):04x}", text)


def flow(value: Any, style: str = "") -> str:
    if isinstance(value, dict):
        pairs = (f"{scalar(key, style)}: {flow(each, style)}" for key, each in value.items())
        return "{" + ", ".join(pairs) + "}"
    if isinstance(value, list):
        return "[" + ", ".join(flow(each, style) for each in value) + "]"
    return scalar(value, style)


def after_key(value: Any, indent: int) -> str:
    """What follows the colon of a block key that stands at `indent`."""
    if value and isinstance(value, dict | list):
        return "".join(f"\n{line}" for line in block_lines(value, indent + 2))
    return f" {flow(value)}"


def block_lines(value: dict[str, Any] | list[Any], indent: int = 0) -> list[str]:
    margin = " " * indent
    if isinstance(value, dict):
        return [f"{margin}{scalar(key)}:{after_key(each, indent)}" for key, each in value.items()]
    lines = []
    for each in value:
        is_nested = each and isinstance(each, dict | list)
        text = "\n".join(block_lines(each, indent + 2)).lstrip(" ") if is_nested else flow(each)
        lines.append(f"{margin}- {text}")
    return lines


def blank_object(api_version: str, kind: str, spec: dict[str, Any]) -> str:
    return dump({"apiVersion": api_version, "kind": kind, "metadata": {}, "spec": spec})


def dump(*documents: dict[str, Any]) -> str:
    return "---\n".join("\n".join(block_lines(each) or ["{}"]) + "\n" for each in documents)
