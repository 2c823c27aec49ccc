"""``compare`` and ``rank`` as functions."""

import contextlib
import itertools
import math
import os
import secrets
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from .._agent import MAX_NAME
from .._errors import SidecarError, log
from .._transport import Address
from . import games
from .again import PATIENCE, open_arena, play_again
from .plan import Entrant, Options, RunError
from .results import Comparison, Ranking
from .running import Run
from .saving import saved_seed, saving
from .scores import Scores

MAX_ENTRANTS = 1000
MAX_RIVALS = 32
"""Entrants in a round robin."""

_File = str | os.PathLike[str]


def compare(a: _File, b: _File, game: str, **options: Any) -> Comparison:
    """Plays two strategy files on the same deals. The options are the command's, with ``executor``, ``url``, ``token``.

    Ctrl-C gives the result so far. Raises :class:`RunError`, :class:`SidecarError`, or ValueError for a bad option.
    """
    paths = Path(a), Path(b)
    names = [path.stem[:MAX_NAME] for path in paths]
    if names[0] == names[1]:
        names = [f"{names[0][:60]} ({key})" for key in "ab"]
    scores, run = _play(list(map(Entrant, names, paths)), Options(game=game, **options), keeps_answers=True)
    url = Address(scores.options.url, scores.options.token).url
    return Comparison(scores, run.stopped_by, run.stop_reason, _keep_largest(scores), url)


def rank(
    files: _File | Sequence[_File], game: str, settings: Mapping[str, Iterable[object]] | None = None, **options: Any
) -> Ranking:
    """Plays each file with each combination of ``settings``, all on the same deals. Otherwise as :func:`compare`."""
    paths = [Path(files)] if isinstance(files, str | os.PathLike) else [Path(file) for file in files]
    values = {name: list(each) for name, each in (settings or {}).items()}
    checked = Options(game=game, **options)
    count, most = (
        len(paths) * math.prod(map(len, values.values())),
        MAX_RIVALS if checked.head_to_head else MAX_ENTRANTS,
    )
    if not 2 <= count <= most:
        raise ValueError(f"rank needs 2 to {most:,} entrants, from its files and --set, and has {count:,}.")
    stems = [path.stem for path in paths]
    entrants = [
        Entrant(path.stem if stems.count(path.stem) == 1 else str(path), path, dict(zip(values, chosen, strict=True)))
        for path in paths
        for chosen in itertools.product(*values.values())
    ]
    scores, run = _play(entrants, checked, keeps_answers=False)
    return Ranking(scores, run.stopped_by, run.stop_reason)


def _play(entrants: Sequence[Entrant], options: Options, keeps_answers: bool) -> tuple[Scores, Run]:
    if missing := [entrant.path for entrant in entrants if not entrant.path.is_file()]:
        raise RunError(f"There is no file {missing[0]}.")
    if options.seed is None:
        earlier = saved_seed(options.out) if options.out else None
        options = replace(options, seed=secrets.randbelow(10**12) if earlier is None else earlier)
    options = _with_facts(options)
    scores = Scores([replace(entrant, path=entrant.path.absolute()) for entrant in entrants], options)
    with saving(options.out, scores) if options.out else contextlib.nullcontext() as saved:
        run = Run(scores, saved, keeps_answers)
        run.play()
    if scores.rounds < 2:
        why = repr(run.stop_reason)[1:-1] if run.stop_reason else "it was interrupted"  # it may quote a provider
        raise RunError(f"The run stopped before all had played two rounds, so there is no result ({why}).")
    return scores, run


def _with_facts(options: Options) -> Options:
    # The arena is asked first, since its refusals say best what is wrong with the sidecar or the game.
    _check_table(replace(options, head_to_head=False))
    facts = games.ask(options.game, Address(options.url, options.token), PATIENCE)
    if facts is None:
        raise RunError(f"The practice house lacks {options.game}. Give it the sidecar's A2G_PRACTICE_GAMES.")
    if options.head_to_head and not facts.allows_head_to_head:
        raise RunError(f"--head-to-head needs a game in which two can play each other, and {options.game} is not one.")
    return replace(options, facts=facts)


def _check_table(options: Options) -> None:
    """So that a wrong game or sidecar is named once, before any file is loaded."""
    try:
        with open_arena(options, deals=1) as arena:
            arena.open_raw()
    except SidecarError as error:
        if error.code != "NOT_FOUND":
            raise
        raise RunError(
            f"compare and rank play only at a practice house, and the sidecar at {Address(options.url, None).url} is "
            "not signed in to one. Start a sidecar with no A2G_SERVER_URL, and point A2G_SIDECAR_URL at it."
        ) from None


def _keep_largest(scores: Scores) -> dict[int, list[str]]:
    """Plays the deals that differed most again, for the sidecar to keep. Gives each seat's round id."""
    kept = {}
    try:
        for number, answers in scores.largest().items():
            ids: list[str] = []
            for lineup in scores.lineups:
                names = [scores.of[entrant].entrant.name for entrant in lineup]
                items = play_again(scores.options, number, answers[len(ids) : len(ids) + len(lineup)], keep=names)
                ids += [item["roundId"] for item in items if "net" in item]
            if len(ids) == len(scores.seats):
                kept[number] = ids
    except SidecarError as error:
        log.warning("The rounds that differed most could not be kept: %s", error)
    return kept
