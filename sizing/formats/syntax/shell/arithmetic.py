"""The shell's `$((...))`, as far as whole numbers, brackets and the four operations go."""

import re
from collections.abc import Callable

from sizing.base.patterns import deferred

_TOKEN = deferred(r"\$\{[^{}]*+\}|\$?\w++|\S")
_MAX_TOKENS = 100
_LEVELS = (("+", "-"), ("*", "/"))


def worked_out(expression: str, expand: Callable[[str], str | None]) -> str | None:
    """None unless every variable in it is a known number."""
    tokens = _TOKEN.findall(expression)[::-1]

    def value(level: int = 0) -> int:
        if level == len(_LEVELS):
            return operand(tokens.pop())
        left = value(level + 1)
        while tokens and tokens[-1] in _LEVELS[level]:
            left = _applied(tokens.pop(), left, value(level + 1))
        return left

    def operand(token: str) -> int:
        if token == "(":
            inner = value()
            if tokens.pop() == ")":
                return inner
        text = token if token.isdecimal() else expand("$" + token.removeprefix("$"))
        if not re.fullmatch(r"0|[1-9][0-9]{0,11}", text or ""):  # A leading zero means octal.
            raise ValueError(token)
        return int(text or "")

    try:
        result = value() if len(tokens) <= _MAX_TOKENS else None
    except (ValueError, IndexError, ZeroDivisionError):
        return None
    return None if tokens or result is None else str(result)


def _applied(sign: str, left: int, right: int) -> int:
    if sign == "/":  # The shell rounds towards zero.
        return abs(left) // abs(right) * (1 if (left < 0) == (right < 0) else -1)
    return {"+": left + right, "-": left - right, "*": left * right}[sign]
