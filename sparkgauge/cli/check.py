"""`sparkgauge check`."""

import sys
from pathlib import Path
from typing import Any

import click

from sizing.checking import check as checking
from sizing.checking.policy import Policy
from sizing.checking.reports import as_json, table, wording
from sparkgauge.cli import disk, flags, options


@click.command()
@click.argument("paths", nargs=-1, required=True, type=options.INPUT_PATH, metavar="PATH...")
@flags.output("table", "json", "github", "junit", "markdown", show_default=True)
@click.option(
    "--report",
    type=flags.NEW_FILE,
    help="Write the output here, and print the table.",
)
@click.option("-v", "--verbose", is_flag=True, help="Show notes and skipped files too.")
@options.fail_on
@options.reading
@options.targeting
@flags.pricing
@options.crd
def check(
    paths: tuple[str, ...], output: str, report: Path | None, verbose: bool, **given: Any
) -> None:
    """Size every job in these files and folders; - is standard input.

    Exits with 0 if all is well, 1 on findings, and 2 on wrong usage.
    """
    gate, files, _ = options.gate_and_files(paths, given)
    outcome = checking.check(files, gate)
    with_notes = verbose or gate.policy.fail_on == "info"
    if output == "table" or report:
        disk.show(table.render(outcome, with_notes=with_notes, with_skipped=verbose))
    if output != "table" or report:
        disk.emit(_rendered(outcome, output, gate.policy, with_notes, verbose), report)
    sys.exit(0 if outcome.ok else 1)


def _rendered(
    report: checking.Report, output: str, policy: Policy, with_notes: bool, with_skipped: bool
) -> str:
    match output:
        case "json":
            return as_json.render(report)
        case "github":
            from sizing.checking.reports import github

            findings = (each for result in report.results for each in result.findings)
            shown = (each for each in findings if with_notes or each.severity != "info")
            skipped = wording.skipped_lines(report) if with_skipped else []
            lines = [*skipped, wording.summary_of(report)]
            return github.annotations(shown) + "".join(f"{line}\n" for line in lines)
        case "junit":
            from sizing.checking.reports import junit

            return junit.render(report, policy, with_skipped=with_skipped)
        case "markdown":
            from sizing.checking.reports import markdown

            return markdown.render(report, with_skipped=with_skipped)
    return click.unstyle(table.render(report, with_notes=with_notes, with_skipped=with_skipped))
