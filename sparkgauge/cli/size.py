"""`sparkgauge size`."""

import sys
from collections.abc import Callable
from contextlib import suppress
from typing import Any

import click

from sizing.checking.reports import as_json
from sizing.checking.reports.inert import one_line
from sizing.checking.reports.table import result_lines
from sizing.core.build import pinned_to
from sizing.core.findings import JobRejected
from sizing.core.job import ROLES, Job
from sizing.core.job.parsing import parse_job
from sizing.core.result import Result
from sizing.core.size import size as size_job
from sizing.core.spark import keys
from sizing.formats.exporting import FORMATS, SOURCE
from sparkgauge.cli import disk, flags, options
from sparkgauge.cli.export import write_export

_WISHES = {
    "pod_memory": "The whole {} pod, such as 8Gi.",
    "cpu_request": "The {}'s cpu request, such as 500m.",
    "cpu_limit": "The {}'s cpu limit.",
}


def _role_options(role: str) -> list[Callable[[Any], Any]]:
    return [
        *(
            click.option(
                f"--{role}-{field.replace('_', '-')}", metavar="QUANTITY", help=text.format(role)
            )
            for field, text in _WISHES.items()
        ),
        click.option(
            f"--{role}-memory", metavar="SIZE", help=f"The {role}'s heap, as in spark-submit."
        ),
        click.option(f"--{role}-cores", metavar="N", help="As in spark-submit."),
    ]


@click.command()
@flags.together(*_role_options("executor"), *_role_options("driver"))
@click.option("--executors", "--num-executors", type=int, help="How many executors.")
@click.option("-c", "--conf", multiple=True, callback=flags.pairs, metavar="KEY=VALUE")
@click.option("--name")
@options.basics
@click.option("--deploy-mode", type=click.Choice(["cluster", "client"]))
@click.option(
    "--request-mode",
    type=click.Choice(["EQUAL_TO_LIMIT", "NOT_SET"], case_sensitive=False),
    help="For a cpu limit with no request.",
)
@options.targeting
@flags.pricing
@click.option("--explain", is_flag=True, help="Give the rule behind each number.")
@flags.output(
    "table",
    "json",
    *(name for name in FORMATS if name not in (SOURCE, "json")),
    metavar="FORMAT",
    help="table, json, or a format of `export`.",
)
def size(output: str, explain: bool, **given: Any) -> None:
    """Size one job from flags.

    \b
    sparkgauge size --language python --executor-pod-memory 8Gi --executors 5
    """
    job, target = _job_of(given), options.target_of(given)
    if output not in ("table", "json"):
        with suppress(JobRejected):  # The export names what is wrong with the job.
            job = pinned_to(job, target.defaults_for(job)) if target else job
        write_export(job, output, None, None, None)
        return
    result = size_job(job, target, prices=options.prices_of(given))
    if output == "json":
        disk.emit(as_json.render(result))
    else:
        disk.show("\n".join([*result_lines(result), *_details(result, explain)]))
    sys.exit(0 if result.ok else 1)


def _job_of(given: dict[str, Any]) -> Job:
    names = ("name", "namespace", "spark_version", "language", "deploy_mode", "request_mode")
    data = {name: given[name] for name in names} | {"conf": dict(given["conf"])}
    for role in ROLES:
        data[role] = {field: given[f"{role}_{field}"] for field in _WISHES}
        flags = {
            keys.KEYS[role].heap: given[f"{role}_memory"],
            keys.KEYS[role].cores: given[f"{role}_cores"],
        }
        data["conf"] |= {key: value for key, value in flags.items() if value is not None}
    data["executor"]["instances"] = given["executors"]
    return parse_job(data)


def _details(result: Result, with_reasons: bool) -> list[str]:
    lines = []
    if result.totals and result.conf:
        lines += ["", click.style("sparkConf", bold=True)]
        lines += [one_line(f"  {key}={value}") for key, value in sorted(result.conf.items())]
    for name, role in zip(ROLES, (result.driver, result.executor), strict=True):
        if with_reasons and role:
            lines += ["", click.style(name, bold=True)]
            lines += [one_line(f"  {figure:<13}{why}") for figure, why in role.explain.items()]
    return lines
