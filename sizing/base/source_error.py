"""The one way in which reading a cluster or a log store fails."""


class SourceError(Exception):
    """`code` is stable. The message quotes no credential."""

    def __init__(self, code: str, message: str) -> None:
        super().__init__(message)
        self.code = code
