"""A plan's result. Amounts are Kubernetes quantities, and minutes count from Monday 00:00."""

from typing import Literal

from sizing.core.cost import Prices
from sizing.core.values import Value
from sizing.planning.node_ranking import NodeChoice


class KeyDemand(Value, frozen=True):
    """One key of one quota. `steps` has each minute at which demand changes, and its value."""

    quota: str | None
    key: str
    hard: str | None
    peak: str
    peak_minute: int
    missing: str | None
    binds: bool
    steps: list[tuple[int, str]]


class Overflow(Value, frozen=True):
    start_minute: int
    end_minute: int
    key: str
    peak: str
    hard: str
    jobs: list[str]


class ItemOutcome(Value, frozen=True):
    """`problem` says why the job would not start even alone. Hours are a mean over the years."""

    profile: int
    key: str
    requests: dict[str, str] = {}
    is_scheduled: bool = False
    duration_minutes: int | None = None
    shifted_schedule: str | None = None
    spans: list[tuple[int, int]] = []
    hours_a_week: float = 0
    cost_month: float | None = None
    problem: str | None = None


class Shift(Value, frozen=True):
    """`shift_minutes` is the item's new value, any earlier shift included."""

    profile: int
    key: str
    shift_minutes: int
    schedule: str | None


class Stagger(Value, frozen=True):
    shifts: list[Shift]
    key: str
    peak: str
    fits: bool


class PlanResult(Value, frozen=True):
    """`quota` is a ResourceQuota, as YAML, for the peak with headroom."""

    verdict: Literal["fits", "partial", "refused", "unknown"]
    summary: str
    demand: list[KeyDemand]
    overflows: list[Overflow]
    deadlock: str | None
    stagger: Stagger | None
    items: list[ItemOutcome]
    prices: Prices | None
    cost_month: float | None
    nodes: list[NodeChoice]
    quota: str
