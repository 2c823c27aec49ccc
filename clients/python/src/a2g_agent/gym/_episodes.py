"""What one environment and a vector of them share: their settings, arenas, rewards and observations."""

import os
from collections.abc import Callable, Sequence
from typing import Any

from gymnasium import Space

from .._arena import Arena
from .._model import Answer, Decision
from ._blackjack import BLACKJACK
from ._encoding import Action, Encoding
from ._holdem import HOLDEM
from ._opponents import Opponent
from ._run import Run
from ._tables import FullTables, QuickTables

_BUILT_IN = {encoding.game_type: encoding for encoding in (BLACKJACK, HOLDEM)}
_WORTH_TWO_ARENAS = 64
_DEALS_AN_ARENA = 10**12
_NOT_FOR_USERS = frozenset({"seed", "lanes", "seats", "deals", "firstDeal"})


class Episodes:
    """The episodes of ``count`` environments. Nothing is sent before ``restart``."""

    def __init__(
        self,
        count: int,
        /,
        *,
        game_type: str = "",
        observe: Callable[[Decision], Any] | None = None,
        observation_space: Space[Any] | None = None,
        actions: Sequence[str | Action] | None = None,
        stake: Callable[[Decision], Answer] | None = None,
        unit: float | None = None,
        opponents: Sequence[Opponent] = (),
        luck: bool = False,
        subtract_luck: bool = False,
        render_mode: str | None = None,  # trainers pass it, and there is nothing to draw
        **options: Any,
    ) -> None:
        if taken := _NOT_FOR_USERS & options.keys():
            raise TypeError(f"The environment sets {min(taken)} itself. Use reset(seed=...), num_envs or opponents.")
        if isinstance(opponents, str | os.PathLike) or callable(opponents):
            raise TypeError("opponents must be a list, of strategy files or decide functions")
        parts = {
            "observe": observe,
            "observation_space": observation_space,
            "actions": actions,
            "stake": stake,
            "unit": unit,
        }
        self.encoding = _encoding(game_type, {name: part for name, part in parts.items() if part is not None})
        self.has_luck = luck or subtract_luck
        self._subtracts_luck = subtract_luck
        if opponents:
            options = {"bots": 0, **options, "include": ["round", "events"]}
        else:
            options = {"payloads": False, "opening": None if stake else self.encoding.opening, **options}
        quick = None if opponents else self.encoding.quick_state
        # The sidecar plays each arena on one thread, so two of them use two cores.
        sizes = [count - count // 2, count // 2] if quick and count >= _WORTH_TWO_ARENAS else [count]
        self._runs: list[Run] = []
        self._arenas: list[Arena] = []
        for number, size in enumerate(sizes):
            first = 1 + number * _DEALS_AN_ARENA
            arena = Arena(
                game_type, firstDeal=first, lanes=size, seats=1 + len(opponents), luck=self.has_luck, **options
            )
            tables = QuickTables(arena, quick) if quick else FullTables(arena, opponents)
            self._runs.append(Run(tables, self.encoding, range(number * sizes[0], number * sizes[0] + size), first))
            self._arenas.append(arena)
        self.is_open = False

    def restart(self, seed: int) -> None:
        try:
            for run in self._runs:
                run.restart(seed)
        except BaseException:
            self.close()
            raise
        self.is_open = True

    def close(self) -> None:
        self.is_open = False
        for arena in self._arenas:
            arena.close()

    def advance(self, actions: Sequence[int | None]) -> list[tuple[int, float, float]]:
        """Takes an action for each environment, or FRESH to begin an episode, or None to leave it as it is.

        Gives (environment, reward, luck) for each episode that an action ended.
        """
        try:
            for run in self._runs:
                run.begin(actions)
            ends = [end for run in self._runs for end in run.finish(actions)]
        except BaseException:
            self.close()  # the step may be half played, so only a reset can go on from here
            raise
        unit = self.encoding.unit
        return [(env, (net - luck if self._subtracts_luck else net) / unit, luck / unit) for env, net, luck in ends]

    def views(self) -> tuple[list[Any], bytes]:
        """Each environment's observation, and their masks end to end."""
        encoding, decisions = self.encoding, [decision for run in self._runs for decision in run.decisions()]
        observe, mask, blank, blank_mask = encoding.observe, encoding.mask, encoding.blank, encoding.blank_mask
        observations = [blank if decision is None else observe(decision) for decision in decisions]
        return observations, b"".join([blank_mask if decision is None else mask(decision) for decision in decisions])


def _encoding(game_type: str, parts: dict[str, Any]) -> Encoding:
    if ("observe" in parts) != ("observation_space" in parts):
        raise TypeError("Give observe and observation_space together")
    if built_in := _BUILT_IN.get(game_type):
        return built_in.changed(**parts)
    if not (game_type and parts.keys() >= {"observe", "actions"}):
        raise TypeError("This environment needs game_type, observe, observation_space and actions")
    return Encoding(game_type=game_type, **parts)
