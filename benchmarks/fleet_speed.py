"""Times `sparkgauge rightsize` on a folder of logs, beside the reader of a single log.

    python -m benchmarks.fleet_speed [--jobs 400] [--logs 10000] [--log FILE]

The logs are one log, relabelled and packed with zstd. Without --log, it is one that the tests
recorded, with each task's events repeated up to --kib. Memory is that of all the command's
processes together. It needs Linux, and exits with 1 if a goal is missed.
"""

import argparse
import io
import json
import re
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import zstandard

from sizing.eventlog.files.logs import LogFile, logs_in
from sizing.eventlog.identity import KUBEFLOW_NAME
from sizing.eventlog.parsing.reading import read_run
from sizing.fleet.frequency import DAY_MS
from sizing.logstores.workers import usable_cores
from tests.eventlog.support import as_log, packed, unpacked
from tests.fleet.runs import LABEL, manifest

MIN_RATE_SHARE = 0.7
MAX_RESIDENT_MB = 500
MAX_SECOND_SHARE = 0.1


def template_of(data: bytes, size_bytes: int) -> bytes:
    """A log that began an hour ago, with markers for its job's name and its id."""
    events = [json.loads(line) for line in unpacked(data).splitlines()]
    by_kind = {event["Event"].removeprefix("SparkListener"): event for event in events}
    by_kind["ApplicationStart"]["App ID"] = "@ID@"
    by_kind["EnvironmentUpdate"]["Spark Properties"] |= {
        "spark.kubernetes.namespace": "prod",
        LABEL + KUBEFLOW_NAME: "@NAME@",
    }
    tasks = [event for event in events if event["Event"].startswith("SparkListenerTask")]
    copies = 1 + max(size_bytes - len(as_log(events)), 0) // len(as_log(tasks))
    text = as_log(e for event in events for e in [event] * (copies if event in tasks else 1))
    shift_ms = int(time.time() * 1000) - DAY_MS // 24 - by_kind["ApplicationStart"]["Timestamp"]
    return re.sub(rb"(?<=:)1[5-9][0-9]{11}\b", lambda at: b"%d" % (int(at[0]) + shift_ms), text)


def build(root: Path, template: bytes, jobs: int, logs: int) -> None:
    (root / "jobs").mkdir()
    (root / "logs").mkdir()
    for number in range(jobs):
        (root / f"jobs/job-{number}.yaml").write_text(manifest(f"job-{number}"))
    for number in range(logs):
        text = template.replace(b"@NAME@", b"job-%d" % (number % jobs))
        text = text.replace(b"@ID@", b"spark-%d" % number)
        (root / f"logs/spark-{number}.zstd").write_bytes(zstandard.compress(text, 1))


def single_rate(path: Path) -> float:
    """Logs a second, in this process, from memory."""
    data, started, count = path.read_bytes(), time.perf_counter(), 0
    while (seconds := time.perf_counter() - started) < 2:
        read_run(logs_in([LogFile("log", len(data), lambda: io.BytesIO(data))])[0])
        count += 1
    return count / seconds


def resident_mb(pid: int) -> float:
    with suppress(OSError, TypeError):
        own_kib = int(re.search(r"VmRSS:\s*(\d+)", Path(f"/proc/{pid}/status").read_text())[1])
        children = Path(f"/proc/{pid}/task/{pid}/children").read_text().split()
        return own_kib * 1024 / 1e6 + sum(resident_mb(int(child)) for child in children)
    return 0


def rightsize(root: Path, logs: int, *more: str) -> tuple[float, float]:
    """Seconds and peak megabytes of the whole command."""
    command = [Path(sys.executable).with_name("sparkgauge"), "rightsize", "jobs", "--logs", "logs"]
    started, peak_mb = time.perf_counter(), 0.0
    with (root / "report.json").open("wb") as output:
        process = subprocess.Popen([*command, "-o", "json", *more], cwd=root, stdout=output)
        while process.poll() is None:
            peak_mb = max(peak_mb, resident_mb(process.pid))
            time.sleep(0.05)
    seconds = time.perf_counter() - started
    report = json.loads((root / "report.json").read_text())
    assert sum(len(job["runs"]) for job in report["jobs"]) == logs
    assert all(job["advice"] for job in report["jobs"])
    return seconds, peak_mb


def main() -> bool:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--jobs", type=int, default=400)
    parser.add_argument("--logs", type=int, default=10_000)
    parser.add_argument("--log", type=Path)
    parser.add_argument("--kib", type=int, default=1024)
    parser.add_argument("--one-worker", action="store_true", help="Also time a single process.")
    args, cores = parser.parse_args(), usable_cores()
    data = args.log.read_bytes() if args.log else packed("sort-zstd")
    template = template_of(data, 0 if args.log else args.kib * 1024)
    with tempfile.TemporaryDirectory() as folder:
        build(root := Path(folder), template, args.jobs, args.logs)
        alone = single_rate(root / "logs/spark-0.zstd")
        first, peak_mb = rightsize(root, args.logs, "--cache", "cache")
        second, _ = rightsize(root, args.logs, "--cache", "cache")
        share = args.logs / first / cores / alone
        print(f"{args.jobs} jobs, {args.logs} logs of {len(template) >> 10} KiB, {cores} cores")
        print(f"one log at a time  {alone:.0f} logs a second")
        print(
            f"first run          {first:.1f} s, {share:.0%} of that on each core, {peak_mb:.0f} MB"
        )
        print(f"second run         {second:.1f} s, {second / first:.0%} of the first")
        if args.one_worker:
            slow, _ = rightsize(root, args.logs, "--no-cache", "--workers", "1")
            print(f"one worker         {slow:.1f} s, {slow / first:.2f} times as long")
    is_fast = share >= MIN_RATE_SHARE and second <= MAX_SECOND_SHARE * first
    return is_fast and peak_mb < MAX_RESIDENT_MB


if __name__ == "__main__":
    sys.exit(0 if main() else 1)
