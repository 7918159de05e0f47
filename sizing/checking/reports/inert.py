"""Making users' text harmless to a terminal, and to a CI runner that reads the output."""

from sizing.base.patterns import deferred

# Control characters but tab and newline, other line ends, and what turns text around.
_CONTROL = r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ufffe\uffff]|\r(?!\n)"
# GitHub obeys `::` at the start of a line, and `##[` anywhere (ActionCommand.cs in actions/runner).
# Azure Pipelines has `##vso[`, and TeamCity `##teamcity[`.
_COMMAND_HASH = r"(?<=#)#(?=\w{0,20}\[)"
_OBEYED = deferred(rf"(?m)^([^\S\n]*+):(?=:)|{_CONTROL}|{_COMMAND_HASH}")
_OBEYED_IN_JSON = deferred(f"{_CONTROL}|{_COMMAND_HASH}")
_LINE_SPACING = str.maketrans({"\n": r"\n", "\r": r"\r", "\t": r"\t"})


def inert(text: str) -> str:
    """The same lines, with an escape in the place of each character that would be obeyed."""
    return _OBEYED.sub(lambda match: "".join(map(_escaped, match[0])), text)


def one_line(text: str) -> str:
    """A user's text can neither start a line of its own nor give a command."""
    return inert(text.translate(_LINE_SPACING))


def inert_json(text: str) -> str:
    """JSON with the same meaning."""
    return _OBEYED_IN_JSON.sub(lambda match: f"\\u{ord(match[0]):04x}", text)


def _escaped(character: str) -> str:
    if character in " \t":
        return character
    return character.encode("unicode_escape").decode().replace(":", r"\x3a").replace("#", r"\x23")
