"""One line of JSON, for programs."""

from sizing.checking.reports.inert import inert_json
from sizing.core.result import encode_json


def render(value: object) -> str:
    return inert_json(encode_json(value).decode()) + "\n"
