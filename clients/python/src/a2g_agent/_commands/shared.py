"""What the commands share: options, the connection to the sidecar, and the log's filter."""

import asyncio
import contextlib
import logging
import sys
from collections.abc import Callable, Coroutine
from decimal import Decimal, InvalidOperation
from pathlib import Path
from typing import Any, TypeVar

import click

from .._counters import process_run
from .._errors import SidecarError
from .._llm import figures
from .._sidecar import Sidecar
from .._strategy import LoadError, Strategy, load

_PATIENCE = 5.0
MAX_ROUNDS = 1_000_000

_T = TypeVar("_T")
FILE = click.Path(exists=True, dir_okay=False, path_type=Path)
json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON and nothing else.")


def amount(text: str) -> Decimal:
    try:
        if (number := Decimal(text)) > 0:
            return number
    except InvalidOperation:
        pass
    raise ValueError("must be a number above 0")


def filter_options(command: Callable[..., None]) -> Callable[..., None]:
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


def load_strategy(file: Path) -> Strategy:
    try:
        return load(file)
    except LoadError as error:
        raise click.ClickException(str(error)) from None


def model_outcome() -> dict[str, Any]:
    """What a language model used in this process, and why the strategy stopped, where there is either."""
    outcome = {"usage": figures.usage(process_run.counters), "stopReason": process_run.stop_reason}
    return {name: value for name, value in outcome.items() if value}


def connect() -> Sidecar:
    try:
        return Sidecar(patience=_PATIENCE)
    except ValueError as error:
        raise click.ClickException(str(error)) from None


def run(work: Callable[[Sidecar], Coroutine[Any, Any, _T]]) -> _T:
    """What strategies print goes to standard error, so that standard output is the command's alone."""

    async def connected() -> _T:
        async with connect() as sidecar:
            return await work(sidecar)

    try:
        with contextlib.redirect_stdout(sys.stderr):
            return asyncio.run(connected())
    except SidecarError as error:
        raise click.ClickException(str(error)) from None


class Once(logging.Filter):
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
