"""`sparkgauge snapshot`."""

import sys
from datetime import UTC, datetime
from pathlib import Path

import click

from sparkgauge.cli import disk, flags


@click.command()
@click.option("--kubeconfig", envvar="KUBECONFIG", default="~/.kube/config", show_default=True)
@click.option("--context", help="[default: the current one]")
@click.option(
    "-n", "--namespace", "namespaces", multiple=True, help="[default: all that may be read]"
)
@flags.out
def snapshot(
    kubeconfig: str, context: str | None, namespaces: tuple[str, ...], out: Path | None
) -> None:
    """Write a cluster's quotas, queues, pools, nodes and pod sizes to a file for --snapshot.

    Nothing but its figures is kept from a pod: no environment, and no arguments.
    """
    from sizing.base.source_error import SourceError
    from sizing.cluster.client import Address
    from sizing.cluster.reader import read_as_file

    taken_at = datetime.now(UTC).isoformat(timespec="seconds")
    address = Address(kubeconfig, context, may_prompt=sys.stdin.isatty())
    try:
        text, gaps = read_as_file(address, namespaces, taken_at)
    except SourceError as error:
        raise click.ClickException(str(error)) from None
    disk.emit(text, out)
    for gap in gaps:
        click.echo(gap, err=True)
