"""Logs that real Spark wrote, against what a real History Server said of them."""

import json
from pathlib import Path

import msgspec
import pytest

from sizing.eventlog.summary import RunSummary, Trouble
from tests.eventlog.history_server import our_peaks
from tests.eventlog.support import LOGS, codes, files_at, recorded, unpacked

ANSWERS = json.loads(Path(__file__).with_name("history_server.json").read_text())
NAMES = sorted(path.name for path in LOGS.glob("*/"))


@pytest.mark.parametrize("name", NAMES)
def test_peaks_and_totals_equal_the_history_servers(name):
    run = recorded(name)
    said = ANSWERS[run.app_id]
    assert our_peaks(run) == {id: each.get("peakMemoryMetrics", {}) for id, each in said.items()}
    assert run.tasks.shuffle_written_bytes == sum(e["totalShuffleWrite"] for e in said.values())
    assert run.tasks.count == sum(each["totalTasks"] for each in said.values())


@pytest.mark.parametrize(
    ("name", "start"),
    [
        ("sort-zstd", b"\x28\xb5\x2f\xfd"),
        ("spill-lz4", b"LZ4Block"),
        ("spark3-local-lz4", b"LZ4Block"),
        ("python-snappy", b"\x82SNAPPY"),
        ("cache-lzf", b"ZV"),
        ("spark3-plain", b"{"),
    ],
)
def test_each_codec_is_read_to_the_last_event(name, start):
    (file,) = files_at(LOGS / name)
    data = file.open().read()
    assert data.startswith(start)
    events = [json.loads(line)["Event"] for line in unpacked(data).splitlines()]
    assert (events[0], events[-1]) == ("SparkListenerLogStart", "SparkListenerApplicationEnd")
    assert recorded(name).is_complete


@pytest.mark.parametrize(
    ("name", "outcome", "warnings"),
    [
        ("sort-zstd", "succeeded", []),
        ("cache-lzf", "succeeded", []),
        ("rolling", "succeeded", []),
        ("spill-lz4", "succeeded", ["heavy-spill"]),
        ("skew", "succeeded", ["task-skew"]),
        ("out-of-heap", "failed", ["ran-out-of-memory"]),
        ("python-out-of-memory", "failed", ["ran-out-of-memory"]),
        ("in-progress", "unfinished", ["log-incomplete"]),
    ],
)
def test_what_happened_is_named(name, outcome, warnings):
    run = recorded(name)
    assert run.outcome == outcome
    assert [each.code for each in run.findings if each.severity == "warning"] == warnings


def test_a_failure_is_put_down_to_its_own_pool():
    assert recorded("out-of-heap").troubles == (Trouble("executor", "heap", 4, 4),)
    assert recorded("python-out-of-memory").troubles == (Trouble("executor", "pyspark", 0, 4),)


def test_only_a_run_that_caches_is_said_to():
    assert [name for name in NAMES if recorded(name).demand.caches_in_memory] == ["cache-lzf"]


def test_a_local_cluster_has_executors_and_a_local_master_has_none():
    cluster, local = recorded("sort-zstd"), recorded("spark3-local-lz4")
    assert (cluster.cluster_manager, cluster.job.conf["spark.executor.instances"]) == (
        "standalone",
        "2",
    )
    assert max((each.executors, each.task_slots) for each in cluster.timeline) == (2, 4)
    assert local.job.conf["spark.kubernetes.driver.master"] == "local[2]"
    assert max((each.executors, each.task_slots) for each in local.timeline) == (0, 2)
    assert "not-kubernetes" in codes(cluster)


def test_the_job_has_the_runs_version_and_language():
    jobs = [recorded(name).job for name in ("spark3-plain", "sort-zstd")]
    assert [(job.spark_version[:3], job.language) for job in jobs] == [
        ("3.5", "python"),
        ("4.3", "python"),
    ]


@pytest.mark.parametrize("name", NAMES)
def test_a_summary_is_small_holds_no_secret_and_survives_storage(name):
    run = recorded(name)
    stored = msgspec.json.encode(run)
    assert msgspec.json.decode(stored, type=RunSummary) == run
    assert len(stored) < 30_000
    for private in (b"hunter2", b"redacted", b"127.0.0.1", b"Traceback", b"OutOfMemoryError"):
        assert private not in stored


def test_the_recordings_do_hold_secrets_that_spark_missed():
    (file,) = files_at(LOGS / "spark3-plain")
    assert b"etl:hunter2@db" in file.open().read()
