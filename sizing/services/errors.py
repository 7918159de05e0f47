"""Why a service declines a request that is well formed. sparkgauge.web gives each its status."""


class Declined(Exception):
    def __init__(self, message: str, field: str | None = None) -> None:
        super().__init__(message)
        self.message = message
        self.field = field


class Conflict(Declined):
    """What is stored has changed, or stands in the way."""

    def __init__(self, field: str, message: str) -> None:
        super().__init__(message, field)


class NotFound(Declined):
    def __init__(self, noun: str) -> None:
        super().__init__(f"There is no such {noun}.")


class TooBusy(Declined):
    """The same request may succeed later."""
