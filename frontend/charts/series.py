"""Amounts that change in steps over time."""

from collections.abc import Callable, Sequence

from sizing.core.values import Value

# A time, and the amount from then on.
Steps = Sequence[tuple[float, float]]

# More steps than a screen has pixels are merged by their maximum.
_MOST_STEPS = 1500


class Line(Value, frozen=True):
    """`path` is in a box of 100 by 100, which the template stretches."""

    kind: str
    label: str
    path: str


class Chart(Value, frozen=True):
    title: str
    lines: list[Line]
    x_ticks: list[tuple[float, str]]
    y_ticks: list[tuple[float, str]]
    # Stretches of time to mark, as a start and a width.
    bands: list[tuple[float, float]]


class Window(Value, frozen=True):
    start: float
    end: float

    def x(self, time: float) -> float:
        return round(
            100
            * (min(max(time, self.start), self.end) - self.start)
            / ((self.end - self.start) or 1),
            3,
        )

    def bands(self, spans: Sequence[tuple[float, float]]) -> list[tuple[float, float]]:
        inside = [
            (self.x(start), self.x(end))
            for start, end in spans
            if start < self.end and end > self.start
        ]
        merged: list[tuple[float, float]] = []
        for left, right in sorted(inside):
            if merged and left <= merged[-1][1]:
                left, right = merged[-1][0], max(right, merged.pop()[1])
            merged.append((left, right))
        return [(left, round(right - left, 3)) for left, right in merged]


def step_chart(
    title: str,
    series: dict[tuple[str, str], Steps],
    window: Window,
    x_ticks: list[tuple[float, str]],
    show: Callable[[float], str],
    unit: float = 1,
    marked: Sequence[tuple[float, float]] = (),
) -> Chart:
    """`series` is by kind and label; the kind `area` is filled. Ticks are multiples of `unit`."""
    highest = max((amount for steps in series.values() for _, amount in steps), default=0) or unit
    tick = next(
        unit * n * 10**power
        for power in range(30)
        for n in (1, 2, 5)
        if unit * n * 10**power * 5 > highest
    )
    top = highest * 1.15
    return Chart(
        title=title,
        lines=[
            Line(kind, label, _path(steps, window, top, kind == "area"))
            for (kind, label), steps in series.items()
            if steps
        ],
        x_ticks=[(window.x(time), label) for time, label in x_ticks],
        y_ticks=[
            (round(100 - 100 * at * tick / top, 2), show(at * tick))
            for at in range(1, 5)
            if at * tick <= highest
        ],
        bands=window.bands(marked),
    )


def _path(steps: Steps, window: Window, top: float, is_filled: bool) -> str:
    by_x: dict[float, list[float]] = {}
    earlier = [step for step in steps if step[0] <= window.start][-1:]
    for time, amount in (
        *earlier,
        *(step for step in steps if window.start < step[0] < window.end),
    ):
        x = window.x(time)
        by_x.setdefault(round(x, 1) if len(steps) > _MOST_STEPS else x, []).append(
            100 - 100 * amount / top
        )
    first = next(iter(by_x), 0)
    moves = "".join(f"H{x:g}V{min(ys):.2f}V{ys[-1]:.2f}" for x, ys in by_x.items())
    return (
        f"M{first:g} 100{moves}H100V100"
        if is_filled
        else f"M{first:g} {by_x.get(first, [100])[0]:.2f}{moves}H100"
    )
