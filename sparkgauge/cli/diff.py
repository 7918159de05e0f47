"""`sparkgauge diff`."""

import os
import sys
from pathlib import Path
from typing import Any

import click
from msgspec.structs import replace

from sizing.checking.diff import compare
from sizing.checking.files import File
from sizing.checking.rendering.recipe import Checkout
from sizing.checking.reports import as_json, github, markdown
from sizing.core.cost import LIST_PRICES
from sparkgauge.cli import disk, flags, options
from sparkgauge.cli.checkouts import Revision


@click.command()
@click.argument("old")
@click.argument("new", type=options.INPUT_PATH, default=".")
@click.option(
    "--git", "is_revision", is_flag=True, help="OLD is a revision, even if a path has its name."
)
@flags.output("markdown", "json", "github", show_default=True)
@click.option(
    "--logs", metavar="ADDRESS", help="A folder or store of event logs, for time and cost a run."
)
@flags.since
@click.option("--pattern", help="With --logs: also match applications by name, as '{name}_*'.")
@options.fail_on
@options.reading
@options.targeting
@flags.pricing
@options.crd
def diff(old: str, new: str, is_revision: bool, output: str, **given: Any) -> None:
    """Show how pods and totals change, and fail on new findings only.

    OLD and NEW are two files or two folders. Or OLD is a git revision, such as origin/main, with
    which NEW is compared; origin/main... is where this branch left it.
    """
    if not given["logs"] and any(given[name] is not None for name in ("logs", "since", "pattern")):
        raise click.UsageError("Give the logs' address with --logs.")
    gate, new_files, root = options.gate_and_files([new], given)
    if is_revision or not Path(old).exists():
        tree = disk.tree_of(old)
        old_files = disk.files_in_git(tree, [new], root)
        checkout: Checkout | None = Revision(tree, old_files, gate.policy.render.timeout_seconds)
    else:
        old_gate, files, _ = options.gate_and_files([old], given | {"snapshot": None, "crd": ()})
        checkout = old_gate.checkout
        old_files = [_as_in(file, old, new, root) for file in files]
    prices = gate.policy.prices or LIST_PRICES
    if given["logs"]:
        from sparkgauge.cli.stored_runs import predicting

        with predicting(given["logs"], prices, given) as predictor_for:
            comparison = compare(old_files, new_files, gate, checkout, predictor_for)
    else:
        comparison = compare(old_files, new_files, gate, checkout)
    if output == "json":
        disk.emit(as_json.render(comparison))
    elif output == "github":
        raised = (found for each in comparison.changes for found in each.new_findings)
        annotations = github.annotations(each for each in raised if each.severity != "info")
        disk.emit(annotations + github.run_notices(comparison, prices))
    else:
        disk.emit(markdown.render_comparison(comparison, prices))
    sys.exit(0 if comparison.ok else 1)


def _as_in(file: File, old: str, new: str, root: Path) -> File:
    """Known by the path that it has in NEW, so that it finds its partner and its waivers."""
    counterpart = Path(new, os.path.relpath(file.path, old))
    return replace(file, policy_path=Path(os.path.relpath(counterpart, root)).as_posix())
