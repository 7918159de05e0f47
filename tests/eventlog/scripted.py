"""Logs of runs that never happened: stages one after the other, each a job, on idle slots."""

import heapq
from pathlib import Path

from sizing.eventlog.files.logs import logs_in
from sizing.eventlog.parsing.reading import read_run
from tests.eventlog.support import as_log, in_memory

RUNTIME_LOGS = Path(__file__).parents[1] / "reference/runtime/logs"
START_MS = 1_700_000_000_000


def timed(data):
    (log,) = logs_in([in_memory("log", data)])
    return read_run(log)


def real_run(name):
    return timed((RUNTIME_LOGS / f"{name}.gz").read_bytes())


def event(kind, **fields):
    named = {name.replace("_", " "): value for name, value in fields.items()}
    return {"Event": f"SparkListener{kind}", **named}


def scripted_events(stages, executors=2, cores=4, conf=None, gap_ms=0, app_id="app", rdd="MapRDD"):
    """`stages` are lists of task times in ms. Executors arrive after 5 s, and work starts at 10."""
    properties = {
        "spark.master": "k8s://https://cluster",
        "spark.kubernetes.submitInDriver": "true",
        "spark.executor.instances": str(executors),
        "spark.executor.cores": str(cores),
    }
    yield event("LogStart", Spark_Version="4.0.0")
    yield event("EnvironmentUpdate", Spark_Properties=properties | (conf or {}))
    yield event("ApplicationStart", Timestamp=START_MS, App_Name="etl", App_ID=app_id)
    for number in range(executors):
        added = {"Executor_ID": str(number), "Executor_Info": {"Total Cores": cores}}
        yield event("ExecutorAdded", Timestamp=START_MS + 5000, **added)
    now_ms = START_MS + 10_000
    for number, tasks in enumerate(stages):
        stage = {"Stage ID": number, "RDD Info": [{"RDD ID": number, "Name": rdd}]}
        yield event("JobStart", Job_ID=number, Submission_Time=now_ms, Stage_Infos=[stage])
        slots, ends = [(now_ms, slot % executors) for slot in range(executors * cores)], []
        heapq.heapify(slots)
        for index, task_ms in enumerate(tasks):
            launch_ms, executor = slots[0]
            heapq.heapreplace(slots, (launch_ms + task_ms, executor))
            ends.append((launch_ms + task_ms, launch_ms, executor, index))
        for end_ms, launch_ms, executor, index in sorted(ends):
            info = {"Executor ID": str(executor), "Launch Time": launch_ms, "Finish Time": end_ms}
            info["Index"] = index
            metrics = {"Executor Run Time": end_ms - launch_ms}
            yield event("TaskEnd", Stage_ID=number, Task_Info=info, Task_Metrics=metrics)
        end_ms = max(ends)[0]
        times = {
            "Submission Time": now_ms,
            "Completion Time": end_ms,
            "Number of Tasks": len(tasks),
        }
        yield event("StageCompleted", Stage_Info=stage | times)
        result = {"Result": "JobSucceeded"}
        yield event("JobEnd", Job_ID=number, Completion_Time=end_ms, Job_Result=result)
        now_ms = end_ms + gap_ms
    yield event("ApplicationEnd", Timestamp=now_ms)


def scripted_log(stages, **options):
    return as_log(scripted_events(stages, **options))


def scripted(stages, **options):
    return timed(scripted_log(stages, **options))
