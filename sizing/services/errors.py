"""Why a request is refused, in the one shape that every 4xx has."""

from sizing.base.values import Json


class Fault(Exception):
    def __init__(self, status: int, code: str, message: str, field: str | None = None) -> None:
        super().__init__(message)
        self.status = status
        self.code = code
        self.message = message
        self.field = field

    def body(self) -> Json:
        return {"errors": [{"code": self.code, "field": self.field, "message": self.message}]}


def conflict(field: str, message: str) -> Fault:
    return Fault(409, "conflict", message, field)


def not_found(noun: str) -> Fault:
    return Fault(404, "not-found", f"There is no such {noun}.")


DATABASE_DOWN = Fault(503, "unavailable", "The database does not answer. Try again shortly.")
