"""Run each workload of a file at several sizes on real Spark, and keep the event logs.

Usage: record_runs.py SPARK_SUBMIT WORKLOADS.py OUT_DIR NAME...
"""

import gzip
import json
import re
import subprocess
import sys
import tempfile
from pathlib import Path

SIZES = ((1, 4), (2, 4), (4, 4), (3, 8))  # executors, and cores of each
WORK = re.compile(r"SparkListener(Job|Stage|Task)|org\.apache\.spark\.sql")
LOCAL_PATH = re.compile(r'(?<![\w/])/(tmp|work|usr|home|root|opt)/[^\s"\\,:]*')


def cleaned(log: str) -> str:
    """The log without the warm-up's jobs, and without this machine's paths and properties."""
    lines = log.splitlines()
    last = max(at for at, line in enumerate(lines) if "warm-up" in line)
    end = next(at for at in range(last, len(lines)) if "SQLExecutionEnd" in lines[at])
    events = [json.loads(LOCAL_PATH.sub("/path", line)) for line in lines]
    for event in events:
        if event["Event"] == "SparkListenerEnvironmentUpdate":
            event |= {
                key: {} for key in ("Hadoop Properties", "System Properties", "Classpath Entries")
            }
    kept = [event for at, event in enumerate(events) if at > end or not WORK.match(event["Event"])]
    return "".join(json.dumps(event, separators=(",", ":")) + "\n" for event in kept)


def record(submit: str, workloads: str, name: str, executors: int, cores: int, out: Path) -> None:
    with tempfile.TemporaryDirectory() as folder:
        conf = {
            "spark.executor.instances": executors,
            "spark.executor.cores": cores,
            "spark.executor.memory": "1g",
            "spark.scheduler.minRegisteredResourcesRatio": 1,
            "spark.scheduler.maxRegisteredResourcesWaitingTime": "120s",
            "spark.cores.max": executors * cores,
            "spark.driver.host": "127.0.0.1",
            "spark.ui.enabled": "false",
            "spark.eventLog.enabled": "true",
            "spark.eventLog.dir": folder,
            "spark.eventLog.rolling.enabled": "false",
            "spark.eventLog.compress": "false",
            # Several JVMs share two cores here, and the optimising compiler would take both.
            "spark.driver.extraJavaOptions": "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC",
            "spark.executor.extraJavaOptions": "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC",
        }
        command = [submit, "--master", f"local-cluster[{executors},{cores},1024]", "--name", name]
        command += [f"--conf={key}={value}" for key, value in conf.items()]
        subprocess.run([*command, workloads, name], check=True, capture_output=True, timeout=600)
        [log] = (path for path in Path(folder).iterdir() if not path.name.startswith("."))
        packed = gzip.compress(cleaned(log.read_text()).encode(), mtime=0)
        (out / f"{name}-{executors}x{cores}.gz").write_bytes(packed)


if __name__ == "__main__":
    submit, workloads, out, *names = sys.argv[1:]
    for name in names:
        for executors, cores in SIZES:
            record(submit, workloads, name, executors, cores, Path(out))
