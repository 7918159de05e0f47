"""msgspec's validation messages, in words for people who do not know Python's types."""

import re
from collections.abc import Callable

_TYPES = {
    "int": "a whole number",
    "float": "a number",
    "decimal": "a number",
    "str": "text",
    "bytes": "text",
    "bool": "true or false",
    "array": "a list",
    "object": "an object",
    "null": "nothing",
    "datetime": "a date and time",
    "date": "a date",
}
_BOUNDS = {"<=": "at most", ">=": "at least", "<": "less than", ">": "more than"}
_MOMENTS = {
    "datetime": "a date and time such as 2026-01-31T02:00:00Z",
    "date": "a date such as 2026-01-31",
    "time": "a time such as 02:00:00",
}


def in_plain_words(message: str) -> str:
    """Reword a message that has no place at its end. One that is plain already is kept."""
    for pattern, reword in _REWORDINGS:
        if match := re.fullmatch(pattern, message, re.DOTALL):
            return reword(*match.groups())
    return message.replace("`", "")


def _wrong_type(wanted: str, got: str) -> str:
    names = [each for each in wanted.split(" | ") if each != "null"] or ["null"]
    if "float" in names and "int" in names:
        names.remove("int")
    expected = " or ".join(dict.fromkeys(_TYPES.get(each, "another value") for each in names))
    if got == "null":
        return f"Expected {expected}, but it is empty"
    # All that a form sends is text, so to say so would not help.
    if got == "str" or got not in _TYPES:
        return f"Expected {expected}"
    return f"Expected {expected}, not {'a decimal' if got == 'float' else _TYPES[got]}"


def _out_of_bounds(sign: str, bound: str) -> str:
    number = int(bound) if bound.lstrip("-").isdigit() else float(bound)
    return f"Expected {_BOUNDS[sign]} {f'{number:,}'.removesuffix('.0')}"


def _wrong_length(kind: str, sign: str, length: str) -> str:
    if (sign, length) == (">=", "1"):
        return "It may not be empty"
    unit = "character" if kind in ("str", "bytes") else "item"
    return f"Expected {_BOUNDS[sign]} {int(length):,} {unit}{'' if length == '1' else 's'}"


_REWORDINGS: list[tuple[str, Callable[..., str]]] = [
    (r"Expected `([^`]+)`, got `([^`]+)`", _wrong_type),
    (r"Expected `(?:int|float)` ([<>]=?) (\S+)", _out_of_bounds),
    (r"Expected `(\w+)` of length ([<>]=) (\d+)", _wrong_length),
    (
        r"Expected `array` of (at least |at most |)length (\d+(?: to \d+)?)(?:, got \d+)?",
        "Expected a list of {}{} items".format,
    ),
    (r"Expected `\w+` that's a multiple of (\S+)", "Expected a multiple of {}".format),
    (r"Expected `str` matching regex .*", "The text is not of the right form".format),
    (r"Expected `\w+` with a timezone component", "Expected a time with its zone".format),
    (r"Expected `(\w+)`", lambda wanted: _wrong_type(wanted, "str")),
    (r"Invalid (?:enum )?value (.{1,80}).*", "{} is not one of the choices".format),
    (r"Invalid RFC3339 encoded (\w+)", lambda kind: f"Expected {_MOMENTS[kind]}"),
    (r"(?:Integer value|Number) out of range", "The number is out of range".format),
]
