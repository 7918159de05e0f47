"""Single options. They import nothing slow, so that `advise` can offer them too."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import click

F = TypeVar("F", bound=Callable[..., Any])

EXISTING_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)
NEW_FILE = click.Path(dir_okay=False, path_type=Path)
_PERCENT = click.FloatRange(0, 100, max_open=True)


def together(*decorators: Callable[[Any], Any]) -> Callable[[F], F]:
    def decorate(command: F) -> F:
        for decorator in reversed(decorators):
            command = decorator(command)
        return command

    return decorate


def pairs(_: click.Context, __: click.Parameter, texts: tuple[str, ...]) -> dict[str, str]:
    split = [text.partition("=") for text in texts]
    if not all(name and equals for name, equals, _ in split):
        raise click.BadParameter("write NAME=VALUE.")
    return {name: value for name, _, value in split}


def output(*choices: str, **settings: Any) -> Callable[[F], F]:
    """The kind of output: the first of `choices`, unless `settings` say otherwise."""
    settings.setdefault("default", choices[0])
    return click.option("-o", "--output", type=click.Choice(choices), **settings)


out = click.option("--out", type=NEW_FILE, help="[default: standard output]")
since = click.option(
    "--since", metavar="AGE", help="With --logs: such as 12h or a date. [default: 30d]"
)
namespace = click.option("-n", "--namespace", help="For a job that names none.")
filling = together(
    click.option(
        "--var", multiple=True, callback=pairs, metavar="NAME=VALUE", help="Fill a placeholder."
    ),
    click.option("--defaults", type=EXISTING_FILE, help="A spark-defaults.conf to lay underneath."),
)
snapshot = together(
    click.option(
        "--snapshot", type=EXISTING_FILE, help="Quotas and nodes, as kubectl prints them."
    ),
    click.option(
        "--basis",
        type=click.Choice(["now", "empty"]),
        default="now",
        show_default=True,
        help="Beside what is running, or in the empty namespace.",
    ),
    click.option("--exclude-running", is_flag=True, help="Leave out the job's own running pods."),
)
pricing = together(
    click.option(
        "--prices", type=EXISTING_FILE, help="A CSV of instance types. [default: list prices]"
    ),
    click.option("--discount", type=_PERCENT, metavar="PERCENT", help="Off every price."),
    click.option("--spot-discount", type=_PERCENT, metavar="PERCENT", help="Off a spot node's."),
)
