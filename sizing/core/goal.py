"""How long a job's run may take."""

from typing import Annotated, Self

from msgspec import Meta

from sizing.base.values import Value

DEFAULT_SLOWDOWN_PERCENT = 5

DeadlineMinutes = Annotated[int, Meta(ge=1, le=7 * 24 * 60)]
SlowdownPercent = Annotated[int, Meta(ge=0, le=1000)]


class Goal(Value, frozen=True):
    """A deadline counts from the scheduled start. Without one, a run may get this much slower."""

    deadline_minutes: int | None = None
    slowdown_percent: int = DEFAULT_SLOWDOWN_PERCENT

    @classmethod
    def of(cls, deadline_minutes: int | None, slowdown_percent: int | None) -> Self:
        if slowdown_percent is None:
            return cls(deadline_minutes)
        return cls(deadline_minutes, slowdown_percent)

    @property
    def deadline_seconds(self) -> int | None:
        return self.deadline_minutes and 60 * self.deadline_minutes
