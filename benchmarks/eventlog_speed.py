"""Times `sparkgauge advise` beside spark-ignis, and measures its memory on a log ten times as long.

    python benchmarks/eventlog_speed.py LOG IGNIS [--rounds N]

LOG is one event log in any codec; both read it unpacked. IGNIS is the `ignis` command of PyPI's
spark-ignis. Exits with 1 if a goal is missed.
"""

import argparse
import json
import os
import re
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path
from statistics import median

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from sizing.eventlog.files.compression import chunks_of

MIN_SPEEDUP = 2.5
MAX_RESIDENT_MB = 200
LONGER_BY = 10

_ONCE = re.compile(rb'\{"Event":"SparkListener(Log|Application|Environment|Executor[AR]|Resource)')
_IDS = re.compile(rb'("(?:Stage|Task|Job) ID":)([0-9]+)')
_TIMES = re.compile(rb'("(?:Timestamp|(?:Launch|Finish|Submission|Completion) Time)":)([0-9]{13})')
_ID_STEP = 10**7
_TIME_STEP_MS = 3_600_000


@dataclass(frozen=True)
class Measured:
    seconds: float
    cpu_seconds: float
    resident_mb: float
    output: bytes


def measure(command: list[str | Path]) -> Measured:
    """The whole process, with its start-up."""
    started = time.perf_counter()
    with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
        assert process.stdout
        output = process.stdout.read()
        _, _, usage = os.wait4(process.pid, 0)
    seconds = time.perf_counter() - started
    json.loads(output)  # A program that failed has printed none.
    return Measured(seconds, usage.ru_utime + usage.ru_stime, usage.ru_maxrss * 1024 / 1e6, output)


def advise(log: Path) -> Measured:
    return measure([Path(sys.executable).with_name("sparkgauge"), "advise", log, "-o", "json"])


def _shifted(pattern: re.Pattern[bytes], line: bytes, by: int) -> bytes:
    return pattern.sub(lambda match: b"%s%d" % (match[1], int(match[2]) + by), line)


def lengthen(log: Path, longer: Path) -> None:
    """One application that does the same work again, with new ids and at later times."""
    end = b""
    with longer.open("wb") as output:
        for index in range(LONGER_BY):
            with log.open("rb") as lines:
                for original in lines:
                    line = _shifted(_IDS, original, index * _ID_STEP)
                    line = _shifted(_TIMES, line, index * _TIME_STEP_MS)
                    if line.startswith(b'{"Event":"SparkListenerApplicationEnd"'):
                        end = line
                    elif index == 0 or not _ONCE.match(line):
                        output.write(line)
        output.write(end)


def _task_count(run: Measured) -> int:
    return int(json.loads(run.output)["observed"]["tasks"]["count"])


def main() -> bool:
    parser = argparse.ArgumentParser(description="Speed and memory of reading an event log.")
    parser.add_argument("log", type=Path)
    parser.add_argument("ignis", type=Path)
    parser.add_argument("--rounds", type=int, default=9)
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        log, longer = Path(folder, "log"), Path(folder, "longer")
        with given.log.open("rb") as packed, log.open("wb") as unpacked:
            unpacked.writelines(chunks_of(packed))
        rounds = [
            (advise(log), measure([given.ignis, "analyze", log, "--output", "json"]))
            for _ in range(given.rounds + 1)
        ]
        ours, theirs = zip(*rounds[1:], strict=True)  # The first round warms the caches.
        print(f"{log.stat().st_size / 1e6:.0f} MB, {_task_count(ours[0]):,} tasks; medians:")
        for name, runs in (("sparkgauge", ours), ("spark-ignis", theirs)):
            print(
                f"  {name:<12}{median(run.seconds for run in runs):.3f} s, "
                f"{median(run.cpu_seconds for run in runs):.3f} s of cpu, "
                f"{median(run.resident_mb for run in runs):.0f} MB resident"
            )
        speedup = median(run.seconds for run in theirs) / median(run.seconds for run in ours)
        print(f"  {speedup:.2f} times as fast")
        lengthen(log, longer)
        long_run = advise(longer)
        print(
            f"{longer.stat().st_size / 1e6:.0f} MB, {_task_count(long_run):,} tasks: "
            f"{long_run.seconds:.2f} s, {long_run.resident_mb:.0f} MB resident"
        )
    is_all_read = _task_count(long_run) == LONGER_BY * _task_count(ours[0])
    return speedup >= MIN_SPEEDUP and long_run.resident_mb < MAX_RESIDENT_MB and is_all_read


if __name__ == "__main__":
    sys.exit(0 if main() else 1)
