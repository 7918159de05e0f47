"""The base of every value type, and the way from untrusted JSON to one."""

import math
import re
from collections.abc import Mapping
from typing import Any, TypeVar, dataclass_transform

import msgspec

from sizing.base.patterns import deferred
from sizing.base.secrets import without_secrets
from sizing.base.validation_words import in_plain_words

T = TypeVar("T")
Json = dict[str, Any]

MAX_DEPTH = 64

_BOOLEANS = {"true": True, "false": False}
_PLACE = deferred(r" - at (?:`key` in )?`\$([^`]*)`\Z")
_UNSTORABLE = deferred("[\0\ud800-\udfff]")
_NAMED_FIELD = deferred(r"Object (contains unknown|missing required) field `(.*)`", re.DOTALL)
# By msgspec's own message, which shows the pattern.
_WORDS_FOR_PATTERNS: dict[str, str] = {}


def text_like(pattern: str, wanted: str, max_length: int | None = None) -> msgspec.Meta:
    """`wanted` is the pattern in words, for the error and for the API's schema."""
    _WORDS_FOR_PATTERNS[f"Expected `str` matching regex {pattern!r}"] = f"Expected {wanted}"
    description = f"{wanted[0].upper()}{wanted[1:]}."
    return msgspec.Meta(pattern=pattern, max_length=max_length, description=description)


def not_blank(max_length: int | None = None) -> msgspec.Meta:
    return text_like(r"\S", "text that is not blank", max_length)


# Subclasses inherit `frozen`, which a type checker has to be told.
@dataclass_transform(frozen_default=True, field_specifiers=(msgspec.field,))
class Value(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    pass


class InvalidInput(Exception):
    """Input of the wrong shape, as opposed to a job that Spark would refuse."""

    def __init__(self, field: str | None, message: str, code: str = "invalid") -> None:
        super().__init__(f"{field}: {message}" if field else message)
        self.field = field
        self.message = message
        self.code = code

    def under(self, parent: str) -> "InvalidInput":
        field = f"{parent}.{self.field}" if self.field else parent
        return InvalidInput(field, self.message, self.code)


def convert(data: object, kind: type[T], field: str = "", *, strict: bool = True) -> T:
    try:
        return msgspec.convert(data, kind, strict=strict)
    except msgspec.ValidationError as error:
        raise invalid_input(error, field) from None


def fields_as(texts: Json, kind: type[T]) -> T:
    """A form's or a query's texts as typed values."""
    check_storable(texts)
    return convert(texts, kind, strict=False)


def invalid_input(error: msgspec.ValidationError, field: str = "") -> InvalidInput:
    """Turn msgspec's error into a field, a code and a message in plain words."""
    message, path, code = str(error), field, "invalid"
    if place := _PLACE.search(message):
        message, path = message[: place.start()], field + place[1]
    if named := _NAMED_FIELD.fullmatch(message):
        path += f".{named[2]}"
        unknown = named[1] == "contains unknown"
        code = "unknown-field" if unknown else "required"
        message = "Unknown field" if unknown else "This field is required"
    message = _WORDS_FOR_PATTERNS.get(message) or in_plain_words(message)
    return InvalidInput(path.lstrip(".") or None, f"{message}.", code)


def check_storable(data: object, field: str = "", depth: int = 0) -> None:
    """Refuse what JSON, a database or a command line could not hold."""
    if isinstance(data, str):
        if odd := not data.isprintable() and _UNSTORABLE.search(data):
            what = "a NUL character" if odd[0] == "\0" else "bytes that are not Unicode"
            raise InvalidInput(field or None, f"Text may not contain {what}.")
    elif depth > MAX_DEPTH:
        raise InvalidInput(field[:80], f"Nested more than {MAX_DEPTH} levels deep.", "too-deep")
    elif isinstance(data, dict):
        for key, item in data.items():
            if not (isinstance(item, str) and f"{key}{item}".isprintable()):
                check_storable(key, field, depth)
                check_storable(item, f"{field[:200]}.{key}" if field else key, depth + 1)
    elif isinstance(data, list | tuple):
        for item in data:
            check_storable(item, field, depth + 1)
    elif isinstance(data, int | float) and not (abs(data) < 2**63 and math.isfinite(data)):
        raise InvalidInput(field or None, "The number is out of range.")


def as_text(value: object) -> object:
    """People leave numbers and booleans unquoted where text is meant."""
    if isinstance(value, str):
        return value
    if isinstance(value, bool):
        return "true" if value else "false"
    return str(value) if isinstance(value, int | float) else value


def boolean(value: object) -> bool | None:
    """Reads a setting as Spark does (ConfigBuilder.scala). None for any but true and false.

    YAML's own words are its reader's business, and a variable or a query is typed by msgspec.
    """
    return _BOOLEANS.get(str(value).strip().lower())


def is_on(settings: Mapping[Any, object], key: str) -> bool:
    return boolean(settings.get(key)) is True


def quoted(text: str) -> str:
    """A user's value inside a message: on one line, and not at any length, with no password."""
    text = without_secrets(text[:2000])
    return repr(text if len(text) <= 80 else f"{text[:77]}...")
