"""Each cause of a failure, the pod that it is put down to, and what its change does."""

from typing import get_args

import pytest

from sizing.core.build import build_workload
from sizing.core.diagnosis import diagnose
from sizing.core.diagnosis.symptoms import Cause
from sizing.core.edits.changes import apply
from sizing.core.job.parsing import parse_job
from sizing.core.job.redaction import masked_job
from sizing.core.kube.quantity import GIB, MIB
from sizing.core.size import size
from tests.core.helpers import cases

JOB = {"language": "python", "conf": {"spark.executor.memory": "4g", "spark.executor.cores": "4"}}
OFF_HEAP = {"spark.memory.offHeap.enabled": "true", "spark.memory.offHeap.size": "3g"}
TASK = "25/03/01 10:00:02 WARN TaskSetManager: Lost task 8.0 in stage 2.0 (192.0.2.9 executor 5): "
OOM = "java.lang.OutOfMemoryError: "
HEAP = OOM + "Java heap space"
INFO = "25/03/01 10:00:01 INFO BlockManagerInfo: Removed a block on executor 5 (load-9f-exec-5)\n"
LOST = (
    "25/03/01 10:00:03 ERROR TaskSchedulerImpl: Lost executor 5 on 192.0.2.9:\n"
    "The executor with id 5 exited with exit code 137(SIGKILL, possible container OOM).\n"
)
KILLED = LOST + "\n\t exit code: 137\n\t termination reason: OOMKilled\n"
FORBIDDEN = 'pods "load-9f-exec-2" is forbidden: '

REPORTS = [
    ("result-size", "results of 4 tasks (2.0 GiB) is bigger than spark.driver.maxResultSize"),
    ("off-heap", TASK + "VeloxRuntimeError: Exceeded memory pool cap of 3.00GB"),
    ("off-heap", "CometNativeException: Resources exhausted: Additional allocation failed"),
    ("off-heap", "Execution error: Failed to acquire 4096 bytes, only got 0. Reserved: 81920"),
    ("no-node-type", "no instance type had enough resources or had a required offering"),
    ("queue", "Request 'a1' does not fit in queue 'root.etl' (requested map[vcore:4000])"),
    ("python-memory", "numpy.core._exceptions._ArrayMemoryError: Unable to allocate 3.1 GiB"),
    ("direct-memory", "org.apache.arrow.memory.OutOfMemoryException: Failure allocating buffer."),
    ("metaspace", TASK + OOM + "Metaspace"),
    ("metaspace", OOM + "Compressed class space"),
    ("array-size", OOM + "Required array length 2147483639 + 957 is too large"),
    ("array-size", OOM + "\n\tat java.base/java.io.ByteArrayOutputStream.hugeCapacity(Unknown)"),
    ("threads", TASK + OOM + "unable to create new native thread"),
    ("threads", LOST + "The node was low on resource: pids."),
    ("native-memory", "# There is insufficient memory for the Java Runtime Environment"),
    ("heap", TASK + "SparkOutOfMemoryError: Unable to acquire 16384 bytes of memory, got 0"),
    ("heap", "The executor with id 1 exited with exit code 52(JVM OOM)."),
    ("disk", LOST + "Evicted\nThe node was low on resource: inodes."),
    ("disk", LOST + 'Container spark exceeded its local ephemeral storage limit "5Gi".'),
    ("disk", "SparkOutOfMemoryError: error while calling spill() on x : No space left on device"),
    ("node-memory", "Pod was rejected: The node had condition: [MemoryPressure]."),
    ("container-kill", KILLED + TASK + "Python worker exited unexpectedly (crashed)"),
    ("python-crash", TASK + "Python worker exited unexpectedly (crashed)\nEOFException"),
    ("cpu-above-limit", 'Invalid value: \\"4\\": must be less than or equal to cpu limit of 2'),
    ("memory-above-limit", 'Invalid value: "5734Mi": must be less than or equal to memory limit'),
    ("limit-range", FORBIDDEN + "minimum cpu usage per Container is 6, but request is 4"),
    ("limit-range", FORBIDDEN + "cpu max limit to request ratio per Container is 2, but no limit"),
    ("missing-limit", FORBIDDEN + "failed quota: compute: must specify limits.cpu"),
    ("quota", FORBIDDEN + "exceeded quota: compute\nInitial job has not accepted any resources"),
    ("queue", "insufficient quota for cpu in flavor spot, request > maximum capacity (40 > 32)"),
    ("queue", "Normal Unschedulable volcano queue resource quota insufficient"),
    ("no-node-type", "3 Insufficient cpu.\nkarpenter: no instance type has enough resources"),
    ("no-node-type", "pod didn't trigger scale-up: 2 Insufficient memory"),
    ("no-node", "pod group is not ready; 0/3 nodes are available: 3 Insufficient cpu."),
    ("no-node", "0/3 nodes are available: 3 node(s) didn't match Pod's node affinity/selector."),
    ("no-executors", "WARN TaskSchedulerImpl: Initial job has not accepted any resources; check"),
]


def diagnosed(text, pod=None, conf=None, **fields):
    job = parse_job(JOB | {"conf": JOB["conf"] | (conf or {})} | fields)
    found = diagnose(text, build_workload(masked_job(job)), pod)
    return found, found and size(apply(job, found.changes))


def test_every_cause_has_a_report_here():
    assert {cause for cause, _ in REPORTS} == set(get_args(Cause))


@pytest.mark.parametrize(("cause", "text"), REPORTS)
@pytest.mark.parametrize("pod", [None, "driver", "executor"])
def test_a_report_gives_its_cause_in_whichever_pod_the_user_says(cause, text, pod):
    found, after = diagnosed(text, pod)
    assert (found.cause, found.role) == (cause, pod or found.role)
    assert after.ok


@pytest.mark.parametrize(
    "text",
    [
        LOST + "The API gave the following message: Preempted in order to admit critical pod",
        LOST + "The API gave the following brief reason: NodeShutdown",
        LOST + "The API gave the following brief reason: Evicted",
        "  DiskPressure     False   KubeletHasNoDiskPressure",
        '"OOMKilled": false,',
    ],
)
def test_a_kill_for_another_reason_is_not_put_down_to_memory(text):
    assert diagnosed(text)[0] is None


def listing(driver, executor):
    return (
        "NAME             READY   STATUS      RESTARTS   AGE\n"
        f"load-9f-exec-1   0/1     {executor}   0          3m\n"
        f"load-driver      0/1     {driver}   0          4m\n"
    )


def described(name, more=""):
    return f"Name:  {name}\n{more}    State: Terminated\n      Reason: OOMKilled\n"


@pytest.mark.parametrize(
    ("text", "role", "is_assumed"),
    **cases(
        main_thread=(INFO + 'Exception in thread "main" ' + HEAP, "driver", False),
        bare_in_a_drivers_log=(INFO + HEAP, "driver", True),
        killed_after_its_log=(INFO + "command terminated with exit code 137", "driver", True),
        after_a_task=(TASK + HEAP + '\nException in thread "main" ' + HEAP, "driver", False),
        aborted_by_a_task=('Exception in thread "main" Lost task 1.3: ' + HEAP, "executor", False),
        python_call=(
            INFO + "Py4JJavaError: calling o7.collectToPython\n: " + HEAP,
            "driver",
            False,
        ),
        reported_by_the_driver=(INFO + KILLED + INFO, "executor", False),
        with_a_prefix=(
            "".join(f"[pod/load-driver/spark] {line}" for line in KILLED.splitlines(True)),
            "executor",
            False,
        ),
        executors_own_log=("ERROR Executor: Exception in task 1.0\n" + HEAP, "executor", False),
        listed_driver=(listing("OOMKilled", "Running"), "driver", False),
        listed_executor=(listing("Running", "OOMKilled"), "executor", False),
        both_listed=(listing("OOMKilled", "OOMKilled"), "driver", False),
        renamed=(listing("OOMKilled", "Running").replace("-driver", ""), "driver", True),
        described_driver=(described("load-driver", "Args: load-9f-exec-1\n"), "driver", False),
        described_executor=(
            described("a-driver-9f-exec-1", "Controlled By:  Pod/load-driver\n"),
            "executor",
            False,
        ),
        operator=(INFO + "driver container failed with ExitCode: 137", "driver", False),
        no_word=("OOMKilled", "executor", True),
    ),
)
def test_the_failing_line_names_the_pod(text, role, is_assumed):
    found, _ = diagnosed(text)
    assert (found.role, found.is_role_assumed) == (role, is_assumed)


def test_the_pod_that_the_user_names_picks_among_two_failures():
    text = KILLED + 'Exception in thread "main" ' + HEAP
    assert diagnosed(text)[0].cause == "heap"
    assert diagnosed(text, "executor")[0].cause == "container-kill"


def test_execution_memory_is_off_the_heap_where_the_job_says_so():
    found, after = diagnosed(TASK + "[UNABLE_TO_ACQUIRE_MEMORY] got 0", conf=OFF_HEAP)
    pools = after.executor.memory_mib
    assert (found.pool, pools.off_heap, pools.heap) == ("off_heap", 4608, 4096)
    assert diagnosed(TASK + HEAP, conf=OFF_HEAP)[0].cause == "heap"


@pytest.mark.parametrize(
    ("text", "limit", "raised_mib"),
    [
        # 4096 of heap and 1638 of overhead. Under 8Gi, 4096 were outside the heap.
        (KILLED, "8Gi", 8192 + 2048),
        (KILLED, "5734Mi", 4096 + 2560),
        (KILLED, "10G", 9536 + 2752),
        (TASK + HEAP, "6Gi", 6144 + 2048 + 819),
    ],
)
def test_a_stated_memory_limit_grows_with_the_change(text, limit, raised_mib):
    _, after = diagnosed(text, executor={"memory_limit": limit})
    assert after.executor.container.limits["memory"] == raised_mib * MIB
    assert after.ok


def test_a_limit_range_is_answered_with_a_pod_within_its_bound():
    text = FORBIDDEN + "maximum memory usage per Container is 3Gi, but limit is 8Gi"
    _, after = diagnosed(text, executor={"memory_limit": "8Gi"})
    container = after.executor.container
    assert container.requests["memory"] == container.limits["memory"] == 3 * GIB
    _, after = diagnosed(FORBIDDEN + "maximum cpu usage per Pod is 2.  No limit is specified")
    container = after.executor.container
    assert container.requests["cpu"] == container.limits["cpu"] == 2000


def test_a_cpu_limit_is_raised_to_the_request():
    conf = {"spark.kubernetes.executor.limit.cores": "2"}
    _, after = diagnosed("must be less than or equal to cpu limit", conf=conf, spark_version="3.5")
    assert after.executor.container.limits["cpu"] == 4000


def test_metaspace_gets_a_higher_cap_and_no_more_heap():
    key = "spark.executor.extraJavaOptions"
    _, after = diagnosed(TASK + OOM + "Metaspace", conf={key: "-XX:MaxMetaspaceSize=256m"})
    assert (after.conf[key], after.executor.memory_mib.heap) == ("-XX:MaxMetaspaceSize=768m", 4096)


def test_a_change_never_stores_the_mask_of_a_secret():
    conf = {"spark.executor.extraJavaOptions": "-Ddb.password=hunter2"}
    assert diagnosed(TASK + OOM + "Metaspace", conf=conf)[0].changes == {}


@pytest.mark.parametrize(
    "text", [text for cause, text in REPORTS if cause in ("array-size", "threads", "python-crash")]
)
def test_what_no_memory_is_known_to_mend_gets_none(text):
    found, after = diagnosed(text)
    assert (found.pool, after.executor.memory_mib.total) == (None, 5734)


def test_a_lack_of_inodes_is_not_answered_with_more_bytes():
    found, _ = diagnosed(LOST + "The node was low on resource: inodes.")
    assert ("inodes" in found.title, found.pool, found.changes) == (True, None, {})


def test_a_drivers_earlier_wait_for_a_node_does_not_hide_an_executors_death():
    waited = "Warning FailedScheduling pod/load-driver 0/3 nodes: 3 Insufficient cpu.\n"
    assert diagnosed(waited + TASK + HEAP)[0].cause == "heap"


def test_under_a_local_master_the_driver_gets_the_off_heap_memory_and_the_room_for_it():
    conf = OFF_HEAP | {"spark.kubernetes.driver.master": "local[2]"}
    found, after = diagnosed("Exception in task 1.0: SparkOutOfMemoryError", conf=conf)
    assert (found.cause, found.role) == ("off-heap", "driver")
    assert (after.conf["spark.memory.offHeap.size"], after.driver.memory_mib.overhead) == (
        "4608m",
        4608,
    )
