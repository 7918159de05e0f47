"""Why executors were lost, and logs that Databricks rolled."""

import gzip

import pytest

from sizing.eventlog.files.logs import logs_in
from sizing.eventlog.parsing.causes import cause_of_error, cause_of_loss
from tests.eventlog.support import as_log, events_of, in_memory, read, summary_of

EVICTED = (
    "The executor with id 7 exited with exit code 137(SIGKILL, possible container OOM).\n"
    "The API gave the following brief reason: Evicted\nThe API gave the following message: "
)


@pytest.mark.parametrize(
    ("message", "cause"),
    [
        ("The node was low on resource: inodes.", "disk"),
        ("The node had condition: [DiskPressure].", "disk"),
        ('Container spark exceeded its local ephemeral storage limit "5Gi".', "disk"),
        ("The node was low on resource: memory.", "overhead"),
        ("The node was low on resource: pids.", "unknown"),
        ("A reason of some later release.", "unknown"),
        ("Pod was terminated in response to imminent node shutdown.", "preempted"),
    ],
)
def test_an_eviction_is_put_down_to_what_the_kubelet_says(message, cause):
    assert cause_of_loss(EVICTED + message) == cause


@pytest.mark.parametrize(
    ("error", "cause"),
    [
        ("SparkOutOfMemoryError: error while calling spill() : No space left on device", "disk"),
        ("java.lang.OutOfMemoryError: Requested array size exceeds VM limit", "unknown"),
        ("GlutenException: Not enough spark off-heap execution memory.", "off_heap"),
        ("java.lang.ArithmeticException: / by zero", None),
    ],
)
def test_not_every_lack_of_memory_is_the_heaps(error, cause):
    assert cause_of_error(error) == cause


def test_a_log_that_databricks_rolled_is_one_run():
    events = events_of("sort-zstd")
    parts = [
        in_memory("ctx/eventlog", as_log(events[40:])),
        in_memory("ctx/eventlog-2025-03-02--00-00.gz", gzip.compress(as_log(events[20:40]))),
        in_memory("ctx/eventlog-2025-03-01--23-00.gz", gzip.compress(as_log(events[:20]))),
        in_memory("ctx/eventlog-2025-03-01--23-00", as_log(events[:20])),
    ]
    assert summary_of(parts) == read(as_log(events))
    assert not summary_of(parts[1:]).is_complete
    assert not summary_of(parts[:2]).is_complete


def test_databricks_logs_in_two_folders_are_two_runs():
    paths = ["a/eventlog", "b/eventlog", "b/eventlog-2025-03-01--23-00.gz", "b/eventlog-etl"]
    logs = logs_in([in_memory(path, b"") for path in paths])
    assert sorted(len(log.parts) for log in logs) == [1, 1, 2]
