"""The ``a2g-agent`` command: its arguments, and how it fails."""

import click

from .._json import to_json
from . import printing
from .comparing import compare, rank
from .play import play
from .rehearse import rehearse
from .replay import replay
from .shared import filter_options, json_option, run


@click.group()
def main() -> None:
    """Plays, compares, ranks and replays Python files with a decide(), through the sidecar at A2G_SIDECAR_URL."""


main.add_command(play)
main.add_command(compare)
main.add_command(rank)
main.add_command(rehearse)
main.add_command(replay)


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
