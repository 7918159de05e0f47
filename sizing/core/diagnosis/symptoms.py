"""Telling from an error's text what ran out, and in which pod."""

import re
from typing import Literal

from sizing.core.job import RoleName

Cause = Literal[
    "result-size",
    "python-memory",
    "direct-memory",
    "native-memory",
    "heap",
    "disk",
    "node-memory",
    "container-kill",
    "missing-limit",
    "quota",
    "no-node",
]

# The first match wins: a JVM that names its pool is often killed afterwards, with exit code 137.
_PATTERNS: dict[Cause, str] = {
    "result-size": r"is bigger than spark\.driver\.maxResultSize|larger than maxResultSize",
    "python-memory": r"(?-i:(?<![A-Za-z])(_Array|Arrow)?MemoryError)",
    "direct-memory": r"direct buffer memory|OutOfDirectMemoryError|byte\(s\) of direct memory",
    "native-memory": r"Native memory allocation \(\w+\) failed",
    "heap": r"Java heap space|GC overhead limit exceeded|SparkOutOfMemoryError"
    r"|UNABLE_TO_ACQUIRE_MEMORY|Not enough memory to build and broadcast|exit code:? 52\b",
    "disk": r"low on resource: ephemeral-storage|ephemeral local storage|Usage of EmptyDir volume"
    r"|No space left on device|DiskPressure",
    "node-memory": r"low on resource: memory",
    "container-kill": r"OOMKilled|exit(ed with)?[ _]?(code|status)?\W{0,3}137\b|code 137\b"
    r"|Memory cgroup out of memory|exceeding (physical )?memory limits",
    "missing-limit": r"failed quota: \S+ must specify",
    "quota": r"exceeded quota",
    "no-node": r"Insufficient (cpu|memory|[\w.]+/gpu)",
}
_COMPILED = {cause: re.compile(pattern, re.IGNORECASE) for cause, pattern in _PATTERNS.items()}
# Kubernetes also kills with 137 when it preempts, drains or deletes.
_OTHER_KILL = re.compile(r"(?i)preempt|node shutdown|was deleted|liveness probe|DeadlineExceeded")
_IN_EXECUTOR = re.compile(
    r"(?i)-exec-\d|executor (with id )?\d|ExecutorLostFailure|Executor task launch|Lost task"
    r"|spark-kubernetes-executor|Python worker|pyspark/worker\.py|spark-role=executor"
)
_IN_DRIVER = re.compile(
    r"(?i)-driver\b|\bdriver (pod|container)|spark-role=driver|in thread \"(main|broadcast-exchange"
    r"|task-result-getter|dag-scheduler)|build and broadcast|\.(collect|toPandas)"
)


def cause_in(text: str) -> Cause | None:
    cause = next((cause for cause, pattern in _COMPILED.items() if pattern.search(text)), None)
    is_other_kill = (
        cause == "container-kill" and _OTHER_KILL.search(text) and "OOMKilled" not in text
    )
    return None if is_other_kill else cause


def role_in(text: str) -> RoleName | None:
    """A driver's log also reports its executors' failures, so a word about those wins."""
    if "executor driver)" in text:  # a task under a local master
        return "driver"
    if _IN_EXECUTOR.search(text):
        return "executor"
    return "driver" if _IN_DRIVER.search(text) else None
