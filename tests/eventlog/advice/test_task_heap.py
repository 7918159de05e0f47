"""`logs/` holds runs of benchmarks/real_spark/workloads.py, trimmed by `logs.write_trimmed` there.

What was live in them is the most that their collector's own log showed after a collection,
unless a comment counts it.
"""

import gzip
import json
from pathlib import Path

import pytest
from msgspec.structs import replace

from sizing.eventlog.advice.advising import advise
from tests.eventlog.advice.test_memory_advice import pools
from tests.eventlog.invented import Invented
from tests.eventlog.support import MIB, as_log, of_kind, read, with_conf

HEARTBEATS = {"spark.executor.metrics.pollingInterval": "0"}


def events_of(name):
    with gzip.open(Path(__file__).with_name("logs") / f"{name}.gz") as lines:
        return [json.loads(line) for line in lines]


def heap_of(*runs, job=None):
    return pools(*runs, job=job)[0]


def execution(size_mib):
    return {"Peak On Heap Execution Memory": size_mib * MIB}


@pytest.mark.parametrize(
    ("name", "live_mib", "most_mib", "reason"),
    [
        ("large_broadcast", 947, 2100, "may be live"),
        # Two tasks with two arrays of 305 MiB each. Many were read with only three of those.
        ("huge_rows", 1290, 2800, "may be live"),
        ("skewed_key", 689, 1400, "execution and storage"),
        ("many_groups", 800, 1500, "execution and storage"),
        ("hot_key_join", 2855, 3900, "kept the collector busy"),
        ("long_lists", 876, 1300, "kept the collector busy"),
    ],
)
def test_a_real_run_gets_room_for_what_was_live(name, live_mib, most_mib, reason):
    advised = advise([read(as_log(events_of(name)))])
    assert live_mib / 0.75 <= advised.proposed.executor.memory_mib.heap <= most_mib
    assert reason in advised.advice[0].margin


@pytest.mark.parametrize(
    ("name", "heap_mib"),
    [
        ("uneven_documents", 1792),  # (818 + 3 x 236) x 1.15; it ran out of 1088
        ("joined_arrays", 2432),  # (1028 + 3 x 328) x 1.15; it ran out of 1792
    ],
)
def test_large_arrays_get_far_more_than_their_highest_reading(name, heap_mib):
    assert heap_of(read(as_log(events_of(name)))) == heap_mib


def test_a_run_at_the_advised_size_gives_no_more_advice():
    assert advise([read(as_log(events_of("many_groups-advised")))]).proposed is None


def test_a_broadcast_counts_once_in_the_figures_of_spark_3_too():
    events = events_of("large_broadcast")
    with_true_peaks = heap_of(read(as_log(events)))
    for task in of_kind(events, "TaskEnd"):
        del task["Task Metrics"]["Peak On Heap Execution Memory"]
    assert heap_of(read(as_log(events))) == with_true_peaks


def test_a_broadcast_that_no_heartbeat_saw_counts():
    table = execution(0) | {"Peak Execution Memory": 3000 * MIB}
    run = Invented(HEARTBEATS).stage(seconds=200, metrics=table).end()
    assert heap_of(run) == 6912  # 300 + 3000 x 1.3 / 0.6


def hot_key(conf=None, beside_mib=200, has_neighbour=False, executors=1):
    """A task that sorts 1500 MiB ends last. The executor had `beside_mib` while the rest ran."""
    log = Invented(conf, executors=executors)
    for _ in range(7):
        log.task("1", log.now_ms, 20, {"OnHeapExecutionMemory": beside_mib}, execution(50))
    if has_neighbour:
        log.task("1", log.now_ms, 200).events[-1]["Stage ID"] = 1
    return log.task("1", log.now_ms, 400, metrics=execution(1500)).wait(400).end()


@pytest.mark.parametrize(
    ("given", "heap_mib"),
    [
        ({}, 3200),  # 300 + 1500 x 1.15 / 0.6
        ({"beside_mib": 1000}, 8064),  # 300 + 4 slots x 1000 x 1.15 / 0.6
        ({"has_neighbour": True}, 12288),  # 300 + 4 slots x 1500 x 1.15 / 0.6
        ({"conf": HEARTBEATS}, 13312),  # 300 + 4 slots x 1500 x 1.3 / 0.6
    ],
)
def test_a_hot_keys_task_shares_the_pool_only_while_others_run(given, heap_mib):
    assert heap_of(hot_key(**given)) == heap_mib


def test_on_fewer_executors_it_has_company_for_longer():
    run = hot_key(beside_mib=500, executors=2)
    assert heap_of(run, job=with_conf(run.job, executor_instances="1")) == 8064  # 4 x 500 x 2


@pytest.mark.parametrize(
    ("seconds", "metrics"), [(100, {}), (20, {"Input Metrics": {"Bytes Read": 900 * MIB}})]
)
def test_the_peak_of_a_task_unlike_the_rest_is_all_kept(seconds, metrics):
    log = Invented()
    log.task("1", log.now_ms, seconds, {"JVMHeapMemory": 10_000}, metrics)
    assert heap_of(log.stage().end()) == 11776  # 10,000 x 1.15


def test_the_more_time_collecting_took_the_more_room_garbage_keeps():
    collecting = {"JVM GC Time": 1900}
    log = Invented()
    log.task("1", log.now_ms, 20, {"JVMHeapMemory": 10_000}, collecting)
    run = log.stage(metrics=collecting).end()
    assert heap_of(run) == 8704  # (2000 + 8000 x 9.5 / 14.5) x 1.15


def test_a_few_tasks_that_were_read_low_do_not_lower_what_may_be_live():
    log = Invented()
    log.task("1", log.now_ms, 20, {"JVMHeapMemory": 300})
    assert heap_of(log.stage(peaks={"JVMHeapMemory": 10_000}).end()) == 11776  # 10,000 x 1.15


def test_objects_that_lived_between_two_heartbeats_show_in_the_collectors_time():
    log = Invented(HEARTBEATS).stage(seconds=200)
    unread = {"JVMHeapMemory": 0, "ProcessTreeJVMRSSMemory": 0}
    run = log.stage(1, seconds=8, peaks=unread, metrics={"JVM GC Time": 4000}).end()
    assert heap_of(run) == 6144  # 4000 x 1.3 / 0.85


def test_a_summary_that_was_stored_without_the_evidence_keeps_its_whole_peak():
    log = Invented()
    run = log.task("1", log.now_ms, 20, {"JVMHeapMemory": 10_000}).stage().end()
    assert heap_of(replace(run, demand=replace(run.demand, heap=None))) == 11776


@pytest.mark.parametrize(("had", "advised"), [("3g", (3072, 1536)), ("4g", (2304, 960))])
def test_less_than_a_gib_is_not_cut(had, advised):
    conf = {"spark.executor.memory": had, "spark.executor.memoryOverhead": "1536m"}
    assert pools(Invented(conf).stage().end())[:2] == advised
