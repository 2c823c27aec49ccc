"""The ``rehearse`` command."""

import asyncio
import math
import os
import sys
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, NoReturn

import click

from .._errors import SidecarError
from .._json import to_json
from .._rehearsal.calling import Decider
from .._rehearsal.run import NoStateError, Rehearsal
from .._sidecar import posted_specs
from .._strategy import divert_output
from .._user_thread import closing_loop
from .printing import model_lines, text
from .shared import FILE, connect, json_option, load_strategy, model_outcome

MAX_COUNT = 10_000
MAX_SPEC_BYTES = 1 << 20

_MAX_LINE = 2000


@click.command()
@click.argument("file", type=FILE)
@click.option("--spec", type=FILE, help="A game's spec, in Markdown.")
@click.option("--game", help="A game at the sidecar's server, in place of --spec.")
@click.option("--count", type=click.IntRange(0, MAX_COUNT), default=100, show_default=True, help="Made-up requests.")
@click.option("--seed", type=int, default=1, show_default=True, help="Fixes the made-up requests.")
@click.option(
    "--timeout",
    type=click.FloatRange(0, 3600, min_open=True),
    default=20,
    show_default=True,
    help="Seconds for one decision.",
)
@json_option
def rehearse(
    file: Path, spec: Path | None, game: str | None, count: int, seed: int, timeout: float, as_json: bool
) -> None:
    """Tries FILE on requests made from a game's spec, and lists how it fails. It joins no table and sends nothing."""
    if (spec is None) == (game is None):
        raise click.UsageError("Give either --spec GAME.md or --game GAME_TYPE.")
    if math.isnan(timeout):  # it passes any range
        raise click.UsageError("--timeout must be a number of seconds, such as 20.")
    source = {"spec": _read(spec)} if spec else {"gameType": str(game)}
    with divert_output() as output, closing_loop(asyncio.new_event_loop()) as loop:
        sidecar = connect()

        def show() -> None:
            outcome = rehearsal.outcome() | model_outcome()
            click.echo(to_json(outcome) if as_json else "\n".join(map(_shown, _report(outcome))), output)

        def show_and_end() -> NoReturn:
            """A call that timed out may hold a thread, which an ordinary exit would wait for."""
            try:
                show()
                sys.stdout.flush()
            finally:
                os._exit(1)

        try:
            material = loop.run_until_complete(sidecar.rehearsal(source))
            if spec:
                posted_specs[material["game"]["gameType"]] = source["spec"]
            decider = Decider(load_strategy(file), loop, timeout)
            rehearsal = Rehearsal(
                material, lambda cases: loop.run_until_complete(sidecar.check_cases(source, cases)), decider, seed
            )
            rehearsal.on_hang = show_and_end
            rehearsal.run(count)
        except (SidecarError, NoStateError) as error:
            raise click.ClickException("\n".join(map(text, str(error).splitlines()))) from None
        finally:
            loop.run_until_complete(sidecar.__aexit__())
        if rehearsal.timeouts:
            show_and_end()
        show()
    sys.exit(0 if rehearsal.outcome()["ok"] else 1)


def _read(spec: Path) -> str:
    with spec.open("rb") as source:
        content = source.read(MAX_SPEC_BYTES + 1)
    if len(content) > MAX_SPEC_BYTES:
        raise click.ClickException(f"{spec} is larger than {MAX_SPEC_BYTES} bytes. Shorten it.")
    try:
        return content.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        raise click.ClickException(f"{spec} is not UTF-8 at byte {error.start}. Save it as UTF-8.") from None


def _shown(line: str) -> str:
    return text(line if len(line) <= _MAX_LINE else f"{line[:_MAX_LINE]}... (--json has all of it)")


def _report(outcome: Mapping[str, Any]) -> Iterator[str]:
    calls, failures = outcome["calls"], outcome["failures"]
    yield (
        f"{outcome['gameType']}: {_some(calls['examples'], 'request')} from the spec's examples, "
        f"and {calls['variations']} made up with seed {outcome['seed']}."
    )
    if not calls["examples"]:
        usable = "usable " * bool(outcome["skippedExamples"])
        yield f"The spec has no {usable}example of a request, so every state and offer comes from its schemas."
    for skipped in outcome["skippedExamples"]:
        yield f"The example at line {skipped['line']} was left out: {skipped['message']}"
    if outcome["specWarnings"]:
        yield f"The spec has {_some(len(outcome['specWarnings']), 'warning')}, which check-spec and --json list."
    yield from _failures(failures)
    yield from _summary(outcome)


def _failures(failures: Sequence[Mapping[str, Any]]) -> Iterator[str]:
    for number, failure in enumerate(failures, 1):
        place = failure["place"] and f" {'for' if failure['type'] == 'refusal' else 'at'} {failure['place']}"
        yield ""
        yield f"{number}. {failure['code']}{place}, {_some(failure['count'], 'time')}: {failure['message']}"
        yield f"   Seen in {_origin(failure)}."
        for label, key in (("state", "gameState"), ("offers", "availableActions"), ("answer", "answer")):
            if key in failure:
                yield f"   {label + ':':7} {to_json(failure[key])}"


def _summary(outcome: Mapping[str, Any]) -> Iterator[str]:
    failures = outcome["failures"]
    yield ""
    chosen = [f"{name} {times}" for name, times in outcome["chosen"].items()]
    chosen += [f"(pass) {outcome['passes']}"] * bool(outcome["passes"])
    yield f"Chosen: {', '.join(chosen) or 'nothing'}."
    for label, key in (("Never chosen", "neverChosen"), ("Never offered", "neverOffered")):
        if outcome[key]:
            yield f"{label}: {', '.join(outcome[key])}."
    if slowest := outcome["slowest"]:
        yield f"The slowest decision took {slowest['seconds']:.3f} s."
    if outcome["wholeSeat"]:
        yield ""
        yield f"The limits count the whole seat as the price of: {', '.join(outcome['wholeSeat'])}."
        yield "To declare these prices, check the lines below and add them to the control file:"
        yield from outcome["priceLines"].splitlines()
    yield ""
    yield from model_lines(outcome)
    if not (outcome["complete"] or "stopReason" in outcome):
        yield "The rehearsal stopped early, since decide() did not answer in time."
    verdict = f"{_some(len(failures), 'kind')} of failure." if failures else "Nothing failed."
    yield f"{verdict} A rehearsal says nothing of winning."


def _origin(failure: Mapping[str, Any]) -> str:
    if failure["origin"] == "example":
        return f"the spec's own example, at line {failure['exampleLine']}"
    if failure["exampleLine"] is None:
        return "a state made up from the State Schema"
    return f"a state made up from the example at line {failure['exampleLine']}, where {'; '.join(failure['changes'])}"


def _some(count: int, noun: str) -> str:
    return f"{count} {noun}{'s' * (count != 1)}"
