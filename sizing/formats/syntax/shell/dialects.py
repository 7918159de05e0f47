"""PowerShell and cmd, translated into a POSIX shell's syntax without moving a character."""

import re
import shlex
from enum import Enum

from sizing.base.patterns import deferred
from sizing.formats.syntax.yaml.jinja import conceal

_POSIX_SHEBANG = deferred(r"\ufeff?\s*+#![^\n]*(?<!pw)sh\b")
_CMD_SIGNS = deferred(
    r"(?im)[ \t]\^[ \t]*+\r?$|^[ \t]*+(?:@echo off|set \"?\w++=)|(?<![^\s\"])%[A-Z_]\w++%[\\\s]"
)
_POWERSHELL_SIGNS = deferred(
    r"(?im)[ \t]`[ \t]*+\r?\n\s*+-|\$env:\w|^[ \t]*+\$\w++[ \t]*+=|\w\\spark-submit|\s[A-Z]:\\\w"
)
_POWERSHELL_ASSIGNMENT = deferred(r"(?im)(?:^|(?<=;))[ \t]*+\$(env:)?(\w++)[ \t]*+(\+?=)[ \t]*+")
# In cmd, the value is the rest of the line.
_CMD_ASSIGNMENT = deferred(r"(?im)^([ \t]*+)set (\"?\w++=)([^\r\n&]*+)")
_CMD_COMMENT = deferred(r"(?im)^[ \t]*+(?:@?rem\b|::).*")
_PLAIN_WORD = deferred(r"[\w./:=+-]+")


class Dialect(Enum):
    """Each has the character that continues a line."""

    POSIX = "\\"
    POWERSHELL = "`"
    CMD = "^"

    def as_posix(self, text: str) -> str:
        """Both Windows shells' way to set the environment becomes `set NAME=VALUE`."""
        if self is Dialect.POSIX:
            return text
        if self is Dialect.POWERSHELL:
            text, ordinary = _POWERSHELL_ASSIGNMENT.sub(_as_assignment, text), "\\"
        else:
            text = _CMD_COMMENT.sub(lambda comment: " " * len(comment[0]), text)
            text, ordinary = _CMD_ASSIGNMENT.sub(_as_one_word, text), "\\'`$#;"
        return text.translate(str.maketrans(ordinary + self.value, conceal(ordinary) + "\\"))

    def quote(self, word: str) -> str:
        if self is Dialect.POSIX:
            return shlex.quote(word)
        if _PLAIN_WORD.fullmatch(word):
            return word
        if self is Dialect.CMD:
            return '"' + re.sub(r'["%]', r"\g<0>\g<0>", " ".join(word.splitlines())) + '"'
        # PowerShell takes typographic quotes for quotes too.
        return "'" + re.sub("['\u2018-\u201b]", r"\g<0>\g<0>", word) + "'"


def dialect_of(text: str) -> Dialect:
    if _POSIX_SHEBANG.match(text) or re.search(r" \\\r?\n", text):
        return Dialect.POSIX
    if _CMD_SIGNS.search(text):
        return Dialect.CMD
    return Dialect.POWERSHELL if _POWERSHELL_SIGNS.search(text) else Dialect.POSIX


def _as_assignment(match: re.Match[str]) -> str:
    return f"{'set ' if match[1] else ''}{match[2]}{match[3]}".rjust(len(match[0]))


def _as_one_word(match: re.Match[str]) -> str:
    value = match[3].rstrip()
    return f"{match[1]}set {match[2]}{value.replace(' ', conceal(' '))}".ljust(len(match[0]))
