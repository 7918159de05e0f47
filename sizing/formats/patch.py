"""A change to a file, as `git apply` takes it."""

import difflib
import re

_LINE = re.compile(rb"[^\n]*\n|[^\n]+")  # To git, only a line feed ends a line.
_NEEDS_ESCAPE = re.compile(r'["\\\x00-\x1f\x7f]')
_NO_NEWLINE = b"\n\\ No newline at end of file\n"


def git_diff(path: str, before: bytes, after: bytes) -> bytes:
    """Return the patch, or nothing if nothing differs. `path` is from the repository's root."""
    old, new = (_quoted(f"{side}/{path}").encode() for side in "ab")
    lines = difflib.diff_bytes(
        difflib.unified_diff, _LINE.findall(before), _LINE.findall(after), old, new
    )
    diff = b"".join(line if line.endswith(b"\n") else line + _NO_NEWLINE for line in lines)
    return diff and b"diff --git %b %b\n%b" % (old, new, diff)


def _quoted(path: str) -> str:
    """As in git's quote.c. A name with a space is quoted too, which leaves no doubt of its end."""
    escaped = _NEEDS_ESCAPE.sub(lambda char: f"\\{ord(char[0]):03o}", path)
    return f'"{escaped}"' if escaped != path or " " in path else path
