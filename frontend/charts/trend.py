"""The charts of a job's runs, one step a run."""

import math

from frontend.charts.series import Chart, Window, step_chart
from sizing.services.runs.run_store import RunFigures


def trend_charts(runs: list[RunFigures]) -> list[Chart]:
    """How long each run took and how much heap it used, oldest first. One run makes no trend."""
    if len(runs) < 2:
        return []
    window = Window(0, len(runs))
    ticks = [
        (float(at), f"{runs[at].run.started_at:%d %b}")
        for at in range(0, len(runs), math.ceil(len(runs) / 4))
    ]
    minutes = [(at, each.summary.duration_ms / 60_000) for at, each in enumerate(runs)]
    heaps_gib = [(at, (each.peak_heap_mib or 0) / 1024) for at, each in enumerate(runs)]
    return [
        step_chart(title, {("area", "A run"): steps}, window, ticks, "{:g}".format, unit=0.1)
        for title, steps in (("Minutes", minutes), ("Peak executor heap, GiB", heaps_gib))
    ]
