"""Reads the event logs that a command is given as files, folders and archives."""

import sys
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import BinaryIO

import click
from msgspec.structs import replace

from sizing.checking.reports.inert import one_line
from sizing.core.findings import Code, Finding, Location, finding
from sizing.eventlog.files.logs import LogFile, UnreadableLog, logs_in
from sizing.eventlog.parsing.reading import read_run
from sizing.eventlog.timings import TimedRun


def _failure(*messages: str) -> click.ClickException:
    return click.ClickException("\n".join(map(one_line, messages)))


def read_runs(paths: tuple[Path, ...]) -> tuple[list[TimedRun], list[Finding]]:
    """Return at least one run, and a finding for each log that could not be read."""
    try:
        logs = logs_in(
            list({file.path: file for path in paths for file in _files_at(path)}.values())
        )
    except UnreadableLog as error:
        raise _failure(str(error)) from None
    runs: dict[tuple[str, str | None], TimedRun] = {}
    unreadable = []
    with click.progressbar(
        length=sum(log.size_bytes for log in logs),
        label="Reading",
        file=sys.stderr,
        hidden=not sys.stderr.isatty(),
    ) as bar:

        def show(earlier_bytes: int, read_bytes: int) -> None:
            bar.update(earlier_bytes + read_bytes - bar.pos)

        for log in logs:
            try:
                run = read_run(log, partial(show, bar.pos))
            except UnreadableLog as error:
                found = finding(Code.UNREADABLE_FILE, str(error), "Give only event logs.")
                unreadable.append(replace(found, location=Location(log.name)))
            else:
                runs[run.summary.app_id, run.summary.attempt] = run
    if not runs:
        raise _failure(*(each.message for each in unreadable))
    return list(runs.values()), unreadable


def _files_at(path: Path) -> Iterator[LogFile]:
    if not (path.is_dir() or path.is_file()):
        raise click.UsageError(f"{path} is neither a file nor a folder.")
    for file in sorted(path.rglob("*")) if path.is_dir() else [path]:
        if file.is_file():
            yield LogFile(str(file), file.stat().st_size, partial(_open, file))


def _open(file: Path) -> BinaryIO:
    return file.open("rb")
