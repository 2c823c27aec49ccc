"""What a run is asked to do, and what its parts tell each other."""

import os
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import Executor
from dataclasses import dataclass, field
from decimal import Decimal
from pathlib import Path
from typing import Any, NamedTuple

from .._llm.player import MAX_LANES
from . import games

MAX_ROUNDS = 1_000_000
MAX_JOBS = 256


class RunError(Exception):
    """A comparison or a ranking could not be played. The message is for the user."""


@dataclass(frozen=True, kw_only=True)
class Options:
    """Those of the commands, under the same names."""

    game: str
    rounds: int | None = None
    seed: int | None = None
    buy_in: Decimal | int | None = None
    bots: int | Sequence[str] | None = None
    head_to_head: bool = False
    until_decided: bool = False
    tolerance: float | None = None
    lanes: int | None = None
    """By default 1, or what a language model asks for."""
    jobs: int = 1
    timeout: float = 30
    by: str | None = None
    out: str | os.PathLike[str] | None = None
    executor: Executor | None = None
    """Where the jobs run. Each starts its files in fresh processes there."""
    url: str | None = None
    """By default, each job uses the A2G_SIDECAR_URL of the machine that it runs on."""
    token: str | None = field(default=None, repr=False)
    on_progress: Callable[[int, int, int], object] | None = None
    """Is given the seed, the rounds played and the most to play."""
    facts: games.Facts = field(default_factory=games.Facts)
    """The run asks the sidecar for these."""

    def __post_init__(self) -> None:
        for name, least, most in (("rounds", 2, MAX_ROUNDS), ("lanes", 1, MAX_LANES), ("jobs", 1, MAX_JOBS)):
            value = getattr(self, name)
            if not ((isinstance(value, int) and least <= value <= most) or (value is None and name != "jobs")):
                raise ValueError(f"--{name} must be a whole number from {least} to {most:,}.")
        if self.head_to_head and self.bots:
            raise ValueError("--head-to-head seats no bots. Leave out --bots.")
        if self.tolerance is not None and not (self.until_decided and self.tolerance > 0):
            raise ValueError("--tolerance must be above 0, and needs --until-decided.")
        if not self.timeout > 0:
            raise ValueError("--timeout must be a number of seconds above 0.")
        if self.by and not (games.groupings(self.game) and self.by in ("all", *games.groupings(self.game))):
            raise ValueError(f"--by takes {games.GROUPINGS_IN_WORDS}.")

    @property
    def most_rounds(self) -> int:
        return self.rounds or (100_000 if self.until_decided else 1000)

    @property
    def stack(self) -> Decimal | int:
        return self.buy_in or self.facts.usual_buy_in

    def table(self) -> dict[str, Any]:
        """The arena's options."""
        rivals = {"seats": 2, "bots": 0, "rake": False} if self.head_to_head else {"bots": self.bots}
        given = {"seed": self.seed, "buyIn": self.stack or None, "luck": True, **rivals}
        return {name: value for name, value in given.items() if value is not None}


@dataclass(frozen=True)
class Entrant:
    name: str
    path: Path
    settings: Mapping[str, object] = field(default_factory=dict)

    @property
    def label(self) -> str:
        return " ".join([self.name, *(f"{name}={value}" for name, value in self.settings.items())])


@dataclass(frozen=True)
class Share:
    """The deals that one process for each seat plays, in this order."""

    run_id: str
    number: int
    count: int
    """How many shares there are, which may all want room at one sidecar."""
    entrants: Sequence[Entrant]
    blocks: Sequence[range]
    options: Options
    keeps_answers: bool
    has_groups: bool
    keeps_exchanges: bool
    earlier: Sequence[Mapping[str, float]]
    """Each entrant's counters when the share was made."""
    processes: int
    """How many play for each entrant from then on."""


class Row(NamedTuple):
    """One seat's deal. Its amounts are floats, so that no Decimal context has a say in a sum."""

    net: float
    luck: float
    errors: int
    refusals: int
    timeouts: int
    groups: Sequence[str]
    answers: Sequence[str]
    """The JSON of each action that was sent, from which the deal can be played again."""


@dataclass
class Report:
    """What one seat has done since its last report."""

    rows: dict[int, Row] = field(default_factory=dict)
    complaints: dict[str, str] = field(default_factory=dict)
    """The first fault of each kind, in words."""
    counters: Mapping[str, float] = field(default_factory=dict)
    """Since its process began."""
    stop_reason: str | None = None
    unscored: set[int] = field(default_factory=set)
    """The deals that it had to give up when it stopped. They get no row."""
    helpers: set[str] = field(default_factory=set)
    """The files of the user's own modules that it has imported."""
    exchanges: list[Mapping[str, Any]] = field(default_factory=list)
    """Its prompts to a model, each with the reply."""


@dataclass(frozen=True)
class News:
    """From a share to the run."""

    reports: Sequence[Report]
    next_deal: int
    """The first that it has not begun."""
    arena_id: str = ""
    is_waiting: bool = False
    lanes: int = 1


@dataclass(frozen=True)
class Orders:
    """From the run to a share."""

    horizon: float = float("inf")
    """No later deal may begin yet."""
    elsewhere: Sequence[Mapping[str, float]] = ({}, {})
    is_over: bool = False
