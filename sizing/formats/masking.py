"""A file's text with its secrets masked, for pages, diffs and responses."""

import difflib
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from sizing.core.job import Job
from sizing.core.redaction import MASK, Redactor
from sizing.formats.properties import is_properties
from sizing.formats.reading import read_source
from sizing.formats.source import Source, Splice, Unreadable, spliced
from sizing.formats.spark_submit import is_script
from sizing.formats.yamltext.tree import Node, parse

# These name a thing, and never hold its secret.
_NAMING_KEYS = frozenset({"kind", "name", "namespace", "key", "apiVersion", "image", "mountPath"})
_SHORTEST_SECRET_CHARS = 4
# Each is searched for in the whole text; past this many, the whole text is masked.
MAX_SECRETS = 2000
_WORD_AND_VALUE = re.compile(r"(?<![\w.-])([\w.-]++[\"']?+[ \t]*+[=:]?+[ \t]*+)(?=[^\s\\])")
_COMMENT = re.compile(r"(?:^|(?<=\s))#[^\r\n]*", re.MULTILINE)


def masked_text(source: Source) -> str:
    text = source.text
    jobs = [reading.job for reading in read_source(source).readings]
    redactor = Redactor({key: value for job in jobs for key, value in job.conf.items()})
    spans = [(each.start(), each.end()) for each in re.finditer(r"[^\r\n]+", text)]
    splices: list[Splice] = []
    if not is_script(text) and not is_properties(text):
        with suppress(Unreadable):
            splices = [s for each in parse(text) for s in _in_node(each.root, "", redactor, False)]
            spans = [each.span() for each in _COMMENT.finditer(text)]
    splices += [splice for span in spans for splice in _in_line(text, span, redactor)]
    masked = spliced(text, [_keeping_lines(text, each) for each in splices])
    # A script may hold the secret in a variable of any name, and YAML under any anchor.
    secrets = {part for job in jobs for part in _secret_parts(job, redactor) if part not in MASK}
    if len(secrets) > MAX_SECRETS:
        return re.sub(r"[^\r\n]+", MASK, text)
    for secret in sorted(secrets, key=len, reverse=True):
        masked = masked.replace(secret, MASK)
    return masked


def masked_diff(before: Source, after_text: str) -> str:
    texts = (masked_text(before), masked_text(Source(before.path, after_text, before.options)))
    old, new = (text.splitlines() for text in texts)
    lines = difflib.unified_diff(old, new, f"a/{before.path}", f"b/{before.path}", lineterm="")
    return "".join(f"{line}\n" for line in lines)


def _secret_parts(job: Job, redactor: Redactor) -> Iterator[str]:
    """In a file, quotes and escapes may stand between the parts of a value."""
    for secret in _masked_values(job.as_json(), redactor.job(job).as_json()):
        for part in re.split(r"[\r\n'\"\\]", secret):
            if len(part.strip()) >= _SHORTEST_SECRET_CHARS and not _is_flag(part):
                yield part


def _masked_values(data: Any, shown: Any) -> Iterator[str]:
    if shown == MASK:
        yield str(data)
    elif isinstance(data, dict) and isinstance(shown, dict):
        for key, value in data.items():
            yield from _masked_values(value, shown[key])
    elif isinstance(data, list) and isinstance(shown, list):
        for pair in zip(data, shown, strict=True):
            yield from _masked_values(*pair)


def _is_flag(text: str) -> bool:
    """spark.authenticate.secret.enabled is no reason to hide every `true` in the file."""
    return text.lower() in ("true", "false")


def _in_line(text: str, span: tuple[int, int], redactor: Redactor) -> Iterator[Splice]:
    """Everything after the first word that sounds like a secret's name."""
    line = text[span[0] : span[1]]
    if redactor.matches(line):
        words = (each for each in _WORD_AND_VALUE.finditer(line) if redactor.matches(each[1]))
        if word := next(words, None):
            yield Splice(span[0] + word.end(), span[0] + len(line.rstrip(" \\")), MASK)


def _in_node(node: Node, key: str, redactor: Redactor, is_hidden: bool) -> Iterator[Splice]:
    scalar = node.target or node
    is_named = key in _NAMING_KEYS
    if scalar.text and (is_hidden or (not is_named and redactor.is_secret(key, scalar.text))):
        anchor = f"&{scalar.anchor} " if scalar.anchor else ""
        yield Splice(scalar.start, scalar.end, f'{anchor}"{MASK}"')
    previous = ""
    for item in node.items or ():
        yield from _in_node(item, previous or key, redactor, is_hidden)
        previous = item.text if item.text and item.text.startswith("-") else ""
    texts = {name.text: value.text or "" for name, value in node.pairs or ()}
    for name, value in node.pairs or ():
        holds_secret = name.text == "value" and redactor.matches(texts.get("name", ""))
        holds_secret |= texts.get("kind") == "Secret" and name.text in ("data", "stringData")
        yield from _in_node(value, name.text or "", redactor, is_hidden or holds_secret)


def _keeping_lines(text: str, splice: Splice) -> Splice:
    """So that findings' line numbers still hold."""
    breaks = "".join(re.findall(r"\r?\n", text[splice.start : splice.end]))
    return Splice(splice.start, splice.end, splice.text + breaks)
