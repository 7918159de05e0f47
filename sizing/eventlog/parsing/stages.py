"""What the stages asked for: memory, cpu and task slots, and whether one task held up the rest."""

from array import array
from bisect import bisect_left
from collections.abc import Iterator

from sizing.eventlog.parsing.events import TaskMetrics
from sizing.eventlog.summary import SkewedStage

MAX_SKEWED_STAGES = 5
SLOWDOWN_ALLOWED = 0.05

_MAX_OPEN_STAGES = 2000
_SKEW_FACTOR = 4
_SKEW_MIN_MS = 2000
_MIN_TASKS_FOR_SKEW = 3
_WEIGHTY_SHARE = 0.05


class _OpenStage:
    __slots__ = ("cpu_ms", "execution_bytes", "least_heap_bytes", "read_bytes", "task_ms")

    def __init__(self) -> None:
        self.task_ms, self.read_bytes = array("q"), array("q")
        self.cpu_ms = 0.0
        self.execution_bytes = self.least_heap_bytes = 0


class Stages:
    def __init__(self) -> None:
        self._open: dict[tuple[int, int], _OpenStage] = {}
        # One entry for each closed stage.
        self._counts, self._longest_ms = array("q"), array("q")
        self._total_ms, self._cpu_ms = array("d"), array("d")
        self._execution_bytes = array("q")
        self.held_heap_bytes = 0
        self.skewed: list[SkewedStage] = []

    def add_task(
        self, key: tuple[int, int], task_ms: int, metrics: TaskMetrics, heap_bytes: int
    ) -> None:
        if (stage := self._open.get(key)) is None:
            if len(self._open) >= _MAX_OPEN_STAGES:
                self.close(next(iter(self._open)))
            stage = self._open[key] = _OpenStage()
        shuffle = metrics.shuffle_read_metrics
        stage.task_ms.append(task_ms)
        stage.read_bytes.append(
            shuffle.local_bytes_read + shuffle.remote_bytes_read + metrics.input_metrics.bytes_read
        )
        stage.cpu_ms += metrics.executor_cpu_time / 1e6 + metrics.jvm_gc_time
        # Spark 4 logs the true peak. The older figure adds up operators that ran one by one.
        execution_bytes = metrics.peak_on_heap_execution_memory or metrics.peak_execution_memory
        if execution_bytes > stage.execution_bytes:
            stage.execution_bytes = execution_bytes
        if heap_bytes > 0 and not 0 < stage.least_heap_bytes <= heap_bytes:
            stage.least_heap_bytes = heap_bytes

    def read_bytes(self, key: tuple[int, int]) -> int:
        return sum(self._open[key].read_bytes) if key in self._open else 0

    def close(self, key: tuple[int, int]) -> None:
        if (stage := self._open.pop(key, None)) is None:
            return
        self._counts.append(len(stage.task_ms))
        self._longest_ms.append(max(stage.task_ms))
        self._total_ms.append(sum(stage.task_ms))
        self._cpu_ms.append(stage.cpu_ms)
        self._execution_bytes.append(stage.execution_bytes)
        self.held_heap_bytes = max(self.held_heap_bytes, stage.least_heap_bytes)
        if skewed := _skew(key[0], stage):
            ranked = sorted([*self.skewed, skewed], key=lambda each: -each.longest_task_ms)
            self.skewed = ranked[:MAX_SKEWED_STAGES]

    def close_all(self) -> None:
        for key in list(self._open):
            self.close(key)

    def execution_bytes(self, slots: int) -> int:
        """Spark gives each running task an equal share, so the largest decides for them all."""
        stages = zip(self._execution_bytes, self._counts, strict=True)
        return max((peak * min(count, slots) for peak, count in stages), default=0)

    def slot_cpu_millis(self) -> int:
        weighty_ms = max(_WEIGHTY_SHARE * sum(self._total_ms), 1)
        pairs = [(sum(self._cpu_ms), sum(self._total_ms))]
        pairs += zip(self._cpu_ms, self._total_ms, strict=True)
        return round(1000 * max((cpu / ms for cpu, ms in pairs if ms >= weighty_ms), default=0))

    def fewest_slots(self, slots: int, busy_slots: list[float]) -> int:
        """Judged stage by stage, and on the timeline too, as stages may run side by side."""
        if not (self._counts and slots):
            return 0
        allowed_ms = sum(self._stage_ms(slots)) * (1 + SLOWDOWN_ALLOWED)
        allowed_moments = sum(min(busy, 1) for busy in busy_slots) * SLOWDOWN_ALLOWED

        def is_enough(fewer: int) -> bool:
            queued = sum(busy / fewer - 1 for busy in busy_slots if busy > fewer)
            return queued <= allowed_moments and sum(self._stage_ms(fewer)) <= allowed_ms

        return bisect_left(range(1, slots), True, key=is_enough) + 1

    def _stage_ms(self, slots: int) -> Iterator[float]:
        """The longest task is taken to start last, as nothing makes it start first."""
        for count, total, longest in zip(
            self._counts, self._total_ms, self._longest_ms, strict=True
        ):
            usual_ms = (total - longest) / max(count - 1, 1)
            yield longest + (count - 1) // slots * usual_ms


def _skew(stage_id: int, stage: _OpenStage) -> SkewedStage | None:
    """A task that was slow without reading more is a slow node or a cold JVM, not skew."""
    count, longest_ms = len(stage.task_ms), max(stage.task_ms)
    if count < _MIN_TASKS_FOR_SKEW or longest_ms < _SKEW_MIN_MS:
        return None
    middle = (count - 1) // 2
    median_ms, median_bytes = sorted(stage.task_ms)[middle], sorted(stage.read_bytes)[middle]
    read_bytes = stage.read_bytes[stage.task_ms.index(longest_ms)]
    if longest_ms < _SKEW_FACTOR * median_ms or read_bytes <= 2 * median_bytes:
        return None
    return SkewedStage(stage_id, count, median_ms, longest_ms, median_bytes, read_bytes)
