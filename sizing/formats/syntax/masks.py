"""Finding secrets by the names that stand before them, in each kind of text."""

import re
from bisect import bisect_right
from collections.abc import Iterator

from sizing.base.patterns import deferred
from sizing.base.secrets import MASK, is_secret_name, sounds_secret
from sizing.core.job.redaction import Redactor
from sizing.formats.source import Splice, Unreadable
from sizing.formats.syntax.yaml.tree import Node, parse

# These name a thing, and never hold its secret.
_NAMING_KEYS = frozenset(
    {
        *("kind", "name", "namespace", "key", "apiVersion", "image", "mountPath"),
        *("mainApplicationFile", "mainClass", "main_file", "main_class", "serviceAccount"),
    }
)
_NAME_BEFORE_VALUE = deferred(r"(?<![\w.-])([\w.-]++)[\"']?+[ \t]*+([=:]?+)[ \t]*+(?=[^\s\\])")
_LAST_WORD = deferred(r"(?<![\w.-])([\w.-]++)[\"' \t]*+$")
_SHELL_WORD = deferred(r"""(?:[^\s'"\\]|\\.|'[^']*+'?|"(?:[^"\\]|\\.)*+"?)++""")
# An environment variable's value, or the list item after a flag, on the line after its name.
_VALUE_BELOW = deferred(r"[ \t]*+(?:value:|-(?! +name:))[ \t]++")
_COMMENT = deferred(r"(?:^|(?<=\s))#[^\r\n]*", re.MULTILINE)
_LINE = deferred(r"[^\r\n]+")


def in_yaml(text: str, redactor: Redactor) -> Iterator[Splice]:
    """Go by its structure or, if it is broken, line by line."""
    try:
        documents = parse(text)
    except Unreadable:
        yield from in_lines(text, redactor)
        return
    for document in documents:
        yield from _in_node(document.root, "", redactor, is_hidden=False)
    for comment in _COMMENT.finditer(text):
        yield from _in_line(comment, redactor, by_word=False)


def in_script(text: str, redactor: Redactor) -> Iterator[Splice]:
    return in_lines(text, redactor, by_word=True)


def in_lines(text: str, redactor: Redactor, *, by_word: bool = False) -> Iterator[Splice]:
    follows_name = False
    for line in _LINE.finditer(text):
        if follows_name and (lead := _VALUE_BELOW.match(line[0])):
            yield Splice(line.start() + lead.end(), line.end(), MASK)
        last = _LAST_WORD.search(line[0])
        follows_name = redactor.matches(line[0]) or bool(last and sounds_secret(last[1]))
        yield from _in_line(line, redactor, by_word=by_word and "#" not in line[0])


def _in_line(line: re.Match[str], redactor: Redactor, *, by_word: bool) -> Iterator[Splice]:
    """What follows a word that sounds like a secret's name, to the end of a word or the line."""
    text, offset = line[0], line.start()
    names = [each for each in _NAME_BEFORE_VALUE.finditer(text) if _names_secret(each, redactor)]
    if not names:
        return
    ends = [word.end() for word in _SHELL_WORD.finditer(text)] if by_word else []
    ends.append(len(text.rstrip(" \\")))
    for name in names:
        end = ends[min(bisect_right(ends, name.end()), len(ends) - 1)]
        yield Splice(offset + name.end(), offset + end, MASK)


def _names_secret(name: re.Match[str], redactor: Redactor) -> bool:
    """Neither `$PWD/jars` nor "a second pass over it" gives a name its value."""
    word, line = name[1], name.string
    if line.endswith("=", 0, name.start()) and not name[2] and not word.startswith("-"):
        return False  # It is a value itself.
    if redactor.matches(name[0]):
        return True
    is_spaced_setting = name[0][-1] in " \t" and any(mark in word for mark in ".-_")
    is_given = (name[2] or is_spaced_setting) and not line.endswith("$", 0, name.start())
    value = line[name.end() : name.end() + 200].partition(" ")[0].strip("\"'")
    return bool(is_given) and is_secret_name(word, value)


def _in_node(node: Node, key: str, redactor: Redactor, is_hidden: bool) -> Iterator[Splice]:
    scalar = node.target or node
    is_named = key in _NAMING_KEYS
    if scalar.text and (is_hidden or (not is_named and redactor.hides_whole(key, scalar.text))):
        anchor = f"&{scalar.anchor} " if scalar.anchor else ""
        yield Splice(scalar.start, scalar.end, f'{anchor}"{MASK}"')
    previous = ""
    for item in node.items or ():
        yield from _in_node(item, previous or key, redactor, is_hidden)
        previous = item.text if item.text and item.text.startswith("-") else ""
    texts = {name.text: value.text or "" for name, value in node.pairs or ()}
    for name, value in node.pairs or ():
        holds_secret = name.text == "value" and redactor.hides_whole(
            texts.get("name", ""), value.text or ""
        )
        holds_secret |= texts.get("kind") == "Secret" and name.text in ("data", "stringData")
        yield from _in_node(value, name.text or "", redactor, is_hidden or holds_secret)
