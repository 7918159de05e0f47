"""The charts of a job's runs, one step a run."""

import math
from datetime import datetime

from frontend.charts.series import Chart, Window, step_chart
from sizing.services.runs.run_store import RunFigures


def trend_charts(runs: list[RunFigures]) -> list[Chart]:
    """How long each run took and how much heap it used, oldest first. One run makes no trend."""
    minutes = [(each.run.started_at, each.summary.duration_ms / 60_000) for each in runs]
    heaps_gib = [(e.run.started_at, e.peak_heap_mib / 1024) for e in runs if e.peak_heap_mib]
    titled = ("Minutes", minutes), ("Peak executor heap, GiB", heaps_gib)
    return [_chart(title, amounts) for title, amounts in titled if len(amounts) > 1]


def _chart(title: str, amounts: list[tuple[datetime, float]]) -> Chart:
    marked = {at: amounts[at][0] for at in range(0, len(amounts), math.ceil(len(amounts) / 4))}
    shares_days = len({time.date() for time in marked.values()}) < len(marked)
    form = "%d %b, %H:%M" if shares_days else "%d %b"
    ticks = [(float(at), time.strftime(form)) for at, time in marked.items()]
    steps = [(at, amount) for at, (_, amount) in enumerate(amounts)]
    window = Window(0, len(amounts))
    return step_chart(title, {("area", "A run"): steps}, window, ticks, "{:g}".format, unit=0.1)
