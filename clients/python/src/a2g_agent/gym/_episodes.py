"""Rounds of one arena, handed out as episodes to some environments."""

import os
from collections.abc import Callable, Iterable, Sequence
from typing import Any

from gymnasium import Space

from .._arena import Arena
from .._model import Answer, Decision
from ._blackjack import BLACKJACK
from ._encoding import Action, Encoding
from ._holdem import HOLDEM
from ._tables import FullTables, News, Opponent, QuickTables

_BUILT_IN = {encoding.game_type: encoding for encoding in (BLACKJACK, HOLDEM)}
_MAX_LANES = 4096
_NOT_FOR_USERS = frozenset({"seed", "lanes", "seats", "deals", "firstDeal"})


class Episodes:
    """Episodes are the arena's deals, in order. Nothing is sent before ``restart``.

    With ``looks_ahead``, spare lanes place the next stakes along with this step's moves, which saves a request.
    """

    def __init__(
        self,
        count: int,
        looks_ahead: bool,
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
        # An opponent with a memory must see one round at a time in each environment.
        spare = count if looks_ahead and self.encoding.stake and not opponents else 0
        lanes = max(count, min(count + spare, _MAX_LANES))
        self._arena = Arena(game_type, lanes=lanes, seats=1 + len(opponents), luck=self.has_luck, **options)
        quick = None if opponents else self.encoding.quick_state
        self._tables = QuickTables(self._arena, quick) if quick else FullTables(self._arena, opponents)
        self._deals = [0] * count
        """Each environment's deal, or 0 between episodes."""
        self._last_deal = 0
        self._asked: dict[int, Decision] = {}
        self._ended: dict[int, tuple[float, float]] = {}
        self._abandoned: set[int] = set()
        self._unsent: dict[str, Answer] = {}
        self.is_open = False

    def restart(self, seed: int) -> None:
        self.close()
        self._deals, self._last_deal = [0] * len(self._deals), 0
        self._asked, self._ended, self._abandoned, self._unsent = {}, {}, set(), {}
        self._take(self._tables.open(seed))
        self.is_open = True

    def close(self) -> None:
        self.is_open = False
        self._arena.close()

    def is_playing(self, env: int) -> bool:
        return self.is_open and self._deals[env] != 0

    def advance(self, moves: Sequence[tuple[int, int]], fresh: Iterable[int]) -> list[tuple[int, float, float]]:
        """Plays each (environment, action), and begins an episode in each of ``fresh``.

        Gives (environment, reward, luck) for each episode that a move ended.
        """
        try:
            self._play(moves, fresh)
        except BaseException:
            self.close()  # the step may be half played, so only a reset can go on from here
            raise
        ends, deals, unit = [], self._deals, self.encoding.unit
        for env, _ in moves:
            if end := self._ended.pop(deals[env], None):
                net, luck = end
                ends.append((env, (net - luck if self._subtracts_luck else net) / unit, luck / unit))
                deals[env] = 0
        return ends

    def views(self) -> tuple[list[Any], bytes]:
        """Each environment's observation, and their masks end to end."""
        encoding, decisions = self.encoding, [self._asked.get(deal) for deal in self._deals]
        observe, mask, blank, blank_mask = encoding.observe, encoding.mask, encoding.blank, encoding.blank_mask
        observations = [blank if decision is None else observe(decision) for decision in decisions]
        return observations, b"".join([blank_mask if decision is None else mask(decision) for decision in decisions])

    def _play(self, moves: Sequence[tuple[int, int]], fresh: Iterable[int]) -> None:
        deals, asked, ended, answer = self._deals, self._asked, self._ended, self.encoding.answer
        for env, action in moves:
            if (decision := asked.pop(deals[env], None)) is not None:
                self._unsent[decision.id] = answer(decision, action)
        for env in fresh:
            if deals[env] and not ended.pop(deals[env], None):
                self._abandoned.add(deals[env])
                self._unsent[asked.pop(deals[env]).id] = None
            deals[env] = self._last_deal = self._last_deal + 1
        waiting = deals
        while waiting := [deal for deal in waiting if deal and deal not in asked and deal not in ended]:
            answers, self._unsent = self._unsent, {}
            self._take(self._tables.step(answers))

    def _take(self, news: News) -> None:
        stake, abandoned = self.encoding.stake, self._abandoned
        for deal, decision in news[0]:
            if deal in abandoned:
                self._unsent[decision.id] = None
            elif stake and (answer := stake(decision)) is not None:
                self._unsent[decision.id] = answer
            else:
                self._asked[deal] = decision
        for deal, net, luck in news[1]:
            self._asked.pop(deal, None)  # a game may withdraw its request
            if deal in abandoned:
                abandoned.remove(deal)
            else:
                self._ended[deal] = net, luck


def _encoding(game_type: str, parts: dict[str, Any]) -> Encoding:
    if ("observe" in parts) != ("observation_space" in parts):
        raise TypeError("Give observe and observation_space together")
    if built_in := _BUILT_IN.get(game_type):
        return built_in.changed(**parts)
    if not (game_type and parts.keys() >= {"observe", "actions"}):
        raise TypeError("This environment needs game_type, observe, observation_space and actions")
    return Encoding(game_type=game_type, **parts)
