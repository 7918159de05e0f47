"""A file's text with its secrets masked, for pages, diffs and responses."""

import difflib
import re
from bisect import bisect_right
from collections.abc import Iterator
from contextlib import suppress

from sizing.base.secrets import MASK, is_secret_name, secrets_in, sounds_secret
from sizing.base.values import boolean
from sizing.core.job import Job
from sizing.core.job.redaction import Redactor, hidden_values
from sizing.formats.properties import is_properties
from sizing.formats.reading import read_source
from sizing.formats.source import Source, Splice, Unreadable, spliced
from sizing.formats.syntax.languages import is_script
from sizing.formats.syntax.pasted import without_surroundings
from sizing.formats.syntax.yaml.tree import Node, parse

# These name a thing, and never hold its secret.
_NAMING_KEYS = frozenset(
    {
        *("kind", "name", "namespace", "key", "apiVersion", "image", "mountPath"),
        *("mainApplicationFile", "mainClass", "main_file", "main_class", "serviceAccount"),
    }
)
_SHORTEST_SECRET_CHARS = 4
# Each is searched for in the whole text; past this many, the whole text is masked.
MAX_SECRETS = 2000
_NAME_BEFORE_VALUE = re.compile(r"(?<![\w.-])([\w.-]++)[\"']?+[ \t]*+([=:]?+)[ \t]*+(?=[^\s\\])")
_LAST_WORD = re.compile(r"(?<![\w.-])([\w.-]++)[\"' \t]*+$")
_SHELL_WORD = re.compile(r"""(?:[^\s'"\\]|\\.|'[^']*+'?|"(?:[^"\\]|\\.)*+"?)++""")
# An environment variable's value, or the list item after a flag, on the line after its name.
_VALUE_BELOW = re.compile(r"[ \t]*+(?:value:|-(?! +name:))[ \t]++")
_COMMENT = re.compile(r"(?:^|(?<=\s))#[^\r\n]*", re.MULTILINE)
_LINE = re.compile(r"[^\r\n]+")


def masked_text(source: Source) -> str:
    text = source.text
    jobs = [reading.job for reading in read_source(source).readings]
    redactor = Redactor({key: value for job in jobs for key, value in job.conf.items()})
    # A script may hold the secret in a variable of any name.
    secrets = {part for job in jobs for part in _secret_parts(job, redactor)}
    if len(secrets) > MAX_SECRETS:
        return _LINE.sub(MASK, text)
    splices = list(_by_name(text, redactor))
    splices += [Splice(*span, MASK) for span in secrets_in(text, is_prose=True)]
    for secret in secrets:
        splices += [Splice(*each.span(), MASK) for each in re.finditer(re.escape(secret), text)]
    return spliced(text, [_keeping_lines(text, each) for each in _merged(splices)])


def masked_diff(before: Source, after_text: str) -> str:
    texts = (masked_text(before), masked_text(Source(before.path, after_text, before.options)))
    old, new = (text.splitlines() for text in texts)
    lines = difflib.unified_diff(old, new, f"a/{before.path}", f"b/{before.path}", lineterm="")
    return "".join(f"{line}\n" for line in lines)


def _secret_parts(job: Job, redactor: Redactor) -> Iterator[str]:
    """In a file, quotes and escapes may stand between the parts of a value."""
    for secret in hidden_values(job, redactor.job(job)):
        for part in re.split(r"[\r\n'\"\\]", secret):
            if len(part.strip()) >= _SHORTEST_SECRET_CHARS and not _is_flag(part):
                yield part


def _is_flag(text: str) -> bool:
    """spark.authenticate.secret.enabled is no reason to hide every `true` in the file."""
    return boolean(text) is not None


def _by_name(text: str, redactor: Redactor) -> Iterator[Splice]:
    """YAML by its structure; anything else, and YAML that is broken, line by line."""
    if (code := without_surroundings(text)) != text:  # Positions are the same in both.
        with suppress(Unreadable):
            for document in parse(code):
                yield from _in_node(document.root, "", redactor, is_hidden=False)
    in_script = is_script(text)
    if not in_script and not is_properties(text):
        with suppress(Unreadable):
            for document in parse(text):
                yield from _in_node(document.root, "", redactor, is_hidden=False)
            for comment in _COMMENT.finditer(text):
                yield from _in_line(comment, redactor, by_word=False)
            return
    follows_name = False
    for line in _LINE.finditer(text):
        if follows_name and (lead := _VALUE_BELOW.match(line[0])):
            yield Splice(line.start() + lead.end(), line.end(), MASK)
        last = _LAST_WORD.search(line[0])
        follows_name = redactor.matches(line[0]) or bool(last and sounds_secret(last[1]))
        yield from _in_line(line, redactor, by_word=in_script and "#" not in line[0])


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


def _merged(splices: list[Splice]) -> list[Splice]:
    merged: list[Splice] = []
    for each in sorted(splices, key=lambda each: (each.start, -each.end)):
        if merged and each.start < merged[-1].end:
            merged[-1] = Splice(merged[-1].start, max(merged[-1].end, each.end), merged[-1].text)
        else:
            merged.append(each)
    return merged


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


def _keeping_lines(text: str, splice: Splice) -> Splice:
    """So that findings' line numbers still hold."""
    breaks = "".join(re.findall(r"\r?\n", text[splice.start : splice.end]))
    return Splice(splice.start, splice.end, splice.text + breaks)
