"""Expected sizes are worked out by hand from the rules in docs/advice.md."""

import pytest
from msgspec.structs import replace

from sizing.core.edits.changes import apply
from sizing.core.job import ExecutorRole, Job
from sizing.core.size import size
from sizing.eventlog.advice.advising import advise
from tests.eventlog.invented import OOM_KILLED, Invented
from tests.eventlog.support import GIB, MIB, codes, recorded, with_conf

HEAP_ERROR = ("java.lang.OutOfMemoryError", "Java heap space")
NO_TREE = {"ProcessTreeJVMRSSMemory": 0}
SPILL = {"Memory Bytes Spilled": 2 * GIB, "Disk Bytes Spilled": 100 * MIB}
OFF_HEAP = {"spark.memory.offHeap.enabled": "true", "spark.memory.offHeap.size": "8g"}
PYTHON = {"spark.kubernetes.resource.type": "python"}
PYTHON_POOL = PYTHON | {"spark.executor.pyspark.memory": "8g"}
WORKERS = {"ProcessTreePythonRSSMemory": 500, "ProcessTreePythonVMemory": 1000}


def pools(*runs, job=None, role="executor"):
    advised = advise(list(runs), job)
    memory = getattr(advised.proposed or advised.current, role).memory_mib
    return memory.heap, memory.overhead, memory.off_heap, memory.pyspark


CASES = {
    # 2000 x 1.15 and 800 x 1.2, rounded up
    "what may be live": (Invented().stage(), (2304, 960, 0, 0)),
    # 300 + 3000 x 1.15 / 0.6
    "cached data": (
        Invented().stage(
            peaks={
                "OnHeapStorageMemory": 3000,
                "JVMHeapMemory": 4000,
                "ProcessTreeJVMRSSMemory": 4800,
            }
        ),
        (6144, 960, 0, 0),
    ),
    # 300 + 4 slots x 500 x 1.15 / 0.6
    "execution that no sample caught": (
        Invented().stage(metrics={"Peak Execution Memory": 500 * MIB}),
        (4224, 960, 0, 0),
    ),
    # 2000 x 1.3
    "samples at heartbeats only": (
        Invented({"spark.executor.metrics.pollingInterval": "0"}).stage(seconds=200),
        (2688, 960, 0, 0),
    ),
    "no process tree": (Invented().stage(peaks=NO_TREE), (2304, 4096, 0, 0)),
    "no samples": (Invented().stage(peaks=NO_TREE | {"JVMHeapMemory": 0}), (16384, 4096, 0, 0)),
    "too few samples": (
        Invented({"spark.executor.metrics.pollingInterval": "0"}).stage(seconds=5),
        (16384, 4096, 0, 0),
    ),
    # (800 + 500) x 1.2
    "python in the overhead": (Invented(PYTHON).stage(peaks=WORKERS), (2304, 1600, 0, 0)),
    # 1000 of address space x 1.2 x 2
    "python in its own pool": (Invented(PYTHON_POOL).stage(peaks=WORKERS), (2304, 960, 0, 2432)),
    "python never seen": (Invented(PYTHON_POOL).stage(), (2304, 960, 0, 8192)),
    "off-heap in use": (
        Invented(OFF_HEAP).stage(peaks={"OffHeapUnifiedMemory": 400}),
        (2304, 512, 512, 0),
    ),
    "out of heap": (Invented().stage().fail_task(*HEAP_ERROR), (32768, 4096, 0, 0)),
    "container killed": (Invented().stage().lose(OOM_KILLED), (16384, 8192, 0, 0)),
    "lost for no known reason": (
        Invented().stage().lose("heartbeat timed out"),
        (16384, 4096, 0, 0),
    ),
    "preempted": (Invented().stage().lose("Preempted by scheduler"), (2304, 960, 0, 0)),
    "python out of memory": (
        Invented(PYTHON).stage().fail_task("PythonException", "MemoryError"),
        (16384, 8192, 0, 0),
    ),
    "python out of its pool": (
        Invented(PYTHON_POOL).stage().fail_task("PythonException", "MemoryError"),
        (16384, 4096, 0, 16384),
    ),
    "python worker died": (
        Invented(PYTHON).stage().fail_task("SparkException", "Python worker exited unexpectedly"),
        (16384, 4096, 0, 0),
    ),
    "out of off-heap": (
        Invented(OFF_HEAP).stage().fail_task("org.apache.spark.memory.SparkOutOfMemoryError", ""),
        (16384, 4096, 16384, 0),
    ),
    "heavy spill": (Invented().stage(metrics=SPILL, peaks=NO_TREE), (32768, 4096, 0, 0)),
    "heavy spill off the heap": (
        Invented(OFF_HEAP).stage(metrics=SPILL, peaks=NO_TREE),
        (16384, 4096, 16384, 0),
    ),
    "light spill": (
        Invented().stage(800, peaks=NO_TREE).stage(metrics=SPILL, peaks=NO_TREE),
        (16384, 4096, 0, 0),
    ),
    "starved collector": (
        Invented().stage(peaks=NO_TREE | {"JVMHeapMemory": 16000}, metrics={"JVM GC Time": 6000}),
        (24576, 4096, 0, 0),
    ),
    "failed for another reason": (Invented().stage().fail_job("no such file"), (16384, 4096, 0, 0)),
}


@pytest.mark.parametrize("case", CASES)
def test_pools(case):
    log, expected = CASES[case]
    assert pools(log.end()) == expected


def test_a_peak_that_few_tasks_saw_is_partly_garbage():
    log = Invented()
    log.task("1", log.now_ms, 20, {"JVMHeapMemory": 10_000})
    assert pools(log.stage().end())[0] == 6912  # (2000 + 8000 x 0.5) x 1.15


def test_an_overhead_that_follows_the_heap_is_kept_without_process_tree_metrics():
    run = Invented({"spark.executor.memoryOverhead": None}).stage(peaks=NO_TREE).end()
    assert pools(run)[:2] == (2304, 1638)
    (thin,) = run.findings
    assert thin.changes["conf"]["spark.executor.processTreeMetrics.enabled"] == "true"


def test_a_smaller_heap_gets_the_overhead_that_the_idle_heap_was_lending():
    conf = PYTHON | {"spark.executor.memoryOverhead": "1g"}
    assert pools(Invented(conf).stage(peaks=WORKERS).end())[:2] == (2304, 1600)


def test_files_in_a_tmpfs_are_overhead():
    written = {"Shuffle Write Metrics": {"Shuffle Bytes Written": 500 * MIB}}
    run = Invented({"spark.kubernetes.local.dirs.tmpfs": "true"}).stage(metrics=written).end()
    assert pools(run)[1] == 3456  # (800 + 4 x 500) x 1.2


def test_an_unfinished_run_cuts_nothing_but_sets_a_floor():
    cut_short = Invented(day=1).stage(peaks={"JVMHeapMemory": 4000}).unfinished()
    assert advise([cut_short]).proposed is None
    assert pools(Invented().stage().end(), cut_short)[0] == 4608


def test_the_worst_run_decides_and_each_is_in_the_trend():
    runs = [
        Invented(day=d).stage(peaks={"JVMHeapMemory": p}).end()
        for d, p in ((2, 1000), (1, 4000), (0, 2000))
    ]
    advised = advise(runs)
    assert advised.proposed.executor.memory_mib.heap == 4608
    assert "spark-1, which needed most of 3 runs" in advised.advice[0].evidence
    assert [each.peaks_mib["executor"]["heap"] for each in advised.trend] == [2000, 4000, 1000]
    assert advised.observed.executors["1"].peaks["JVMHeapMemory"] == 4000 * MIB


def test_one_failure_outweighs_later_successes_at_the_same_size():
    failed = Invented().stage().fail_task(*HEAP_ERROR).end()
    assert pools(failed, Invented(day=1).stage().end())[:2] == (32768, 4096)


def test_a_generous_rescue_is_trimmed_once_a_run_has_finished():
    failed = Invented({"spark.executor.memory": "1g"}).stage().fail_task(*HEAP_ERROR).end()
    assert pools(failed)[0] == 4096
    rescued = Invented({"spark.executor.memory": "4g"}, day=1).stage(peaks={"JVMHeapMemory": 900})
    assert pools(failed, rescued.end())[0] == 2048


def test_a_job_that_has_been_raised_since_it_failed_is_left_alone():
    failed = Invented().stage().fail_task(*HEAP_ERROR).end()
    assert advise([failed], with_conf(failed.job, executor_memory="64g")).proposed is None


def test_a_job_that_has_been_cut_below_what_its_runs_needed_is_raised():
    run = Invented().stage().end()
    assert pools(run, job=with_conf(run.job, executor_memory="1g"))[0] == 2304


def test_more_slots_than_the_run_had_need_more_heap():
    run = Invented().stage().end()
    job = with_conf(run.job, executor_cores="8", executor_instances="1")
    assert pools(run, job=job)[0] == 4608


def test_advice_that_was_taken_is_not_given_again():
    run = Invented().stage().end()
    assert advise([run], apply(run.job, advise([run]).changes)).proposed is None


def test_the_driver_is_sized_from_its_own_peaks():
    log = Invented({"spark.driver.memory": "8g"}).stage()
    assert pools(log.end(), role="driver")[:2] == (8192, 819)
    assert pools(log.driver_peaks(JVMHeapMemory=1000).end(), role="driver")[:2] == (1536, 819)


def test_a_broadcast_that_failed_raises_the_drivers_heap_even_in_client_mode():
    log = Invented({"spark.kubernetes.submitInDriver": "false"}).stage()
    advised = advise([log.fail_job("Not enough memory to build and broadcast the table").end()])
    assert advised.changes == {"conf": {"spark.driver.memory": "4g"}}


@pytest.mark.parametrize("case", ["what may be live", "no process tree", "container killed"])
def test_each_piece_changes_only_its_own_pool_of_a_job_sized_by_its_pod(case):
    run = CASES[case][0].end()
    job = Job(executor=ExecutorRole(pod_memory="22Gi", cpu_limit="4"))
    advised, before = advise([run], job), size(job).executor.memory_mib
    assert advised.advice
    assert len({each.subject for each in advised.advice}) == len(advised.advice)
    for each in advised.advice:
        job = apply(job, each.changes)
        after = size(job).executor.memory_mib
        changed = [p for p in ("heap", "overhead") if getattr(after, p) != getattr(before, p)]
        assert [f"executor.{pool}" for pool in changed] == [each.subject]
        before = after


def test_a_memory_limit_grows_with_the_request():
    run = Invented().stage().fail_task(*HEAP_ERROR).end()
    job = replace(run.job, executor=ExecutorRole(memory_limit="22Gi"))
    assert advise([run], job).proposed.executor.container.as_json()["limits"]["memory"] == "38912Mi"


@pytest.mark.parametrize(
    ("name", "pool", "size_mib"),
    [
        ("sort-zstd", "heap", 1024),
        ("skew", "heap", 1024),
        ("spill-lz4", "heap", 1024),
        ("out-of-heap", "heap", 3584),
        ("python-out-of-memory", "pyspark", 2048),
    ],
)
def test_recorded_runs(name, pool, size_mib):
    assert getattr(advise([recorded(name)]).proposed.executor.memory_mib, pool) == size_mib


@pytest.mark.parametrize("name", ["spark3-plain", "rolling"])
def test_sparks_default_logging_gives_no_figure_but_the_settings_to_turn_on(name):
    advised = advise([recorded(name)])
    assert (advised.proposed, advised.observed.peaks_mib) == (None, {})
    assert "thin-evidence" in codes(advised)
    assert "spark.executor.metrics.pollingInterval=1s" in advised.findings[0].fix
