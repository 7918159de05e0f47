"""Logs of runs on Kubernetes with round figures, for what two cores cannot record."""

from tests.eventlog.support import MIB, as_log, read

START_MS = 1_750_000_000_000
CONF = {
    "spark.master": "k8s://https://kubernetes.default.svc",
    "spark.submit.deployMode": "client",
    "spark.kubernetes.submitInDriver": "true",
    "spark.kubernetes.resource.type": "java",
    "spark.executor.memory": "16g",
    "spark.executor.memoryOverhead": "4g",
    "spark.executor.metrics.pollingInterval": "1s",
}
PEAKS_MIB = {"JVMHeapMemory": 2000, "ProcessTreeJVMRSSMemory": 2800}
OOM_KILLED = """
The executor with id 1 exited with exit code 137(SIGKILL, possible container OOM).

The API gave the following container statuses:

\t container name: spark-kubernetes-executor
\t container state: terminated
\t exit code: 137
\t termination reason: OOMKilled
"""
EVICTED = """
The executor with id 1 exited with exit code 137(SIGKILL, possible container OOM).
The API gave the following brief reason: Evicted
The API gave the following message: The node was low on resource: ephemeral-storage.
"""


def in_bytes(peaks_mib):
    return {name: size_mib * MIB for name, size_mib in peaks_mib.items()}


class Invented:
    def __init__(self, conf=None, *, executors=2, cores=4, day=0):
        self.executors, self.cores, self.stage_id = executors, cores, 0
        self.now_ms = START_MS + day * 86_400_000
        shape = {"spark.executor.instances": str(executors), "spark.executor.cores": str(cores)}
        self.events = []
        self.add("LogStart", {"Spark Version": "3.5.3"})
        self.add("EnvironmentUpdate", {"Spark Properties": CONF | shape | (conf or {})})
        self.add("ApplicationStart", {"App Name": "etl", "App ID": f"spark-{day}"})
        for number in range(1, executors + 1):
            info = {"Total Cores": cores}
            self.add("ExecutorAdded", {"Executor ID": str(number), "Executor Info": info})

    def add(self, kind, fields):
        self.events.append({"Event": f"SparkListener{kind}", "Timestamp": self.now_ms, **fields})
        return self

    def stage(self, tasks=None, seconds=20, peaks=None, metrics=None, cpu=1.0, cached=False):
        """Tasks of equal length, in waves over all the slots."""
        slots = self.executors * self.cores
        tasks = tasks or slots
        for index in range(tasks):
            launch_ms = self.now_ms + index // slots * seconds * 1000
            self.task(str(index % self.executors + 1), launch_ms, seconds, peaks, metrics, cpu)
        self.now_ms += -(-tasks // slots) * seconds * 1000
        rdds = [{"Storage Level": {"Use Memory": cached}}]
        self.add("StageCompleted", {"Stage Info": {"Stage ID": self.stage_id, "RDD Info": rdds}})
        self.stage_id += 1
        return self

    def task(self, executor, launch_ms, seconds, peaks=None, metrics=None, cpu=1.0, reason=None):
        times = {"Launch Time": launch_ms, "Finish Time": launch_ms + seconds * 1000}
        used = {"Executor Run Time": seconds * 1000, "Executor CPU Time": int(seconds * cpu * 1e9)}
        fields = {
            "Stage ID": self.stage_id,
            "Task End Reason": reason or {"Reason": "Success"},
            "Task Info": {"Executor ID": executor, **times},
            "Task Executor Metrics": in_bytes(PEAKS_MIB | (peaks or {})),
            "Task Metrics": used | (metrics or {}),
        }
        return self.add("TaskEnd", fields)

    def fail_task(self, class_name, description):
        reason = {
            "Reason": "ExceptionFailure",
            "Class Name": class_name,
            "Description": description,
        }
        return self.task("1", self.now_ms, 0, reason=reason)

    def lose(self, reason):
        return self.add("ExecutorRemoved", {"Executor ID": "1", "Removed Reason": reason})

    def driver_peaks(self, **peaks_mib):
        metrics = {"Executor ID": "driver", "Executor Metrics": in_bytes(peaks_mib)}
        return self.add("StageExecutorMetrics", metrics)

    def fail_job(self, message):
        result = {"Result": "JobFailed", "Exception": {"Message": message}}
        return self.add("JobEnd", {"Job Result": result})

    def wait(self, seconds):
        self.now_ms += seconds * 1000
        return self

    def unfinished(self):
        return read(as_log(self.events))

    def end(self):
        return self.add("ApplicationEnd", {}).unfinished()
