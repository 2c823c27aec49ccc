"""The ``a2g-agent`` command: its arguments, and how it fails."""

import asyncio
import contextlib
import logging
import sys
from collections.abc import Callable, Coroutine
from decimal import Decimal, InvalidOperation
from pathlib import Path
from typing import Any, TypeVar

import click

from .._agent import Agent
from .._errors import SidecarError, log
from .._json import to_json
from .._model import Result
from .._sidecar import Sidecar
from . import comparing, printing, replaying
from .strategy import Strategy

_PATIENCE = 5.0
_MAX_ROUNDS = 1_000_000

_T = TypeVar("_T")
_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)
_json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON and nothing else.")


def _amount(text: str) -> Decimal:
    try:
        if (amount := Decimal(text)) > 0:
            return amount
    except InvalidOperation:
        pass
    raise ValueError("must be a number above 0")


def _filter_options(command: Callable[..., None]) -> Callable[..., None]:
    """They are named as the sidecar's query parameters are."""
    for flag, name, meaning in (
        ("--to", "to", "Rounds that ended before this ISO 8601 date or time."),
        ("--from", "from", "Rounds that ended from this ISO 8601 date or time."),
        ("--agent", "agent", "Rounds booked under this name."),
        ("--table", "tableId", "Rounds at this table."),
        ("--game", "gameType", "Rounds of this game."),
    ):
        command = click.option(flag, name, help=meaning)(command)
    return command


def _run(work: Callable[[Sidecar], Coroutine[Any, Any, _T]]) -> _T:
    """What strategies print goes to standard error, so that standard output is the command's alone."""

    async def connected() -> _T:
        try:
            sidecar = Sidecar(patience=_PATIENCE)
        except ValueError as error:
            raise click.ClickException(str(error)) from None
        async with sidecar:
            return await work(sidecar)

    try:
        with contextlib.redirect_stdout(sys.stderr):
            return asyncio.run(connected())
    except SidecarError as error:
        raise click.ClickException(str(error)) from None


class _Once(logging.Filter):
    """A strategy that fails in every round is shown once. The rest are counted."""

    def __init__(self) -> None:
        super().__init__()
        self._seen: set[object] = set()

    def filter(self, record: logging.LogRecord) -> bool:
        table = record.args[0] if isinstance(record.args, tuple) and record.args else None
        kind = (record.msg, str(table), record.exc_info and record.exc_info[0])
        is_new = kind not in self._seen
        self._seen.add(kind)
        return is_new


@click.group()
def main() -> None:
    """Plays, compares and replays Python files that have a decide(), through the sidecar at A2G_SIDECAR_URL."""


@main.command()
@click.argument("a", type=_FILE)
@click.argument("b", type=_FILE)
@click.option("--game", required=True, help="texas-holdem, blackjack or european-roulette.")
@click.option("--rounds", type=click.IntRange(2, _MAX_ROUNDS), default=1000, show_default=True)
@click.option("--seed", type=int, default=1, show_default=True, help="Fixes the cards of every round.")
@click.option("--buy-in", type=_amount, metavar="CHIPS", help="The stack that each round starts with.")
@click.option("--head-to-head", is_flag=True, help="Seat the two against each other, and play each deal both ways.")
@click.option("--plot", type=click.Path(dir_okay=False, path_type=Path), help="Draw the running difference here.")
@_json_option
def compare(a: Path, b: Path, plot: Path | None, as_json: bool, **options: Any) -> None:
    """Plays A and B on the same rounds at a practice house, and says which is better."""
    match = comparing.Match(**options)
    draw = printing.plotter(plot) if plot else None
    log.addFilter(_Once())
    with printing.progress(match.rounds_played) as advance:
        comparison = match.play(a, b, _run, advance)
    if as_json:
        click.echo(to_json(comparison.to_json()))
    else:
        printing.comparison(comparison)
    if draw:
        draw(comparison)


@main.command()
@click.argument("file", type=_FILE)
@_filter_options
@click.option("--before", help="The next of an earlier page of /v1/rounds.")
@click.option("--limit", type=click.IntRange(1, _MAX_ROUNDS), default=100, show_default=True, help="Latest rounds.")
@_json_option
def replay(file: Path, limit: int, as_json: bool, **filters: str | None) -> None:
    """Gives recorded decisions to FILE, and lists where it would have acted otherwise. It sends nothing."""
    log.addFilter(_Once())
    strategy = Strategy.load(file)
    outcome = _run(lambda sidecar: replaying.replay(sidecar, strategy, limit, filters))
    if as_json:
        click.echo(to_json(outcome))
    else:
        printing.replay(outcome)


@main.command()
@click.argument("file", type=_FILE)
@click.option("--game", "games", multiple=True, help="Play one table of this game. May be repeated.")
@click.option("--table", "tables", multiple=True, help="Play this table. May be repeated.")
@click.option("--rounds", type=click.IntRange(0), default=0, help="At each table. By default, until stopped.")
@click.option("--buy-in", type=_amount, metavar="CHIPS", help="By default, the table's minimum.")
@click.option("--name", help="What the rounds are booked under. By default, the file's name.")
def play(file: Path, games: tuple[str, ...], name: str | None, **options: Any) -> None:
    """Plays FILE. Ctrl-C finishes the rounds in play, and leaves."""
    if not games and not options["tables"]:
        raise click.UsageError("Name what to play, with --game or --table.")
    strategy = Strategy.load(file)

    def show(result: Result) -> object:
        print(printing.text(result.table_id), printing.signed(result.net), sep=": ", flush=True)
        return strategy.on_result and strategy.on_result(result)

    agent = Agent(
        strategy.decide, games, name=name or strategy.name, on_result=show, on_event=strategy.on_event, **options
    )
    try:
        click.echo(agent.run())
    except (SidecarError, ValueError) as error:
        raise click.ClickException(str(error)) from None


@main.command()
@_filter_options
@click.option("--by", type=click.Choice(["game", "agent", "table", "hour", "day"]), default="game", show_default=True)
@_json_option
def report(as_json: bool, **filters: str | None) -> None:
    """Prints the books."""
    sums = _run(lambda sidecar: sidecar.report(filters))
    if as_json:
        click.echo(to_json(sums))
    else:
        printing.report(sums, str(filters["by"]))
