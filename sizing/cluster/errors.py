"""The one error that reading a cluster raises."""


class ClusterError(Exception):
    """`code` is stable. The message quotes no credential."""

    def __init__(self, code: str, message: str) -> None:
        super().__init__(message)
        self.code = code
