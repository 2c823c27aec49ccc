"""What the commands show to a person."""

import contextlib
import functools
import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from decimal import Decimal
from typing import Any

import click

from .._json import to_json
from .._verdicts.estimates import Z_95

_WIDE = 1000


def text(value: object) -> str:
    """Someone else's text, with nothing in it that a terminal would obey."""
    return "".join(each if each.isprintable() else ascii(each)[1:-1] for each in str(value))


def signed(amount: Decimal | None, places: int | None = None) -> str:
    return "-" if amount is None else format(amount, "+f" if places is None else f"+.{places}f")


@contextlib.contextmanager
def progress() -> Iterator[Callable[[int, int, int], None]]:
    """Shows the seed at once, so that a run which fails can be repeated, and a bar if someone is watching."""
    show_seed = functools.cache(lambda seed: print(f"Seed {seed}", file=sys.stderr, flush=True))
    if not sys.stderr.isatty():
        yield lambda seed, *_: show_seed(seed)
        return
    from rich.console import Console
    from rich.progress import MofNCompleteColumn, Progress

    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    with Progress(*columns, console=Console(stderr=True), refresh_per_second=4, transient=True) as bar:
        task = bar.add_task("Rounds", total=None)

        def show(seed: int, done: int, most: int) -> None:
            show_seed(seed)
            bar.update(task, completed=done, total=most)

        yield show


def replay(outcome: Mapping[str, Any]) -> None:
    if differences := outcome["differences"]:
        rows = [
            [
                each["roundId"],
                signed(each["net"]),
                _actions(each["recorded"]),
                each.get("error") or _actions(each["replayed"]),
            ]
            for each in differences
        ]
        table(["roundId", "net", "recorded", "now"], rows)
        click.echo()
    counts = f"{len(differences):,} of {outcome['decisions']:,} decisions differ, in {outcome['rounds']:,} rounds."
    click.echo(counts + (f" decide() failed on {outcome['errors']:,}." if outcome["errors"] else ""))
    if outcome["roundsWithoutSteps"]:
        click.echo(f"The history no longer has the steps of {outcome['roundsWithoutSteps']:,} more rounds.")


def model_lines(outcome: Mapping[str, Any]) -> Iterator[str]:
    if usage := outcome.get("usage"):
        cost = f", at a cost of {usage['cost']:.4f}" if "cost" in usage else ""
        yield f"The model used {usage['tokens']:,} tokens{cost}, and {usage['secondsPerDecision']:.2f} s a decision."
    if reason := outcome.get("stopReason"):
        yield f"The strategy stopped the run: {text(reason)}"


def report(sums: Mapping[str, Any], by: str) -> None:
    rows = [
        [
            each["key"] or "(none)",
            each["rounds"],
            f"{each['staked']:f}",
            f"{each['rake']:f}",
            signed(each["net"]),
            *per_round(each),
            f"{each['maxDrawdown']:f}",
        ]
        for each in (*sums["groups"], {**sums, "key": "all"})
    ]
    table([by, "rounds", "staked", "rake", "net", "net a round", "95%", "drawdown"], rows)
    if sums["estimatedRounds"]:
        click.echo(f"{sums['estimatedRounds']} rounds are estimates, until the server books them.")
    if not sums["complete"]:
        click.echo("The books are still catching up with the history.")


def per_round(sums: Mapping[str, Any]) -> list[str]:
    error = sums["standardError"]
    return [signed(sums["netPerRound"], 3), "-" if error is None else f"+/- {Z_95 * float(error):.3f}"]


def _actions(actions: Sequence[Mapping[str, Any]]) -> str:
    def one(action: Mapping[str, Any]) -> str:
        parameters = (f"{name}={to_json(value)}" for name, value in action.items() if name != "action")
        return " ".join([str(action.get("action")), *parameters])

    return "; ".join(map(one, actions)) or "(pass)"


def table(headers: Sequence[str], rows: Sequence[Sequence[object]]) -> None:
    from rich.console import Console  # it is slow to import, and --json needs none of it
    from rich.table import Column, Table

    columns = [Column(text(header), justify="right" if index else "left") for index, header in enumerate(headers)]
    grid = Table(*columns, box=None, pad_edge=False)
    for row in rows:
        grid.add_row(*map(text, row))
    Console(markup=False, emoji=False, highlight=False, width=_WIDE).print(grid)
