"""The ``replay`` command."""

import asyncio
import contextlib
from pathlib import Path
from typing import TextIO

import click

from .._counters import process_run
from .._errors import SidecarError, log
from .._json import to_json
from .._strategy import divert_output
from .._user_thread import closing_loop
from . import printing
from .recorded import recorded_steps
from .replaying import Replay
from .shared import FILE, MAX_ROUNDS, Once, connect, filter_options, json_option, load_strategy, model_outcome


@click.command()
@click.argument("file", type=FILE)
@filter_options
@click.option("--before", help="The next of an earlier page of /v1/rounds.")
@click.option("--limit", type=click.IntRange(1, MAX_ROUNDS), default=100, show_default=True, help="Latest rounds.")
@json_option
def replay(file: Path, limit: int, as_json: bool, **filters: str | None) -> None:
    """Gives recorded decisions to FILE, and lists where it would have acted otherwise. It sends nothing."""
    log.addFilter(Once())
    with divert_output() as output, closing_loop(asyncio.new_event_loop()) as loop:
        replaying, sidecar = Replay(load_strategy(file), loop), connect()
        try:
            for step in recorded_steps(sidecar, loop, limit, filters, replaying.count_round_without_steps):
                replaying.take(step)
                if replaying.is_over:
                    break
        except SidecarError as error:
            raise click.ClickException(str(error)) from None
        except SystemExit:
            _show(replaying, as_json, output)
            raise
        finally:
            loop.run_until_complete(sidecar.__aexit__())
        _show(replaying, as_json, output)
    if process_run.has_failed:
        raise click.ClickException(f"Stopped: {process_run.stop_reason!r}")


def _show(replaying: Replay, as_json: bool, output: TextIO) -> None:
    outcome = replaying.outcome | model_outcome()
    if as_json:
        click.echo(to_json(outcome), output)
    else:
        with contextlib.redirect_stdout(output):
            printing.replay(outcome)
            for line in printing.model_lines(outcome):
                click.echo(line)
