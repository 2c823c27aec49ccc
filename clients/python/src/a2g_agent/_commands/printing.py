"""What the commands show to a person."""

import contextlib
import importlib.util
import itertools
import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from decimal import Decimal
from pathlib import Path
from typing import Any

import click
from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress
from rich.table import Column, Table

from .._json import to_json
from .comparison import FEW_ROUNDS, Z_95, Comparison

_PLOT_FORMATS = (".png", ".svg", ".pdf", ".jpg")
_WIDE = 1000


def text(value: object) -> str:
    """Someone else's text, with nothing in it that a terminal would obey."""
    return "".join(each if each.isprintable() else ascii(each)[1:-1] for each in str(value))


def signed(amount: Decimal | None, places: int | None = None) -> str:
    return "-" if amount is None else format(amount, "+f" if places is None else f"+.{places}f")


@contextlib.contextmanager
def progress(total: int) -> Iterator[Callable[[], None]]:
    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    with Progress(*columns, console=Console(stderr=True), redirect_stdout=False, refresh_per_second=4) as bar:
        task = bar.add_task("Rounds", total=total)
        yield lambda: bar.advance(task)


def comparison(result: Comparison) -> None:
    figures = result.to_json()
    difference, differed = figures["difference"], figures["roundsThatDiffered"]
    sides = [(key, figures[key]) for key in "ab"]
    rows = [
        [f"{key}: {side['name']}", *_per_round(side), side["errors"], side["refusals"], side["timeouts"]]
        for key, side in sides
    ]
    _table(["", "net a round", "95%", "errors", "refusals", "timeouts"], [*rows, ["b - a", *_per_round(difference)]])
    interval = f"{signed(difference['low'], 3)} to {signed(difference['high'], 3)}"
    click.echo(f"\n{_verdict(figures)} The 95% interval of b - a is {interval} chips a round.")
    click.echo(f"They differed in {differed:,} of {figures['rounds']:,} rounds.")
    if figures["roundsNeeded"]:
        click.echo(f"If the difference is as large as it seems, about {figures['roundsNeeded']:,} rounds would decide.")
    if 0 < differed < FEW_ROUNDS:
        click.echo("That is too few to trust the interval. Play more rounds.")
    for key, side in sides:
        if side["errors"] or side["refusals"] or side["timeouts"]:
            click.echo(f"Warning: {key} had errors, refusals or timeouts. Its net counts the defaults played for it.")
    if largest := figures["largestDifferences"]:
        click.echo()
        rows = [[r["round"], signed(r["difference"]), *(" ".join(r["roundIds"][k]) for k in "ab")] for r in largest]
        _table(["round", "b - a", "a's roundId", "b's roundId"], rows)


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
        _table(["roundId", "net", "recorded", "now"], rows)
        click.echo()
    counts = f"{len(differences):,} of {outcome['decisions']:,} decisions differ, in {outcome['rounds']:,} rounds."
    click.echo(counts + (f" decide() failed on {outcome['errors']:,}." if outcome["errors"] else ""))
    if outcome["roundsWithoutSteps"]:
        click.echo(f"The history no longer has the steps of {outcome['roundsWithoutSteps']:,} more rounds.")


def report(sums: Mapping[str, Any], by: str) -> None:
    rows = [
        [
            each["key"] or "(none)",
            each["rounds"],
            f"{each['staked']:f}",
            f"{each['rake']:f}",
            signed(each["net"]),
            *_per_round(each),
            f"{each['maxDrawdown']:f}",
        ]
        for each in (*sums["groups"], {**sums, "key": "all"})
    ]
    _table([by, "rounds", "staked", "rake", "net", "net a round", "95%", "drawdown"], rows)
    if sums["estimatedRounds"]:
        click.echo(f"{sums['estimatedRounds']} rounds are estimates, until the server books them.")
    if not sums["complete"]:
        click.echo("The books are still catching up with the history.")


def plotter(path: Path) -> Callable[[Comparison], None]:
    """Fails now, and not after the run, if the plot could not be drawn."""
    if importlib.util.find_spec("matplotlib") is None:
        raise click.ClickException("--plot needs matplotlib: install this client with its extra, a2g-agent[plot].")
    if path.suffix.lower() not in _PLOT_FORMATS or not path.parent.is_dir():
        raise click.UsageError(f"--plot needs a file in an existing folder, ending in {', '.join(_PLOT_FORMATS)}.")
    return lambda result: _plot(result, path)


def _plot(result: Comparison, path: Path) -> None:
    from matplotlib.figure import Figure

    values = [float(value) for value in result.differences]
    counts, totals = range(1, len(values) + 1), list(itertools.accumulate(values))
    squares = itertools.accumulate(value * value for value in values)
    bands = [
        Z_95 * math.sqrt(max(0.0, count * square - total * total) / max(1, count - 1))
        for count, total, square in zip(counts, totals, squares, strict=True)
    ]
    figure = Figure(figsize=(8, 4.5), layout="constrained")
    axes = figure.subplots()
    low, high = ([total + sign * band for total, band in zip(totals, bands, strict=True)] for sign in (-1, 1))
    axes.fill_between(counts, low, high, alpha=0.2, label="95% interval")
    axes.plot(counts, totals, label="running difference")
    axes.axhline(0, color="grey", linewidth=0.8)
    axes.set(xlabel="round", ylabel="b - a, in chips")
    axes.set_title(f"{result.b.name} against {result.a.name}, at {result.game}", parse_math=False)
    axes.legend()
    try:
        figure.savefig(path)
    except OSError as error:
        raise click.ClickException(f"The plot could not be saved: {error}") from None


def _verdict(figures: Mapping[str, Any]) -> str:
    if figures["verdict"] != "undecided":
        return f"{text(figures[figures['verdict']]['name'])} is better."
    return (
        "Undecided: luck can explain this." if figures["roundsThatDiffered"] else "Undecided: every net was the same."
    )


def _per_round(sums: Mapping[str, Any]) -> list[str]:
    error = sums["standardError"]
    return [signed(sums["netPerRound"], 3), "-" if error is None else f"+/- {Z_95 * float(error):.3f}"]


def _actions(actions: Sequence[Mapping[str, Any]]) -> str:
    def one(action: Mapping[str, Any]) -> str:
        parameters = (f"{name}={to_json(value)}" for name, value in action.items() if name != "action")
        return " ".join([str(action.get("action")), *parameters])

    return "; ".join(map(one, actions)) or "(pass)"


def _table(headers: Sequence[str], rows: Sequence[Sequence[object]]) -> None:
    columns = [Column(header, justify="right" if index else "left") for index, header in enumerate(headers)]
    table = Table(*columns, box=None, pad_edge=False)
    for row in rows:
        table.add_row(*map(text, row))
    Console(markup=False, emoji=False, highlight=False, width=_WIDE).print(table)
