"""Where a template's tags stand, and which of them make up a block."""

import re
from itertools import islice

from sizing.base.patterns import deferred
from sizing.base.values import Value

# Those past this many are left as they are.
MAX_TAGS = 2000

EXPRESSION, COMMENT = "{{", "{#"

# No search runs past the next opening mark, which keeps it linear. `${` is a shell's or GitHub's.
_TAG = deferred(
    r"(?<!\$)(?:\{\{-?(?P<expression>(?:(?!\{\{).){1,500}?)-?\}\}"
    r"|\{%[-+]?\s*+(?P<word>\w++)(?P<rest>(?:(?!\{%).){0,5000}?)-?%\}"
    r"|\{#(?:(?!\{#).)*?#\})",
    re.DOTALL,
)
_LINE_END = deferred(r"[ \t]*+\r?\n")
_BLOCKS = ("if", "for", "macro", "raw", "with", "call", "filter")


class Tag(Value):
    """`word` is a statement's first, and `code` the rest."""

    start: int
    end: int
    word: str = ""
    code: str = ""


def tags_in(text: str) -> list[Tag]:
    """The tags, between two empty ones that mark the text's ends."""
    tags = [Tag(0, 0)]
    for match in islice(_TAG.finditer(text), MAX_TAGS):
        start, end = match.span()
        if match["expression"]:
            tags.append(Tag(start, end, EXPRESSION, match["expression"].strip()))
            continue
        # A statement that is alone on its line takes the line along, as with trim_blocks.
        margin = tags[-1].end + len(text[tags[-1].end : start].rstrip(" \t"))
        if text[margin - 1 : margin] in ("", "\n") and (rest := _LINE_END.match(text, end)):
            start, end = margin, rest.end()
        tags.append(Tag(start, end, match["word"] or COMMENT, (match["rest"] or "").strip()))
    return [*tags, Tag(len(text), len(text))]


def blocks_in(tags: list[Tag]) -> dict[int, list[int]]:
    """By the index of its first tag, those of a block: that one, each `elif` or `else`, its end."""
    blocks: dict[int, list[int]] = {}
    opened: list[list[int]] = []
    for at, tag in enumerate(tags):
        if tag.word in _BLOCKS:
            opened.append([at])
        elif opened and tag.word in ("elif", "else"):
            opened[-1].append(at)
        elif opened and tag.word == f"end{tags[opened[-1][0]].word}":
            parts = opened.pop()
            blocks[parts[0]] = [*parts, at]
    return blocks
