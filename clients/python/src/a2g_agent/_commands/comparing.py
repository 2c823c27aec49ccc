"""The ``compare`` and ``rank`` commands."""

import ast
import contextlib
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import click

from .._errors import SidecarError
from .._json import to_json
from .._verdicts import api
from .._verdicts.plan import Options, RunError
from . import plotting, printing, verdicts
from .shared import FILE, amount, json_option

_GROUPINGS = click.Choice(["all", "position", "street", "hand", "total", "dealer"])


def _bots(text: str) -> int | list[str]:
    return int(text) if text.isdecimal() else [style.strip() for style in text.split(",")]


def _setting(text: str) -> tuple[str, list[object]]:
    """Each value is a Python literal, true or false, or else text."""

    def value(source: str) -> Any:
        try:
            return ast.literal_eval(source)
        except (ValueError, SyntaxError, TypeError):
            return {"true": True, "false": False}.get(source.lower(), source)

    name, _, values = (part.strip() for part in text.partition("="))
    if not (name.isidentifier() and values):
        raise ValueError("write it as NAME=V1,V2")
    whole = value(f"[{values}]")
    return name, whole if isinstance(whole, list) else [value(each.strip()) for each in values.split(",")]


_RUN_OPTIONS = (
    click.option("--game", required=True, help="A game of the practice house, such as texas-holdem."),
    click.option(
        "--rounds", type=int, help="1,000 by default. With --until-decided it is the most, by default 100,000."
    ),
    click.option("--seed", type=int, help="Fixes the cards of every round. By default it is random."),
    click.option("--until-decided", is_flag=True, help="Stop as soon as there is a verdict."),
    click.option(
        "--tolerance", type=float, metavar="CHIPS", help="Also stop if the difference a round is within this."
    ),
    click.option("--buy-in", type=amount, metavar="CHIPS", help="The stack that each round starts with."),
    click.option("--bots", type=_bots, metavar="N|STYLE,...", help="The other players, in a game with bots."),
    click.option("--head-to-head", is_flag=True, help="Seat them against each other, and play each deal both ways."),
    click.option("--by", type=_GROUPINGS, is_flag=False, flag_value="all", help="Show where the money goes."),
    click.option("--lanes", type=int, help="Rounds in play at once, for a file with no memory. 1, or an LLM's own."),
    click.option("--jobs", type=int, default=1, help="Processes for each file, for a file with no memory."),
    click.option("--timeout", type=float, default=30, metavar="SECONDS", help="For one call of a file. 30 by default."),
    click.option("--out", type=click.Path(file_okay=False), help="Keep each deal in this folder, or go on from it."),
    json_option,
)


def _run_options(command: Callable[..., None]) -> Callable[..., None]:
    for option in reversed(_RUN_OPTIONS):
        command = option(command)
    return command


@contextlib.contextmanager
def _running(options: dict[str, Any]) -> Iterator[dict[str, Any]]:
    try:
        Options(**options)
    except ValueError as error:
        raise click.UsageError(str(error)) from None
    try:
        with printing.progress() as show:
            yield options | {"on_progress": show}
    except (RunError, SidecarError, ValueError, OSError) as error:
        raise click.ClickException(str(error)) from None


@click.command()
@click.argument("a", type=FILE)
@click.argument("b", type=FILE)
@_run_options
@click.option("--plot", type=click.Path(dir_okay=False, path_type=Path), help="Draw the running difference here.")
def compare(a: Path, b: Path, plot: Path | None, as_json: bool, **options: Any) -> None:
    """Plays A and B on the same rounds, and says which is better. Ctrl-C gives the result so far."""
    if plot:
        plotting.check(plot)
    with _running(options) as given:
        result = api.compare(a, b, **given)
    if as_json:
        click.echo(to_json(result.to_json()))
    else:
        verdicts.comparison(result.to_json())
    if plot:
        plotting.plot(result, plot)


@click.command()
@click.argument("files", type=FILE, nargs=-1, required=True)
@click.option("--set", "settings", type=_setting, multiple=True, metavar="NAME=V1,V2", help="Try these for a constant.")
@_run_options
def rank(
    files: tuple[Path, ...], settings: tuple[tuple[str, list[object]], ...], as_json: bool, **options: Any
) -> None:
    """Plays every file, with every setting, on the same rounds, and ranks them. Ctrl-C gives the result so far."""
    if len(dict(settings)) < len(settings):
        raise click.UsageError("Give each constant one --set, with all of its values: --set NAME=V1,V2.")
    with _running(options) as given:
        result = api.rank(files, settings=dict(settings), **given)
    if as_json:
        click.echo(to_json(result.to_json()))
    else:
        verdicts.ranking(result.to_json())
