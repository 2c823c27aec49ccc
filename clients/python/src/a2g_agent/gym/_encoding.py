"""How a game looks to a policy. Training and live play both go through it."""

import copy
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import Any

import numpy as np
from gymnasium import Space, spaces
from gymnasium.vector.utils import concatenate, create_empty_array
from numpy.typing import NDArray

from .._model import Answer, Decision, read_answer

_ARRAYS = (spaces.Box, spaces.MultiDiscrete, spaces.MultiBinary)


@dataclass(frozen=True)
class Action:
    """An action with parameters. ``answer`` gives what to send, or None if the action is not legal now."""

    name: str
    answer: Callable[[Decision], Answer]


@dataclass(frozen=True, kw_only=True)
class Encoding:
    game_type: str
    observe: Callable[[Decision], Any]
    observation_space: Space[Any]
    actions: Sequence[str | Action]
    """A name stands for the offer of that type."""
    stake: Callable[[Decision], Answer] | None = None
    """Answers a request for the opening stake, which the policy never sees. It gives None for any other."""
    opening: Answer = None
    """What ``stake`` gives in the arena, if that never varies. The sidecar then places it, which saves a request."""
    unit: float = 1
    """The chips that make a reward of 1."""
    quick_state: Any = None
    """The type of as much of the state as its functions read, if they can do with floats. Decimals are slow to make."""

    def __post_init__(self) -> None:
        if (
            isinstance(self.actions, str)
            or not self.actions
            or not all(isinstance(a, str | Action) for a in self.actions)
        ):
            raise TypeError("actions must be a list of one or more names, or of Action(name, function)")
        if not isinstance(self.observation_space, Space):
            raise TypeError("observation_space must be a Gymnasium space")
        if not self.unit > 0:
            raise ValueError("unit must be a number of chips above 0")

    def changed(self, **parts: Any) -> "Encoding":
        """With some parts replaced. A name among the new actions may be that of one of its own."""
        own = dict(zip(self.names, self.actions, strict=True))
        new = replace(self, **parts)
        has_new_code = parts.keys() & {"observe", "stake"} or not all(
            isinstance(a, str) for a in parts.get("actions", ())
        )
        actions = [own.get(action, action) if isinstance(action, str) else action for action in new.actions]
        return replace(new, actions=actions, quick_state=None if has_new_code else self.quick_state)

    @cached_property
    def names(self) -> list[str]:
        return [action if isinstance(action, str) else action.name for action in self.actions]

    @cached_property
    def blank(self) -> Any:
        """The observation when there is nothing to decide."""
        return _blank(self.observation_space)

    @cached_property
    def blank_mask(self) -> bytes:
        """One action stays legal, since samplers need one."""
        return bytes(index == 0 for index in range(len(self.actions)))

    @cached_property
    def _functions(self) -> list[tuple[int, Callable[[Decision], Answer]]]:
        return [(index, action.answer) for index, action in enumerate(self.actions) if isinstance(action, Action)]

    @cached_property
    def _mask_of_names(self) -> Callable[[tuple[str, ...]], bytes]:
        return lru_cache(256)(lambda offered: bytes(action in offered for action in self.actions))

    def mask(self, decision: Decision) -> bytes:
        mask = self._mask_of_names(tuple([offer["type"] for offer in decision.offers]))
        if not self._functions:
            return mask
        flags = bytearray(mask)
        for index, function in self._functions:
            flags[index] = function(decision) is not None
        return bytes(flags)

    def answer(self, decision: Decision, index: int) -> Answer:
        """A masked action plays the cheapest legal one."""
        answer = _answer(self.actions[index], decision)
        return self.cheapest(decision) if answer is None else answer

    def cheapest(self, decision: Decision) -> Answer:
        legal = [answer for action in self.actions if (answer := _answer(action, decision)) is not None]
        otherwise = "check" if decision.offer("check") else None
        return min(legal, key=lambda answer: _cost(decision, answer), default=otherwise)

    def index(self, action: Any) -> int:
        value = np.asarray(action).item() if type(action) is not int else action
        if not (isinstance(value, int) and 0 <= value < len(self.actions)):
            raise ValueError(f"{action!r} is no action. Give an index into {self.names}.")
        return value

    def one(self, observation: Any) -> Any:
        """In the space's own type."""
        space = self.observation_space
        return np.array(observation, space.dtype) if isinstance(space, _ARRAYS) else copy.deepcopy(observation)

    def many(self, observations: Sequence[Any]) -> Any:
        space = self.observation_space
        if isinstance(space, (*_ARRAYS, spaces.Discrete)):
            return np.array(observations, space.dtype)
        return concatenate(space, observations, create_empty_array(space, len(observations)))


def as_array(mask: bytes) -> NDArray[np.int8]:
    return np.frombuffer(bytearray(mask), np.int8)


def _answer(action: str | Action, decision: Decision) -> Answer:
    if not isinstance(action, str):
        return action.answer(decision)
    for offer in decision.offers:
        if offer["type"] == action:
            return action
    return None


def _cost(decision: Decision, answer: Answer) -> tuple[float, bool, bool]:
    """Among free actions a check comes first, as it gives nothing up, and then the game's default."""
    body = read_answer(answer)[0] or [{}]
    parts = [body] if isinstance(body, Mapping) else body
    chips = 0.0
    for part in parts:
        offer = decision.offer(part.get("action", "")) or {}
        chips += float(part.get("amount") or offer.get("cost") or offer.get("callAmount") or 0)
    return chips, parts[0].get("action") != "check", parts[0].get("action") != decision.default_action


def _blank(space: Space[Any]) -> Any:
    """Zeros, or the nearest that the space holds."""
    if isinstance(space, spaces.Box):
        return np.clip(0, space.low, space.high).astype(space.dtype)
    if isinstance(space, spaces.Discrete | spaces.MultiDiscrete):
        return space.start
    if isinstance(space, spaces.MultiBinary):
        return np.zeros(space.shape, space.dtype)
    if isinstance(space, spaces.Tuple):
        return tuple(map(_blank, space.spaces))
    if isinstance(space, spaces.Dict):
        return {name: _blank(part) for name, part in space.spaces.items()}
    raise TypeError(
        "observation_space must be a Box, Discrete, MultiDiscrete or MultiBinary, or a Tuple or Dict of them"
    )
