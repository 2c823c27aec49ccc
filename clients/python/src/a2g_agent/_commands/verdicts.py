"""The results of ``compare`` and ``rank``, in words and tables."""

from collections.abc import Mapping, Sequence
from typing import Any

import click

from .._verdicts.estimates import FEW_ROUNDS
from .._verdicts.games import group_order
from .printing import per_round, signed, table, text

_Json = Mapping[str, Any]

_FAULTS = ("errors", "refusals", "timeouts")
_USAGE = {
    "tokens": ("tokens", ","),
    "unreportedTokens": ("unreported", ","),
    "cost": ("cost", ".4f"),
    "secondsPerDecision": ("s a decision", ".2f"),
    "netPerRoundAfterCost": ("net after cost", "+.3f"),
}
_STOPS = {
    "decided": "It stopped at the verdict.",
    "tolerance": "It stopped since the difference is within the tolerance.",
    "interrupt": "It was interrupted.",
}


def comparison(result: _Json) -> None:
    difference, differed = result["difference"], result["roundsThatDiffered"]
    sides = {f"{key}: {result[key]['name']}": result[key] for key in "ab"}
    headers, rows = _scores(sides)
    margin = f"+/- {(difference['high'] - difference['low']) / 2:.3f}"
    table(headers, [*rows, ["b - a", signed(difference["netPerRound"], 3), margin, *_big_blinds(difference)]])
    click.echo(f"\n{_verdict(result)} The 95% interval of b - a is {_interval(difference)} chips a round.")
    click.echo(f"They differed in {differed:,} of {result['rounds']:,} rounds. {_ending(result)}")
    if result["roundsNeeded"]:
        click.echo(f"If the difference is as large as it seems, about {result['roundsNeeded']:,} rounds would decide.")
    _warn({key: result[key] for key in "ab"})
    _groups({key: result[key] for key in "ab"})
    if largest := result["largestDifferences"]:
        click.echo()
        rows = [[r["round"], signed(r["difference"]), *(" ".join(r["roundIds"][k]) for k in "ab")] for r in largest]
        table(["round", "b - a", "a's roundId", "b's roundId"], rows)
        click.echo(f"\nSee the first side by side: {text(result['consoleUrl'])}")


def ranking(result: _Json) -> None:
    entrants = {f"{place}: {_label(each)}": each for place, each in enumerate(result["entrants"], 1)}
    headers, rows = _scores(entrants)
    behind = [_interval(each["behind"]) if each["behind"] else "" for each in entrants.values()]
    table([*headers, "against the first"], [[*row, gap] for row, gap in zip(rows, behind, strict=True)])
    best = f"{text(_label(result['best']))} is best" if result["best"] else "No entrant is shown to be best"
    click.echo(f"\n{best}, allowing for {len(entrants)} entrants.")
    click.echo(f"Each played {result['rounds']:,} rounds. {_ending(result)}")
    _warn(entrants)
    _groups({str(place): each for place, each in enumerate(result["entrants"], 1)})


def _scores(sides: Mapping[str, _Json]) -> tuple[list[str], list[list[object]]]:
    counters = sorted({name for side in sides.values() for name in side["counters"]})
    used = {key: column for key, column in _USAGE.items() if any(key in s.get("usage", ()) for s in sides.values())}
    blinds = ["bb/100"] if _big_blinds(next(iter(sides.values()))) else []
    rows: list[list[object]] = [
        [
            label,
            *per_round(side),
            *_big_blinds(side),
            signed(side["raw"]["netPerRound"], 3),
            *(side[fault] for fault in _FAULTS),
            *(format(side["usage"][k], form) if k in side.get("usage", ()) else "-" for k, (_, form) in used.items()),
            *(f"{side['counters'].get(name, 0):,}" for name in counters),
        ]
        for label, side in sides.items()
    ]
    return [
        "",
        "net a round",
        "95%",
        *blinds,
        "with luck",
        *_FAULTS,
        *(name for name, _ in used.values()),
        *counters,
    ], rows


def _groups(sides: Mapping[str, _Json]) -> None:
    for grouping in next(iter(sides.values())).get("by", ()):
        found = [{group["key"]: group for group in side["by"][grouping]} for side in sides.values()]
        keys = sorted({key for groups in found for key in groups}, key=group_order)
        headers = [header for label in sides for header in (f"{label}: rounds", "net", "a round", "95%")]
        click.echo()
        table([grouping, *headers], [[key, *(c for groups in found for c in _cells(groups.get(key)))] for key in keys])


def _cells(group: _Json | None) -> Sequence[object]:
    return [group["rounds"], signed(group["net"], 2), *per_round(group)] if group else [0, "-", "-", "-"]


def _warn(sides: Mapping[str, _Json]) -> None:
    for label, side in sides.items():
        if any(side[fault] for fault in _FAULTS):
            click.echo(
                f"Warning: {text(label)} had errors, refusals or timeouts. Its net counts the defaults played for it."
            )


def _verdict(result: _Json) -> str:
    if result["verdict"] != "undecided":
        return f"{text(result[result['verdict']]['name'])} is better."
    if not result["roundsThatDiffered"]:
        return "Undecided: every net was the same."
    difference = result["difference"]
    if result["roundsThatDiffered"] < FEW_ROUNDS or not difference["low"] <= 0 <= difference["high"]:
        return "Undecided: too few rounds differed to trust the interval."
    return "Undecided: luck can explain this."


def _ending(result: _Json) -> str:
    reason = f"It was stopped by {text(result['stopReason'])}" if result["stopReason"] else ""
    return f"The seed was {result['seed']}. {_STOPS.get(result['stoppedBy'], reason)}".rstrip()


def _label(entrant: _Json) -> str:
    return " ".join([entrant["name"], *(f"{name}={_plain(value)}" for name, value in entrant["settings"].items())])


def _plain(value: object) -> str:
    return f"[{','.join(map(_plain, value))}]" if isinstance(value, list) else str(value)


def _interval(gap: _Json) -> str:
    return f"{signed(gap['low'], 3)} to {signed(gap['high'], 3)}"


def _big_blinds(figures: _Json) -> list[str]:
    return [signed(figures["bigBlindsPer100"], 1)] if "bigBlindsPer100" in figures else []
