"""Log lines as text or JSON, with nothing in them that could be a secret."""

import json
import logging
import traceback
from datetime import UTC, datetime

from sizing.base.secrets import without_secrets
from sizing.checking.reports.inert import inert_json, one_line


class Formatter(logging.Formatter):
    """A record's `fields` are logged beside its message."""

    def __init__(self, as_json: bool) -> None:
        super().__init__()
        self._as_json = as_json

    def format(self, record: logging.LogRecord) -> str:
        time = datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds")
        message = without_secrets(record.getMessage())
        fields = {
            name: without_secrets(value) if isinstance(value, str) else value
            for name, value in getattr(record, "fields", {}).items()
        }
        frames = ""
        if record.exc_info and record.exc_info[0]:
            # An exception's own text may quote a job's settings, so its type and place must do.
            fields["exception"] = record.exc_info[0].__name__
            frames = "".join(traceback.format_tb(record.exc_info[2])).rstrip()
        if self._as_json:
            line = {
                "time": time,
                "level": record.levelname,
                "logger": record.name,
                "message": message,
            }
            return inert_json(json.dumps(line | fields | ({"traceback": frames} if frames else {})))
        pairs = "".join(f" {name}={json.dumps(value)}" for name, value in fields.items())
        return f"{time} {record.levelname} {one_line(message + pairs)}\n{frames}".rstrip()
