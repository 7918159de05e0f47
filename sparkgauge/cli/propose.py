import json
import shlex
import sys
from collections.abc import Iterator
from typing import Any

import click

from sizing.checking.proposing import Proposals, proposals_for
from sizing.checking.reports import as_json
from sizing.checking.reports.inert import inert, inert_json, one_line
from sizing.checking.reports.table import result_lines
from sparkgauge.cli import disk, options


@click.command()
@click.argument("path", type=options.INPUT_FILE)
@click.option("--cpu", metavar="QUANTITY", help="A budget of cores for the whole job.")
@click.option("--memory", metavar="QUANTITY", help="A budget of memory, such as 200Gi.")
@click.option(
    "-o",
    "--output",
    type=click.Choice(["table", "json", "quota"]),
    default="table",
    help="quota prints only the ResourceQuota that the job would need.",
)
@options.job_choice
@options.targeting
@options.pricing
@options.changing
@options.reading
def propose(path: str, cpu: str | None, memory: str | None, output: str, **given: Any) -> None:
    """Fit a job to a snapshot or a budget. Apply a proposal with `export --changes`.

    Exits with 1 if the job does not fit and nothing can be proposed.
    """
    if not (cpu or memory or given["snapshot"]):
        raise click.UsageError("Give --snapshot, --cpu or --memory.")
    gate, _, reading = options.one_job(path, given)
    budget = {name: text for name, text in (("cpu", cpu), ("memory", memory)) if text}
    job = options.changed(reading.job, given)
    answer = proposals_for(job, gate.target, budget, gate.policy.prices)
    if output == "json":
        disk.emit(as_json.render(answer))
    elif output == "quota":
        disk.emit(inert(answer.quota or ""))
    else:
        disk.show("\n".join(_lines(answer)))
    is_fitting = answer.current.fit is not None and answer.current.fit.verdict == "fits"
    sys.exit(0 if answer.proposals or is_fitting else 1)


def _lines(answer: Proposals) -> Iterator[str]:
    yield from result_lines(answer.current, with_notes=False)
    for number, each in enumerate(answer.proposals, 1):
        yield f"\n{click.style(f'{number}.', bold=True)} {one_line(each.summary)}"
        yield f"   --changes {shlex.quote(inert_json(json.dumps(each.changes)))}"
    if not answer.proposals:
        yield f"\n{one_line(answer.summary)}"
    if answer.quota:
        yield f"\nAs it stands, the job would need this quota:\n\n{inert(answer.quota)}"
