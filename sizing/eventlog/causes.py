"""Why a task or an executor ended. Only the verdict is kept: the text could hold a secret."""

import re

from sizing.eventlog.summary import Cause

_MAX_TEXT_CHARS = 100_000


def _patterns(*pairs: tuple[Cause, str]) -> list[tuple[Cause, re.Pattern[str]]]:
    return [(cause, re.compile(pattern)) for cause, pattern in pairs]


# The first match wins.
_ERRORS = _patterns(
    ("overhead", r"[Dd]irect buffer memory|OutOfDirectMemoryError"),
    ("overhead", r"OutOfMemoryError: (Metaspace|unable to create)"),
    ("heap", r"(java\.lang\.|Spark)OutOfMemoryError|UNABLE_TO_ACQUIRE_MEMORY"),
    ("pyspark", r"\b_?(Array|Arrow)?MemoryError\b"),
    ("disk", r"No space left on device"),
    ("unknown", r"Python worker exited unexpectedly"),
)
_EXIT = r"(?i)(exit code|exit status|exited with code|exited with status)\W{1,3}"
_LOSSES = _patterns(
    ("disk", r"(?i)ephemeral.(local.)?storage|Usage of EmptyDir volume"),
    ("overhead", r"OOMKilled|exceeding (physical |virtual )?memory limits|beyond .{0,20} limits"),
    ("overhead", r"low on resource: memory"),
    ("heap", _EXIT + r"52\b|JVM OOM"),
    ("preempted", r"(?i)preempt|decommission|deleted by a user|\*lost\* node|node shutdown"),
    ("overhead", _EXIT + r"137\b"),
)
_RELEASED = re.compile(
    r"(?i)killed by driver|Finished decommissioning|scale down|\binactivity\b|\bidle\b|"
    + _EXIT[4:]
    + r"0\b"
)
_DRIVER_HEAP = re.compile(r"Not enough memory to build and broadcast")
_TASKS_FAULT = re.compile(r"Lost task|stage failure")
_CANCELLED = re.compile(r"Job [0-9]+ cancelled (?!because SparkContext)|SPARK_JOB_CANCELLED")


def cause_of_error(text: str) -> Cause | None:
    """None for an error that is not about resources."""
    return _first(_ERRORS, text)


def cause_of_loss(reason: str) -> Cause | None:
    """None for an executor that was given back."""
    if _RELEASED.search(reason, 0, 200):
        return None
    return _first(_ERRORS, reason) or _first(_LOSSES, reason) or "unknown"


def is_drivers_heap(error: str) -> bool:
    """A job's or a query's error repeats that of its task, if a task caused it."""
    if _DRIVER_HEAP.search(error, 0, _MAX_TEXT_CHARS):
        return True
    return cause_of_error(error) == "heap" and not _TASKS_FAULT.search(error, 0, _MAX_TEXT_CHARS)


def is_cancellation(error: str) -> bool:
    """Adaptive execution cancels the jobs that it no longer needs."""
    is_shutdown = "SparkContext was shut down" in error
    return not is_shutdown and _CANCELLED.search(error, 0, 1000) is not None


def _first(patterns: list[tuple[Cause, re.Pattern[str]]], text: str) -> Cause | None:
    return next((cause for cause, each in patterns if each.search(text, 0, _MAX_TEXT_CHARS)), None)
