"""Masking of secrets, by Spark's own rule: a value whose key or text matches a pattern."""

import re
from collections.abc import Callable, Iterator
from functools import lru_cache
from typing import Any

import msgspec

from sizing.core import keys
from sizing.core.job import ROLES, Conf, Job
from sizing.core.values import Json

MASK = "*********(redacted)"
PATTERN_KEY = "spark.redaction.regex"

_DEFAULT_PATTERN = re.compile(
    r"(?i)secret|password|token|access[.]?key"
    # Spark's own pattern ends there, and misses these.
    r"|account\.key|(?:api|private)[._-]?key|://[^/@:\s]*+:[^/@\s]++@"
)
# Masking these would change the pods of a job that is sent back.
_PUBLIC_KEYS = frozenset({*keys.SIZING_KEYS, *keys.TWINS.values(), PATTERN_KEY})


@lru_cache(maxsize=64)
def _own_pattern(pattern: str) -> Callable[[str], object]:
    import re2  # Linear in time, so that no job's pattern can stall the server.

    options = re2.Options()
    options.log_errors = False
    try:
        search: Callable[[str], object] = re2.compile(pattern, options).search
    except re2.error:
        return lambda text: True  # Java's look-around, say: mask too much rather than too little.
    return search


@lru_cache(maxsize=4096)
def _is_secret_key(key: str) -> bool:
    return _DEFAULT_PATTERN.search(key) is not None


class Redactor:
    """A job's own pattern adds to the default; it never unmasks a password."""

    def __init__(self, conf: Conf) -> None:
        pattern = conf.get(PATTERN_KEY)
        self._own = _own_pattern(pattern) if pattern else None

    def matches(self, text: str) -> bool:
        return bool(_DEFAULT_PATTERN.search(text) or (self._own and self._own(text)))

    def is_secret(self, key: str, value: str) -> bool:
        if key in _PUBLIC_KEYS or key.startswith(keys.FAMILY_PREFIXES):
            return False
        return _is_secret_key(key) or self.matches(value) or bool(self._own and self._own(key))

    def mapping(self, values: Conf) -> Conf:
        return {key: MASK if self.is_secret(key, value) else value for key, value in values.items()}

    def arguments(self, words: list[str]) -> list[str]:
        """`--password hunter2` keeps its flag and loses the word after it."""
        masked, flag = [], ""
        for word in words:
            is_flag = word.startswith("-") and not re.search(r"[=\s]", word)
            masked.append(MASK if not is_flag and self.is_secret(flag, word) else word)
            flag = word if is_flag else ""
        return masked

    def template(self, spec: Any) -> Any:
        """A PodSpec, or any part of one, without the secrets in its environment and commands."""
        if isinstance(spec, list):
            return [self.template(each) for each in spec]
        if not isinstance(spec, dict):
            return spec
        masked = {key: self.template(value) for key, value in spec.items()}
        if {"name", "value"} <= spec.keys() and self.matches(f"{spec['name']}\n{spec['value']}"):
            masked["value"] = MASK
        for key in ("args", "command"):
            if isinstance(spec.get(key), list):
                masked[key] = self.arguments([str(word) for word in spec[key]])
        return masked

    def job(self, job: Job) -> Job:
        replace = msgspec.structs.replace
        parts: Json = {"conf": self.mapping(job.conf)}
        if job.app.arguments:
            arguments = tuple(self.arguments(list(job.app.arguments)))
            parts["app"] = replace(job.app, arguments=arguments)
        for name in ROLES:
            role = job.role(name)
            if role.labels or role.annotations or role.template:
                parts[name] = replace(
                    role,
                    labels=self.mapping(role.labels),
                    annotations=self.mapping(role.annotations),
                    template=self.template(role.template),
                )
        if job.server:
            parts["server"] = replace(job.server, template=self.template(job.server.template))
        if causes := job.declared.container_causes:
            parts["declared"] = replace(job.declared, container_causes=self._in_urls(causes))
        return replace(job, **parts)

    def _in_urls(self, data: Any) -> Any:
        """Such as a requirement that is installed from a private repository."""
        if isinstance(data, dict):
            return {key: self._in_urls(value) for key, value in data.items()}
        if isinstance(data, list):
            return [self._in_urls(each) for each in data]
        return MASK if isinstance(data, str) and "://" in data and self.matches(data) else data


def masked_job(job: Job) -> Job:
    return Redactor(job.conf).job(job)


def masked_places(data: object, place: str = "") -> Iterator[str]:
    """Where a job's JSON holds a mask."""
    if isinstance(data, dict):
        for key, value in data.items():
            yield from masked_places(value, f"{place}.{key}" if place not in ("", "conf") else key)
    elif isinstance(data, list):
        for index, value in enumerate(data):
            yield from masked_places(value, f"{place}[{index}]")
    elif isinstance(data, str) and MASK in data:
        yield place


def unmasked(sent: Any, stored: Any) -> Any:
    """`sent`, with each mask replaced by what `stored` has in its place, if anything."""
    if sent == MASK and isinstance(stored, str | int | float):
        return stored
    if isinstance(sent, dict) and isinstance(stored, dict):
        return {key: unmasked(value, stored.get(key)) for key, value in sent.items()}
    if isinstance(sent, list) and isinstance(stored, list):
        return [unmasked(each, _counterpart(sent, at, stored)) for at, each in enumerate(sent)]
    return sent


def _counterpart(sent: list[Any], index: int, stored: list[Any]) -> Any:
    """By name or by the flag before it, so that a reordered list swaps no secrets."""
    item = sent[index]
    if isinstance(item, dict) and "name" in item:
        named = (each for each in stored if isinstance(each, dict))
        return next((each for each in named if each.get("name") == item["name"]), None)
    flag = sent[index - 1] if index else None
    if isinstance(flag, str) and flag.startswith("-") and stored[:-1].count(flag) == 1:
        return stored[stored.index(flag) + 1]
    return stored[index] if len(stored) == len(sent) else None
