"""The charts of a plan's week, a quota's history and a run."""

from datetime import datetime, timedelta

from frontend.charts.series import Chart, Steps, Window, step_chart
from frontend.figures import duration, readable
from sizing.core.kube.quantity import GIB, ONE, is_bytes, parse_quantity
from sizing.eventlog.summary import RunSummary
from sizing.planning.outcome import KeyDemand
from sizing.planning.schedules import DAY_MINUTES, DAY_NAMES, WEEK_MINUTES, clock
from sizing.services.clusters.namespaces import Series


def day_window(day: int) -> Window:
    return Window(day * DAY_MINUTES, (day + 1) * DAY_MINUTES)


def track(spans: list[tuple[int, int]], day: int) -> str:
    """A path in a box a day's minutes wide and 1 high; empty if the job does not run that day."""
    midnight = day * DAY_MINUTES
    return "".join(
        f"M{start - midnight} 0h{end - start}v1h{start - end}z"
        for start, end in spans
        if start < midnight + DAY_MINUTES and end > midnight
    )


def demand_charts(
    demand: KeyDemand, marked: list[tuple[int, int]], day: int
) -> tuple[Chart, Chart]:
    """The week's, and the day's."""
    series: dict[tuple[str, str], Steps] = {
        ("area", "Demand"): [(minute, parse_quantity(amount)) for minute, amount in demand.steps],
        ("limit", "Quota"): [(0, parse_quantity(demand.hard))] if demand.hard else [],
    }

    def chart(period: str, window: Window, ticks: list[tuple[float, str]]) -> Chart:
        return step_chart(
            f"{demand.key} over {period}",
            series,
            window,
            ticks,
            lambda n: readable(demand.key, int(n)),
            _unit(demand.key),
            marked,
        )

    days = [(float(at * DAY_MINUTES), name) for at, name in enumerate(DAY_NAMES)]
    window = day_window(day)
    hours = [(window.start + minute, clock(minute)) for minute in range(0, DAY_MINUTES, 240)]
    return chart("the week", Window(0, WEEK_MINUTES), days), chart(DAY_NAMES[day], window, hours)


def history_chart(series: Series, days: int, now: datetime) -> Chart:
    since = now - timedelta(days=days)
    moments = [since + timedelta(days=days) * part / 4 for part in range(4)]
    ticks = [
        (each.timestamp(), each.strftime("%H:%M UTC" if days == 1 else "%d %b")) for each in moments
    ]
    steps = {
        ("area", "Used"): [(at.timestamp(), parse_quantity(used)) for at, used, _ in series.points],
        ("limit", "Quota"): [
            (at.timestamp(), parse_quantity(hard)) for at, _, hard in series.points
        ],
    }
    window = Window(since.timestamp(), now.timestamp())
    return step_chart(
        f"Use of {series.key}",
        {**steps},
        window,
        ticks,
        lambda n: readable(series.key, int(n)),
        _unit(series.key),
    )


def run_charts(run: RunSummary) -> list[Chart]:
    window, moments = Window(0, run.duration_ms), run.timeline
    ticks = [
        (run.duration_ms * part / 4, duration(run.duration_ms * part // 4)) for part in range(4)
    ]
    slots = {
        ("area", "Busy"): [(each.at_ms, each.busy_slots) for each in moments],
        ("limit", "Reserved"): [(each.at_ms, each.task_slots) for each in moments],
    }
    executors = [(each.at_ms, each.executors) for each in moments]
    return [
        step_chart("Task slots", {**slots}, window, ticks, "{:g}".format),
        step_chart("Executors", {("area", "Running"): executors}, window, ticks, "{:g}".format),
    ]


def _unit(key: str) -> int:
    return GIB if is_bytes(key) else ONE
