"""The table of causes, and the words in which each is reported."""

from collections.abc import Container, Iterator
from typing import Literal

from sizing.base.patterns import deferred

Cause = Literal[
    "result-size",
    "off-heap",
    "python-memory",
    "direct-memory",
    "metaspace",
    "array-size",
    "threads",
    "native-memory",
    "heap",
    "disk",
    "node-memory",
    "container-kill",
    "python-crash",
    "cpu-above-limit",
    "memory-above-limit",
    "limit-range",
    "missing-limit",
    "quota",
    "queue",
    "no-node-type",
    "no-node",
    "no-executors",
]
# Two reports settle no cause by themselves. Spark's execution memory is on the heap or off it, as
# the job says, and a SIGKILL may be anyone's.
Symptom = Cause | Literal["execution-memory", "sigkill"]

_EXIT_CODE = r"(?i:exit(ed with)?[ _]?(code|status)?\W{0,3}|code )"

# A cause comes before its consequences: a JVM that names its pool is often killed afterwards, and
# a pod that is refused leaves the job without executors.
_TABLE: tuple[tuple[Symptom, tuple[str, ...]], ...] = (
    # TaskSetManager.scala and Executor.scala
    ("result-size", (r"is bigger than spark\.driver\.maxResultSize", "larger than maxResultSize")),
    (
        "off-heap",  # Gluten, Velox and Comet
        (
            "Not enough spark off-heap execution memory",
            r"ThrowOnOomMemoryTarget\$OutOfMemoryException",
            "Exceeded memory pool cap",
            "CometOutOfMemoryError",
            r"Failed to acquire \d+ bytes(, only got| where)",
            r"Resources exhausted: (Additional allocation failed|Failed to (acquire|allocate))",
        ),
    ),
    ("python-memory", (r"(?<![A-Za-z])(_Array|Arrow)?MemoryError",)),
    (
        "direct-memory",  # java.nio.Bits, Netty and Arrow
        (
            "[Dd]irect buffer memory",
            "OutOfDirectMemoryError",
            r"byte\(s\) of direct memory",
            r"arrow\.memory\.OutOfMemoryException",
        ),
    ),
    ("metaspace", ("OutOfMemoryError: (Metaspace|Compressed class space)",)),
    (
        "array-size",  # HotSpot, the JDK's ArraysSupport, and Spark's BufferHolder
        (
            "Requested array size exceeds VM limit",
            r"Required (array )?(length|size) ([\d +]{1,30} is )?(too large|exceeds impl)",
            r"at java\.[\w./]{1,80}\.hugeCapacity",
            r"Size exceeds Integer\.MAX_VALUE",
            r"Cannot grow BufferHolder by size \d+ because the size after growing",
        ),
    ),
    (
        "threads",  # HotSpot, CPython, and the kubelet's eviction/helpers.go
        (
            "[Uu]nable to create (new )?native thread",
            r"pthread_create failed \(EAGAIN\)",
            "can't start new thread",
            "low on resource: pids",
            r"had condition: \[PIDPressure",
        ),
    ),
    (
        "native-memory",
        (
            r"Native memory allocation \(\w+\) failed",
            "insufficient memory for the Java Runtime",
            "OutOfMemoryError: Map failed",
            "Cannot allocate memory",
            "std::bad_alloc",
        ),
    ),
    (
        "heap",
        (
            "(?i:Java heap space|GC overhead limit exceeded)",
            "Not enough memory to build and broadcast",
        ),
    ),
    (
        "disk",  # The kubelet's eviction/helpers.go. A failed spill is a SparkOutOfMemoryError.
        (
            "low on resource: (ephemeral-storage|inodes|nodefs|imagefs)",
            "ephemeral local storage",
            "local ephemeral storage limit",
            "Usage of EmptyDir volume",
            "No space left on device",
            "Disk quota exceeded",
            r"\bDiskPressure(?!\s+False)",
        ),
    ),
    (
        "execution-memory",  # MemoryConsumer.java
        (
            "SparkOutOfMemoryError",
            "UNABLE_TO_ACQUIRE_MEMORY",
            r"Unable to acquire \d+ bytes of memory",
        ),
    ),
    ("heap", (_EXIT_CODE + r"52\b", "JVM OOM", r"java\.lang\.OutOfMemoryError")),
    ("node-memory", ("low on resource: memory", r"had condition: \[MemoryPressure")),
    (
        "container-kill",  # The container runtime, the kernel and YARN
        (
            r"(?i:OOMKilled(?!\W{1,4}false))",
            "Memory cgroup out of memory",
            "exceeding (physical |virtual )?memory limits",
            r"running [\w .]{0,20}beyond .{0,20} limits?",
        ),
    ),
    ("sigkill", (_EXIT_CODE + r"137\b",)),
    ("python-crash", ("Python worker exited unexpectedly",)),  # PythonRunner.scala
    # The API server's core/validation, and its limitranger and resourcequota plugins
    ("cpu-above-limit", ("be less than or equal to cpu limit",)),
    ("memory-above-limit", ("must be less than or equal to memory limit",)),
    (
        "limit-range",
        (r"(maximum|minimum) \S{1,80} usage per \w+ is", r"max limit to request ratio per \w+ is"),
    ),
    ("missing-limit", (r"failed quota: \S{1,300} must specify",)),
    ("quota", ("exceeded quota",)),
    (
        "queue",  # Kueue, Volcano and YuniKorn
        (
            "couldn't assign flavors to pod set",
            r"insufficient (unused )?quota for \S{1,80} in flavor",
            r"(Local|Cluster)Queue \S{1,300} (doesn't exist|is inactive|is stopped)",
            "queue resource quota insufficient",
            "does not fit in(to)? (the )?queue",
            "exceeds the available user quota",
        ),
    ),
    (
        "no-node-type",  # Karpenter and Cluster Autoscaler
        (
            "no instance type (satisfied|has|had|met|which)",
            "filtered out all (available )?instance types",
            "wouldn't fit if a new node is added",
            r"didn't trigger scale-up:[^\n]{0,500}Insufficient",
        ),
    ),
    (
        "no-node",  # The scheduler, the kubelet's admission, and autoscalers at their limits
        (
            r"(?i:Insufficient (cpu|memory|ephemeral-storage|[\w.]{1,80}/gpu))",
            "Too many pods",
            "Node didn't have enough resource",
            r"\bOutOf(cpu|memory|pods)\b",
            r"node\(s\) (didn't match (Pod's )?node|had (untolerated )?taint)",
            "max node group size reached",
            "instance types exceed limits",
        ),
    ),
    ("queue", ("pod group is not ready", "is queued and waiting for allocation")),
    ("no-executors", ("Initial job has not accepted any resources",)),  # TaskSchedulerImpl.scala
)
_PATTERNS = [(symptom, deferred("|".join(phrases))) for symptom, phrases in _TABLE]

# Kubernetes also sends SIGKILL when it preempts, drains or deletes.
OTHER_KILL = deferred(
    r"(?i)preempt(ed|ing|ionBy)|node ?shutdown|was deleted|liveness probe|DeadlineExceeded"
    r"|\bEvicted\b|EvictionByEvictionAPI|DeletionBy|ContainerStatusUnknown|NodeLost|decommission"
)


def symptoms_in(
    text: str, among: Container[Symptom] | None = None
) -> Iterator[tuple[Symptom, int]]:
    """Yield each symptom and its position in the text, the most telling first."""
    for symptom, pattern in _PATTERNS:
        if among is None or symptom in among:
            for match in pattern.finditer(text):
                yield symptom, match.start()
