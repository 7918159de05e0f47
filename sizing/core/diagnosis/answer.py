from sizing.base.values import Json, Value


class Answer(Value, frozen=True):
    """What one cause means for one job."""

    pool: str | None
    title: str
    explanation: str
    change: str
    changes: Json = {}
