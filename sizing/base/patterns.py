"""Regular expressions that are compiled at their first use. Most runs need few of them."""

import re
from typing import Any, cast


class _Deferred:
    def __init__(self, pattern: str, flags: int) -> None:
        self.pattern, self._flags = pattern, flags

    def __getattr__(self, name: str) -> Any:
        found = getattr(re.compile(self.pattern, self._flags), name)
        setattr(self, name, found)
        return found


def deferred(pattern: str, flags: int = 0) -> re.Pattern[str]:
    """As `re.compile`, for use through its own methods: the functions of `re` do not take it."""
    return cast("re.Pattern[str]", _Deferred(pattern, flags))
