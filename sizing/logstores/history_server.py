"""Logs behind a Spark History Server, through its REST API (ApplicationListResource.scala)."""

import re
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from pathlib import Path
from typing import TypeVar
from urllib.parse import quote, urljoin

import msgspec
import requests
from requests.adapters import HTTPAdapter
from urllib3.util import Retry

from sizing.base.source_error import SourceError
from sizing.eventlog.files.log_file import LogFile, check_packed_size
from sizing.logstores.failures import RETRIES, TIMEOUT_SECONDS, failure
from sizing.logstores.store import Entry, LogStore

T = TypeVar("T")

PAGE_APPLICATIONS = 2000

_NAME = "The History Server"
_HINT = "If it needs a token, set SPARKGAUGE_HISTORY_TOKEN."
# The address of its API, or of one application's page, as a browser shows it.
_BEYOND_ROOT = re.compile(r"/(?:history/([^/]+)(?:/.*)?|api/v1(?:/applications(?:/([^/]+).*)?)?)$")


class _Attempt(msgspec.Struct, rename="camel"):
    completed: bool
    end_time_epoch: int
    last_updated_epoch: int
    attempt_id: str | None = None


class _Application(msgspec.Struct):
    id: str
    attempts: list[_Attempt]


class _Session(requests.Session):
    def get_redirect_target(self, resp: requests.Response) -> str | None:
        target = super().get_redirect_target(resp)
        if target and self.should_strip_auth(resp.url, urljoin(resp.url, target)):
            message = f"{_NAME} redirects to another host, which is not followed. {_HINT}"
            raise SourceError("redirected", message)
        return target


class HistoryServer(LogStore):
    def __init__(self, origin: str, path: str, token: str | None) -> None:
        path = path.rstrip("/")
        beyond = _BEYOND_ROOT.search(path)
        self._only = beyond and (beyond[1] or beyond[2])
        self._url = f"{origin}{path[: beyond.start()] if beyond else path}/api/v1/applications"
        self._session = _Session()
        retry = Retry(
            RETRIES,
            backoff_factor=0.2,
            status_forcelist=(429, 502, 503, 504),
            raise_on_status=False,
            retry_after_max=TIMEOUT_SECONDS,
        )
        self._session.mount("http://", adapter := HTTPAdapter(max_retries=retry))
        self._session.mount("https://", adapter)
        if token:
            self._session.headers["Authorization"] = f"Bearer {token}"
            self._session.auth = lambda request: request  # Else .netrc would replace the token.

    def entries(self, since_ms: int, on_page: Callable[[], None] = lambda: None) -> list[Entry]:
        if self._only:
            applications = [self._json(f"/{self._only}", _Application)]
        else:
            applications = self._json("", list[_Application], status="running")
            applications += self._completed(since_ms, on_page)
        entries = (_entry(each.id, attempt) for each in applications for attempt in each.attempts)
        return list({e.name: e for e in entries if e.modified_ms >= since_ms}.values())

    def _completed(self, since_ms: int, on_page: Callable[[], None]) -> list[_Application]:
        """The API has no offset, but lists the last to end first: a page ends the next's range."""
        found: dict[str, _Application] = {}
        query, limit = {"status": "completed", "minEndDate": _date(since_ms)}, PAGE_APPLICATIONS
        while True:
            page = self._json("", list[_Application], limit=str(limit), **query)
            on_page()
            known = len(found)
            found |= {each.id: each for each in page}
            if len(page) != limit:
                return list(found.values())
            if len(found) == known:  # A whole page ended in one millisecond.
                limit *= 2
            query["maxEndDate"] = _date(max(each.end_time_epoch for each in page[-1].attempts))

    @contextmanager
    def files_of(self, entry: Entry) -> Iterator[list[LogFile]]:
        """The answer is a zip, whose directory is at its end, so it goes through the disk."""
        with tempfile.TemporaryDirectory(prefix="sparkgauge-") as folder:
            path, size_bytes = Path(folder, "logs.zip"), 0
            with self._get(f"/{entry.name}/logs") as answer, path.open("wb") as file:
                for chunk in answer.iter_content(2**20):
                    size_bytes += file.write(chunk)
                    check_packed_size(entry.name, size_bytes)
            with path.open("rb") as file:
                if file.read(2) != b"PK":
                    raise _not_a_history_server()
            yield [LogFile(entry.name, size_bytes, lambda: path.open("rb"))]

    def _json(self, path: str, kind: type[T], **query: str) -> T:
        with self._get(path, **query) as answer:
            try:
                return msgspec.json.decode(answer.content, type=kind)
            except msgspec.DecodeError:
                raise _not_a_history_server() from None

    @contextmanager
    def _get(self, path: str, **query: str) -> Iterator[requests.Response]:
        url = self._url + path
        try:
            with self._session.get(url, params=query, stream=True, timeout=TIMEOUT_SECONDS) as got:
                if got.status_code != requests.codes.ok:
                    raise failure(_NAME, got.status_code, _HINT)
                yield got
        except requests.RequestException:
            raise failure(_NAME, None, _HINT) from None


def _entry(app_id: str, attempt: _Attempt) -> Entry:
    name = "/".join(quote(each, safe="") for each in (app_id, attempt.attempt_id) if each)
    modified_ms = attempt.end_time_epoch if attempt.completed else attempt.last_updated_epoch
    return Entry(name, str(modified_ms), modified_ms, not attempt.completed)


def _date(time_ms: int) -> str:
    """As SimpleDateParam.scala reads it."""
    return (
        f"{datetime.fromtimestamp(time_ms // 1000, UTC):%Y-%m-%dT%H:%M:%S}.{time_ms % 1000:03}GMT"
    )


def _not_a_history_server() -> SourceError:
    message = f"The answer is not that of a History Server. It may be a login page. {_HINT}"
    return SourceError("not-a-history-server", message)
