"""The ``a2g-agent`` command: its arguments, and how it fails."""

from pathlib import Path
from typing import Any

import click

from .._errors import log
from .._json import to_json
from . import comparing, printing
from .play import play
from .replay import replay
from .shared import FILE, MAX_ROUNDS, Once, amount, filter_options, json_option, run


@click.group()
def main() -> None:
    """Plays, compares and replays Python files that have a decide(), through the sidecar at A2G_SIDECAR_URL."""


main.add_command(play)
main.add_command(replay)


@main.command()
@click.argument("a", type=FILE)
@click.argument("b", type=FILE)
@click.option("--game", required=True, help="texas-holdem, blackjack or european-roulette.")
@click.option("--rounds", type=click.IntRange(2, MAX_ROUNDS), default=1000, show_default=True)
@click.option("--seed", type=int, default=1, show_default=True, help="Fixes the cards of every round.")
@click.option("--buy-in", type=amount, metavar="CHIPS", help="The stack that each round starts with.")
@click.option("--head-to-head", is_flag=True, help="Seat the two against each other, and play each deal both ways.")
@click.option("--plot", type=click.Path(dir_okay=False, path_type=Path), help="Draw the running difference here.")
@json_option
def compare(a: Path, b: Path, plot: Path | None, as_json: bool, **options: Any) -> None:
    """Plays A and B on the same rounds at a practice house, and says which is better."""
    match = comparing.Match(**options)
    draw = printing.plotter(plot) if plot else None
    log.addFilter(Once())
    with printing.progress(match.rounds_played) as advance:
        comparison = match.play(a, b, run, advance)
    if as_json:
        click.echo(to_json(comparison.to_json()))
    else:
        printing.comparison(comparison)
    if draw:
        draw(comparison)


@main.command()
@filter_options
@click.option("--by", type=click.Choice(["game", "agent", "table", "hour", "day"]), default="game", show_default=True)
@json_option
def report(as_json: bool, **filters: str | None) -> None:
    """Prints the books."""
    sums = run(lambda sidecar: sidecar.report(filters))
    if as_json:
        click.echo(to_json(sums))
    else:
        printing.report(sums, str(filters["by"]))
