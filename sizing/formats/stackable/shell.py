"""The operator joins a job into one line for `bash -c`: build_command in its crd/mod.rs.

`args`, the main class and the main file go in as they are, and each setting between double quotes.
"""

import re
import shlex
from collections.abc import Sequence

from sizing.base.patterns import deferred
from sizing.core.job.placeholders import PLACEHOLDER

_ACTIVE_IN_QUOTES = deferred(r'[\\"$`]')
_ESCAPED = deferred(r'\\([\\"$`])')
# Kubernetes reads $$ and $(NAME) in a container's arguments before bash does.
_KUBERNETES_DOLLAR = deferred(r"\$(?=[$(])")
_HELD = deferred("\0([0-9]+)\0")


def quoted_word(word: str) -> str:
    return _KUBERNETES_DOLLAR.sub("$''", shlex.quote(word))


def words_in(arguments: Sequence[str]) -> list[str]:
    """The words that bash makes of them. Raises ValueError where a quote is left open."""
    held: list[str] = []

    def hold(placeholder: re.Match[str]) -> str:
        """The blanks in {{ ds }} are gone by the time that bash sees it."""
        held.append(placeholder[0])
        return f"\0{len(held) - 1}\0"

    words = shlex.split(PLACEHOLDER.sub(hold, " ".join(arguments).replace("\0", "")))
    return [_HELD.sub(lambda mark: held[int(mark[1])], word) for word in words]


def one_word(text: str) -> str:
    """Without its quotes, if bash makes one word of it; otherwise as it is."""
    try:
        [word] = words_in([text])
    except ValueError:
        return text
    return word


def escaped(value: str) -> str:
    return _ACTIVE_IN_QUOTES.sub(r"\\\g<0>", value)


def unescaped(value: str) -> str:
    return _ESCAPED.sub(r"\1", value)
