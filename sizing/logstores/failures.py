"""A remote store's failures in our own words, since a library's may quote a signed address."""

from sizing.base.source_error import SourceError

RETRIES = 4
TIMEOUT_SECONDS = 60


def failure(store: str, status: int | None, credentials_hint: str) -> SourceError:
    """`status` is HTTP's, or None where there was no whole answer."""
    if status is None:
        message = f"{store} cannot be reached, or broke off. Check its address and its certificate."
        return SourceError("unreachable", message)
    if status in (401, 403):
        message = f"{store} refuses the request (HTTP {status}). {credentials_hint}"
        return SourceError("forbidden", message)
    if status == 404:
        return SourceError("not-found", f"{store} has nothing at that address (HTTP 404).")
    if status in (429, 503):
        message = f"{store} is busy, and still was after {RETRIES} retries (HTTP {status})."
        return SourceError("throttled", message)
    return SourceError("server-error", f"{store} answers with HTTP {status}.")
