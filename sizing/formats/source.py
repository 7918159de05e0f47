"""A file to be read, and what its reader is told beside it."""

from collections.abc import Callable

from sizing.core.job import Conf, Language
from sizing.core.values import Value

MAX_FILE_BYTES = 8 * 2**20
# For scripts and properties files, which are read much more slowly than YAML.
MAX_SCRIPT_CHARS = 2**20
BOM = "\ufeff"

# From a path that a job names to that file's text.
FindFile = Callable[[str], str | None]


class ReadOptions(Value, frozen=True, omit_defaults=True):
    """The first three are for files that don't say. Stored revisions hold this type."""

    namespace: str | None = None
    spark_version: str | None = None
    language: Language | None = None
    variables: dict[str, str] = {}
    # A site's spark-defaults.conf.
    defaults: Conf = {}
    # Pod templates and properties files, by the path that the job gives.
    files: dict[str, str] = {}


class Source(Value, frozen=True):
    path: str
    text: str
    options: ReadOptions = ReadOptions()


class Unreadable(Exception):
    def __init__(self, message: str, fix: str, line: int | None = None) -> None:
        super().__init__(f"Line {line}: {message}" if line else message)
        self.message = message
        self.fix = fix
        self.line = line


def decode(data: bytes) -> str:
    """A byte-order mark stays, so that an edited file keeps it."""
    if len(data) > MAX_FILE_BYTES:
        raise Unreadable(f"The file is over {MAX_FILE_BYTES >> 20} MiB.", "Split it.")
    try:
        return data.decode("utf-8")
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise Unreadable("The file is not UTF-8 text.", "Save it as UTF-8.", line) from None


def check_script_size(text: str) -> None:
    if len(text) > MAX_SCRIPT_CHARS:
        message = f"A script or properties file may have {MAX_SCRIPT_CHARS:,} characters at most."
        raise Unreadable(message, "Split it.")


def newline_of(text: str) -> str:
    """By the first line, since a quoted value further down may hold a line break of any kind."""
    return "\r\n" if text[: text.find("\n") + 1].endswith("\r\n") else "\n"


class Splice(Value, frozen=True, order=True):
    start: int
    end: int
    text: str = ""


def spliced(text: str, splices: list[Splice]) -> str:
    """A splice that overlaps an earlier one is left out."""
    parts, position = [], 0
    for splice in sorted(splices, key=lambda each: (each.start, each.end)):
        if splice.start >= position:
            parts += [text[position : splice.start], splice.text]
            position = splice.end
    return "".join(parts) + text[position:]
