import json
import shlex
import sys
from collections.abc import Iterator
from datetime import UTC, datetime
from functools import partial
from pathlib import Path
from typing import Any, BinaryIO

import click
from msgspec.structs import replace

from sizing.checking.reports.table import finding_lines, result_lines
from sizing.checking.reports.wording import one_line
from sizing.core.changes import apply
from sizing.core.findings import Code, Finding, Location, finding
from sizing.core.job import Job
from sizing.core.result import encode_json
from sizing.eventlog import advice as advising
from sizing.eventlog.logs import LogFile, UnreadableLog, logs_in
from sizing.eventlog.observed import TrendPoint
from sizing.eventlog.reading import summarise
from sizing.eventlog.summary import RunSummary
from sizing.eventlog.wording import mib, seconds
from sparkgauge.cli import disk, options


@click.command()
@click.argument(
    "paths", nargs=-1, required=True, type=click.Path(exists=True, path_type=Path), metavar="LOG..."
)
@click.option(
    "-o",
    "--output",
    type=click.Choice(["table", "json", "manifest"]),
    help="[default: table, or with --manifest the changed file]",
)
@click.option(
    "--manifest", type=options.INPUT_FILE, help="The job's file. Only the advised lines change."
)
@click.option(
    "--out", type=click.Path(dir_okay=False, path_type=Path), help="Write the changed file here."
)
@options.job_choice
@options.targeting
@options.reading
def advise(
    paths: tuple[Path, ...],
    output: str | None,
    manifest: str | None,
    out: Path | None,
    **given: Any,
) -> None:
    """Size a job by what its past runs used. A LOG is a file, a folder or an archive.

    Exits with 1 if a log cannot be read, or the advised job fails against the snapshot.
    """
    if (out or output == "manifest") and not manifest:
        raise click.UsageError("Give the job's file with --manifest.")
    output = output or ("manifest" if manifest and not out else "table")
    gate, source, reading = options.one_job(manifest, given) if manifest else (None, None, None)
    target = gate.target if gate else options.target_of(given)
    runs, unreadable = _read(paths)
    job = reading.job if reading else _job_of(runs, given)
    advised = advising.advise(runs, job, target)
    advised = replace(advised, findings=(*unreadable, *advised.findings))
    if output == "json":
        disk.emit(encode_json(advised).decode() + "\n")
    else:
        click.echo("\n".join(_report(advised)), err=output == "manifest")
    if out or output == "manifest":
        from sizing.formats.exporting import SOURCE
        from sparkgauge.cli.export import write_export

        write_export(apply(job, advised.changes), SOURCE, source, job, out)
    is_refused = target is not None and not (advised.proposed or advised.current).ok
    sys.exit(1 if unreadable or is_refused else 0)


def _job_of(runs: list[RunSummary], given: dict[str, Any]) -> Job:
    job = advising.newest_job(runs)
    stated = {
        name: given[name] for name in ("namespace", "spark_version", "language") if given[name]
    }
    return replace(job, **stated)


def _read(paths: tuple[Path, ...]) -> tuple[list[RunSummary], list[Finding]]:
    try:
        logs = logs_in(
            list({file.path: file for path in paths for file in _files_at(path)}.values())
        )
    except UnreadableLog as error:
        raise click.ClickException(one_line(str(error))) from None
    runs: dict[tuple[str, str | None], RunSummary] = {}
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
                run = summarise(log, partial(show, bar.pos))
            except UnreadableLog as error:
                found = finding(Code.UNREADABLE_FILE, str(error), "Give only event logs.")
                unreadable.append(replace(found, location=Location(log.name)))
            else:
                runs[run.app_id, run.attempt] = run
    if not runs:
        raise click.ClickException("\n".join(one_line(each.message) for each in unreadable))
    return list(runs.values()), unreadable


def _files_at(path: Path) -> Iterator[LogFile]:
    if not (path.is_dir() or path.is_file()):
        raise click.UsageError(f"{path} is neither a file nor a folder.")
    for file in sorted(path.rglob("*")) if path.is_dir() else [path]:
        if file.is_file():
            yield LogFile(str(file), file.stat().st_size, partial(_open, file))


def _open(file: Path) -> BinaryIO:
    return file.open("rb")


def _report(advised: advising.Advised) -> Iterator[str]:
    yield click.style("Runs", bold=True)
    yield from map(_trend_line, advised.trend)
    for found in advised.findings:
        yield from finding_lines(found)
    yield click.style("\nNow", bold=True)
    yield from result_lines(advised.current, with_notes=False)
    for number, each in enumerate(advised.advice, 1):
        yield click.style(f"\n{number}. {each.title}", bold=True)
        yield f"   {one_line(each.evidence)}"
        yield f"   Margin: {each.margin}"
        yield f"   {each.saving}"
    if advised.proposed:
        yield click.style("\nAdvised", bold=True)
        yield from result_lines(advised.proposed, with_notes=False)
        yield f"\n--changes {shlex.quote(json.dumps(advised.changes))}"
    else:
        yield "\nThese runs give no ground for a change."


def _trend_line(point: TrendPoint) -> str:
    peaks = point.peaks_mib.get("executor") or point.peaks_mib.get("driver", {})
    facts = [f"{point.outcome} after {seconds(point.duration_ms)}"]
    facts += [f"{pool.replace('_', '-')} {mib(peak)}" for pool, peak in peaks.items()]
    facts.append(f"{point.reserved_gib_hours:,.2f} GiB-hours reserved")
    if point.unused_gib_hours is not None:
        facts.append(f"{point.unused_gib_hours:,.2f} unused")
    started = datetime.fromtimestamp(point.started_at_ms // 1000, UTC)
    day = f"{started:%Y-%m-%d %H:%M}" if point.started_at_ms else "undated"
    return one_line(f"  {day:<16}  {point.app_id}  {', '.join(facts)}")
