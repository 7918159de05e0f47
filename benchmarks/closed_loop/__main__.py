"""Runs each workload with too much memory, asks for advice, and runs it again with that.

    python -m benchmarks.closed_loop SPARK_HOME PYTHON [--held-out] [--repeats N] [NAME...]

SPARK_HOME is the `pyspark` folder of PyPI's package; PYTHON has pandas and pyarrow.
Exits with 1 if a run with the advice fails or is too slow, or the saving is too small.
"""

import argparse
import json
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path
from statistics import median
from typing import Any

from .local_cluster import submit

MAX_SLOWDOWN = 1.2
MIN_MEDIAN_SAVING = 0.6

# Each file's workloads, and the one that is also run with too little heap.
SUITES = {
    "workloads.py": (
        ("scan", "shuffle", "cache", "broadcast", "skewed_key", "pandas_udf", "long_lists"),
        "long_lists",
    ),
    "held_out.py": (
        ("sort_merge_join", "many_groups", "percentiles", "rdd_group_by", "parquet_round_trip"),
        "percentiles",
    ),
}
START = {
    "spark.executor.instances": "1",
    "spark.executor.cores": "2",
    "spark.executor.memory": "6g",
    "spark.eventLog.logStageExecutorMetrics": "true",
    "spark.executor.processTreeMetrics.enabled": "true",
    "spark.executor.metrics.pollingInterval": "200ms",
}
_RESIDENT = [f"ProcessTree{kind}RSSMemory" for kind in ("JVM", "Python", "Other")]


@dataclass(frozen=True)
class Outcome:
    # None if it failed.
    seconds: float | None
    advised: dict[str, Any]

    @property
    def cpu_seconds(self) -> float:
        tasks = self.advised["observed"]["tasks"]
        return float(tasks["cpu_ms"] + tasks["gc_ms"]) / 1000

    @property
    def pools_mib(self) -> dict[str, int]:
        return dict(self.advised["current"]["executor"]["memory_mib"])

    @property
    def resident_mib(self) -> int:
        """Nothing enforces the pod's limit here, so it is compared with this."""
        executors = self.advised["observed"]["executors"].items()
        peaks = [each["peaks"] for name, each in executors if name != "driver"]
        return int(max(sum(each.get(name, 0) for name in _RESIDENT) for each in peaks)) >> 20

    def next_conf(self, conf: dict[str, str]) -> dict[str, str]:
        return conf | dict(self.advised["changes"].get("conf", {}))


@dataclass(frozen=True)
class Bench:
    spark_home: Path
    python: Path
    file: Path
    folder: Path

    def run(self, name: str, label: str, conf: dict[str, str]) -> Outcome:
        folder = self.folder / f"{name}-{label}"
        arguments = [str(self.file), name, str(folder / "report")]
        has_finished = submit(self.spark_home, self.python, conf, arguments, folder)
        seconds = json.loads((folder / "report").read_text())["seconds"] if has_finished else None
        command = [sys.executable, "-c", "from sparkgauge.cli import main; main()", "advise"]
        answer = subprocess.check_output([*command, folder / "events", "--output", "json"])
        return Outcome(seconds, json.loads(answer))


def shrink(bench: Bench, name: str, repeats: int) -> tuple[bool, float]:
    """The advice is from the first run alone. The sizes take turns; the best time counts."""
    before, after = [bench.run(name, "before-0", START)], []
    conf = before[0].next_conf(START)
    for index in range(repeats):
        after.append(bench.run(name, f"after-{index}", conf))
        if index:
            before.append(bench.run(name, f"before-{index}", START))
    old, new = before[0].pools_mib, after[0].pools_mib
    saving = 1 - new["total"] / old["total"]
    times = [[run.seconds for run in runs if run.seconds] for runs in (before, after)]
    if any(len(each) < repeats for each in times):
        print(f"{name}: FAILED with {new}", flush=True)
        return False, saving
    slowdown = min(times[1]) / min(times[0])
    cpu_ratio = min(run.cpu_seconds for run in after) / min(run.cpu_seconds for run in before)
    resident_mib = max(run.resident_mib for run in after)
    listed = [" ".join(f"{seconds:.1f}" for seconds in each) for each in times]
    print(
        f"{name}: {old['total']} -> {new['total']} MiB (heap {new['heap']}), {saving:.0%} saved; "
        f"resident {resident_mib} MiB; {listed[0]} s -> {listed[1]} s, time x{slowdown:.2f}, "
        f"cpu and collector x{cpu_ratio:.2f}",
        flush=True,
    )
    return slowdown <= MAX_SLOWDOWN and resident_mib <= new["total"], saving


def rescue(bench: Bench, name: str) -> bool:
    conf = START | {"spark.executor.memory": "512m"}
    starved = bench.run(name, "starved", conf)
    rescued = bench.run(name, "rescued", starved.next_conf(conf))
    print(
        f"{name} with 512 MiB of heap {'finished' if starved.seconds else 'died'}; with the "
        f"advised {rescued.pools_mib['heap']} it {'finished' if rescued.seconds else 'died'}"
    )
    return starved.seconds is None and rescued.seconds is not None


def main() -> bool:
    parser = argparse.ArgumentParser(description="Prove the advice on real Spark.")
    parser.add_argument("spark_home", type=Path)
    parser.add_argument("python", type=Path)
    parser.add_argument("names", nargs="*")
    parser.add_argument("--held-out", action="store_true", help="the second set of workloads")
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument("--keep", type=Path, help="a new folder for the logs")
    given = parser.parse_intermixed_args()
    file = "held_out.py" if given.held_out else "workloads.py"
    names, starved = SUITES[file]
    with tempfile.TemporaryDirectory() as scratch:
        folder = (given.keep or Path(scratch)).resolve()
        bench = Bench(
            given.spark_home, given.python.absolute(), Path(__file__).with_name(file), folder
        )
        results = [shrink(bench, name, given.repeats) for name in given.names or names]
        is_rescued = bool(given.names) or rescue(bench, starved)
    saving = median(saving for _, saving in results)
    print(f"Median saving: {saving:.0%}")
    return is_rescued and saving >= MIN_MEDIAN_SAVING and all(passed for passed, _ in results)


if __name__ == "__main__":
    sys.exit(0 if main() else 1)
