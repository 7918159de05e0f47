"""A file's text with its secrets masked, for pages, diffs and responses."""

import difflib
import re
from collections.abc import Iterator

from sizing.base.patterns import deferred
from sizing.base.secrets import MASK, secrets_in
from sizing.base.values import boolean
from sizing.core.job import Job
from sizing.core.job.redaction import SHORTEST_SECRET_CHARS, Redactor, hidden_values
from sizing.formats.excerpt import Excerpt
from sizing.formats.reading import read_source, syntax_of
from sizing.formats.source import Source, Splice, spliced
from sizing.formats.span import Span
from sizing.formats.syntax import masks
from sizing.formats.syntax.pasted import without_surroundings

# Each is searched for in the whole text; past this many, the whole text is masked.
MAX_SECRETS = 2000
_SECRET_OBJECT = deferred(r"kind\W++Secret\b")
_LINE = deferred(r"[^\r\n]+")


def masked_text(source: Source) -> str:
    text = source.text
    contents = read_source(source)
    jobs = [reading.job for reading in contents.readings]
    redactor = Redactor({key: value for job in jobs for key, value in job.conf.items()})
    # A script may hold the secret in a variable of any name.
    secrets = {part for job in jobs for part in _secret_parts(job, redactor)}
    if len(secrets) > MAX_SECRETS:
        return _LINE.sub(MASK, text)
    splices = [each for span in contents.spans for each in _by_name(span, contents.spans, redactor)]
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
            if len(part.strip()) >= SHORTEST_SECRET_CHARS and not _is_flag(part):
                yield part


def _is_flag(text: str) -> bool:
    """spark.authenticate.secret.enabled is no reason to hide every `true` in the file."""
    return boolean(text) is not None


def _by_name(span: Span, spans: list[Span], redactor: Redactor) -> list[Splice]:
    """Mask a span as its own syntax asks, and map that out to the file."""
    text = span.source.text
    splices = list(syntax_of(span).mask(text, redactor))
    splices += [Splice(*each, MASK) for each in secrets_in(text, is_prose=True)]
    if (code := without_surroundings(text)) != text:  # Positions are the same in both.
        splices += masks.in_yaml(code, redactor)
    if not _SECRET_OBJECT.search(text):
        # An embedded job has its own secrets masked, and is none itself for holding one.
        inner = [each.excerpts[0] for each in spans[1:] if each.excerpts[1:] == span.excerpts]
        splices = [each for each in splices if not any(_covers(each, e) for e in inner)]
    for excerpt in span.excerpts:
        splices = [outer for each in splices for outer in excerpt.in_host(each)]
    return splices


def _covers(splice: Splice, excerpt: Excerpt) -> bool:
    pieces = excerpt.pieces
    return bool(pieces) and splice.start <= pieces[0].start and pieces[-1].end <= splice.end


def _merged(splices: list[Splice]) -> list[Splice]:
    merged: list[Splice] = []
    for each in sorted(splices, key=lambda each: (each.start, -each.end)):
        if merged and each.start < merged[-1].end:
            merged[-1] = Splice(merged[-1].start, max(merged[-1].end, each.end), merged[-1].text)
        else:
            merged.append(each)
    return merged


def _keeping_lines(text: str, splice: Splice) -> Splice:
    """So that findings' line numbers still hold."""
    breaks = "".join(re.findall(r"\r?\n", text[splice.start : splice.end]))
    return Splice(splice.start, splice.end, splice.text + breaks)
