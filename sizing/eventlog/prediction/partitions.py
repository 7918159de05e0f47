"""A stage's tasks on another number of slots, where Spark would cut it differently."""

import math
from collections.abc import Sequence
from statistics import median_low

from sizing.eventlog.timings import StageTiming

# The least that Spark gives a task: spark.sql.files.openCostInBytes and
# spark.sql.adaptive.coalescePartitions.minPartitionSize, in its SQLConf.scala.
_LEAST_MIB = {"files": 4, "coalesced": 1}
# Packing whole files or shuffle blocks gives a number of tasks near that of the slots.
_NEAR = (0.75, 1.34)
# A task costs about this much however little it does, so cutting finer gains nothing.
_LEAST_TASK_MS = 50
# A task that took this many times the usual has a hot key or one large file, which stays whole.
_STRAGGLER = 2
# More waves than these are replayed as longer tasks, where only a sample of them was kept.
_MOST_WAVES = 30
# No task that was seen stands for more than these.
_MOST_PARTS = 32


def may_follow_slots(stage: StageTiming, slots: int) -> bool:
    """Whether the default parallelism, which was `slots`, could have decided the stage's tasks."""
    count = stage.task_count + stage.unlogged_tasks
    if stage.source in _LEAST_MIB:
        return count >= _NEAR[0] * slots or count * _LEAST_MIB[stage.source] >= stage.read_mib
    return stage.source != "other" and count == max(slots, 2)


def task_count(stage: StageTiming, seen_slots: int, slots: int, shuffle_partitions: int) -> int:
    """How many tasks a stage that follows the slots has: see Spark's FilePartition.scala."""
    count = stage.task_count + stage.unlogged_tasks
    if slots == seen_slots:
        return count
    if stage.source not in _LEAST_MIB:
        return max(slots, 2)
    most = stage.read_mib // _LEAST_MIB[stage.source]
    most = min(most, shuffle_partitions) if stage.source == "coalesced" else most
    if _NEAR[0] * seen_slots <= count <= _NEAR[1] * seen_slots:
        return max(min(math.ceil(count * slots / seen_slots), max(most, count)), 1)
    # Its tasks were as large, or as small, as Spark makes them.
    return max(count, min(slots, most))


def recut(tasks: Sequence[float], count: int) -> Sequence[float]:
    """The same work in `count` tasks."""
    total_ms = sum(tasks)
    count = min(count, max(int(total_ms // _LEAST_TASK_MS), len(tasks)), _MOST_PARTS * len(tasks))
    if count == len(tasks) or not total_ms:
        return tasks
    usual_ms = _STRAGGLER * (median_low(tasks) or math.inf)
    even = [min(task_ms, usual_ms) for task_ms in tasks]
    cut = _stretched(even if count > len(tasks) else [1], count, sum(even))
    for at, task_ms in enumerate(tasks):
        cut[at * count // len(tasks)] += task_ms - even[at]
    return cut


def all_tasks(stage: StageTiming, slots: int) -> Sequence[float]:
    """The stage's tasks, with stand-ins for those that were not kept or not logged."""
    tasks: Sequence[float] = stage.task_ms
    if whole := stage.thinned:
        count = min(whole.count, max(len(tasks), _MOST_WAVES * slots))
        # The sample may have caught the longest task, which must not be repeated.
        sample = [each for each in tasks if each < whole.longest_ms] or tasks
        mean_ms = (whole.total_ms - whole.longest_ms) / (whole.count - 1)
        fused_ms = mean_ms * (whole.count - count) / count
        others = [each + fused_ms for each in _stretched(sample, count - 1, mean_ms * (count - 1))]
        others.insert(whole.longest_at * count // whole.count, whole.longest_ms + fused_ms)
        tasks = others
    if stage.unlogged_tasks and tasks:
        count = min(stage.unlogged_tasks, _MOST_PARTS * len(stage.task_ms))
        tasks = [median_low(stage.task_ms) * stage.unlogged_tasks / count] * count + list(tasks)
    return tasks


def _stretched(tasks: Sequence[float], count: int, total_ms: float) -> list[float]:
    picked = [tasks[at * len(tasks) // count] for at in range(count)]
    scale = total_ms / (sum(picked) or 1)
    return [task_ms * scale for task_ms in picked]
