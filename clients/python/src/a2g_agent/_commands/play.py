"""The ``play`` command."""

from pathlib import Path
from typing import Any

import click

from .._agent import Agent
from .._counters import process_run
from .._errors import SidecarError
from .._llm import transcript
from .._llm.provider import ModelError
from .._model import Result
from . import printing
from .shared import FILE, amount, load_strategy


@click.command()
@click.argument("file", type=FILE)
@click.option("--game", "games", multiple=True, help="Play one table of this game. May be repeated.")
@click.option("--table", "tables", multiple=True, help="Play this table. May be repeated.")
@click.option("--rounds", type=click.IntRange(0), default=0, help="At each table. By default, until stopped.")
@click.option("--buy-in", type=amount, metavar="CHIPS", help="By default, the table's minimum.")
@click.option("--name", help="What the rounds are booked under. By default, the file's name.")
@click.option("--threads", type=click.IntRange(1), help="Run plain functions on up to this many threads a table.")
@click.option(
    "--out", type=click.Path(file_okay=False, path_type=Path), help="Keep a model's prompts and replies here."
)
def play(file: Path, games: tuple[str, ...], name: str | None, out: Path | None, **options: Any) -> None:
    """Plays FILE. Ctrl-C finishes the rounds in play, and leaves."""
    if not games and not options["tables"]:
        raise click.UsageError("Name what to play, with --game or --table.")
    strategy = load_strategy(file)

    def show(result: Result) -> object:
        print(printing.text(result.table_id), printing.signed(result.net), sep=": ", flush=True)
        return strategy.on_result and strategy.on_result(result)

    agent = Agent(
        strategy.decide, games, name=name or strategy.name, on_result=show, on_event=strategy.on_event, **options
    )
    try:
        if out:
            transcript.append(out, [])  # a folder that cannot be written should cost no buy-in
            process_run.keep_exchange = lambda decision, exchange: transcript.append(
                out, [{"roundId": decision.round["roundId"], "decisionId": decision.id, **exchange}]
            )
        click.echo(agent.run())
    except SystemExit:
        click.echo(agent.summary)
        raise
    except (SidecarError, ModelError, ValueError, OSError) as error:
        raise click.ClickException(str(error)) from None
    if agent.summary.failed:
        raise click.ClickException(f"Stopped: {agent.summary.stop_reason!r}")
