"""The ``replay`` command."""

from pathlib import Path

import click

from .._errors import log
from .._json import to_json
from . import printing, replaying
from .shared import FILE, MAX_ROUNDS, Once, filter_options, json_option, run
from .strategy import Strategy


@click.command()
@click.argument("file", type=FILE)
@filter_options
@click.option("--before", help="The next of an earlier page of /v1/rounds.")
@click.option("--limit", type=click.IntRange(1, MAX_ROUNDS), default=100, show_default=True, help="Latest rounds.")
@json_option
def replay(file: Path, limit: int, as_json: bool, **filters: str | None) -> None:
    """Gives recorded decisions to FILE, and lists where it would have acted otherwise. It sends nothing."""
    log.addFilter(Once())
    strategy = Strategy.load(file)
    outcome = run(lambda sidecar: replaying.replay(sidecar, strategy, limit, filters))
    if as_json:
        click.echo(to_json(outcome))
    else:
        printing.replay(outcome)
