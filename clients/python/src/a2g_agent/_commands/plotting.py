"""The picture of ``compare --plot``."""

import importlib.util
import itertools
import math
from pathlib import Path

import click

from .._verdicts.estimates import Z_95
from .._verdicts.results import Comparison

_FORMATS = (".png", ".svg", ".pdf", ".jpg")


def check(path: Path) -> None:
    """Fails now, and not after the run, if the plot could not be drawn."""
    if importlib.util.find_spec("matplotlib") is None:
        raise click.ClickException("--plot needs matplotlib: install this client with its extra, a2g-agent[plot].")
    if path.suffix.lower() not in _FORMATS or not path.parent.is_dir():
        raise click.UsageError(f"--plot needs a file in an existing folder, ending in {', '.join(_FORMATS)}.")


def plot(result: Comparison, path: Path) -> None:
    from matplotlib.figure import Figure

    values, figures = result.differences, result.to_json()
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
    axes.set(xlabel="round", ylabel="b - a, in chips, adjusted for luck")
    axes.set_title(f"{figures['b']['name']} against {figures['a']['name']}, at {figures['game']}", parse_math=False)
    axes.legend()
    try:
        figure.savefig(path)
    except OSError as error:
        raise click.ClickException(f"The plot could not be saved: {error}") from None
