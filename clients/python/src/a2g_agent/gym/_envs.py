"""Gymnasium's two interfaces over the episodes, and the way back to a ``decide``."""

import copy
from collections.abc import Callable, Sequence
from typing import Any

import gymnasium
import numpy as np
from gymnasium.error import ResetNeeded
from gymnasium.spaces import Discrete
from gymnasium.utils import EzPickle
from gymnasium.vector import AutoresetMode, VectorActionWrapper, VectorEnv, VectorObservationWrapper
from gymnasium.vector.utils import batch_space
from numpy.typing import NDArray

from .._model import Answer, Decision
from ._encoding import as_array
from ._episodes import Episodes
from ._run import FRESH

Info = dict[str, Any]

_SEEDS = 1 << 63
_RECODERS = (gymnasium.ObservationWrapper, gymnasium.ActionWrapper, VectorObservationWrapper, VectorActionWrapper)


class GameEnv(gymnasium.Env[Any, Any], EzPickle):
    """One round is one episode. The manual's page on the arena lists the settings."""

    def __init__(self, **settings: Any) -> None:
        EzPickle.__init__(self, **settings)
        self._episodes = Episodes(1, **settings)
        self.encoding = self._episodes.encoding
        self.action_names = self.encoding.names
        self.action_space = Discrete(len(self.action_names))
        self.observation_space = copy.deepcopy(self.encoding.observation_space)
        self._mask = self.encoding.blank_mask
        self._is_over = False

    def reset(self, *, seed: int | None = None, options: Info | None = None) -> tuple[Any, Info]:
        super().reset(seed=seed)
        _open(self._episodes, seed, self.np_random)
        self._episodes.advance([FRESH])
        self._is_over = False
        return self._view(0.0)

    def step(self, action: Any) -> tuple[Any, float, bool, bool, Info]:
        if self._is_over or not self._episodes.is_open:
            raise ResetNeeded("No round is in play. Call reset().")
        ends = self._episodes.advance([self.encoding.index(action)])
        self._is_over = bool(ends)
        _, reward, luck = ends[0] if ends else (0, 0.0, 0.0)
        observation, info = self._view(luck)
        return observation, reward, bool(ends), False, info

    def action_masks(self) -> NDArray[np.bool_]:
        """The latest mask, where sb3-contrib looks for it."""
        return as_array(self._mask).astype(np.bool_)

    def close(self) -> None:
        self._episodes.close()

    def _view(self, luck: float) -> tuple[Any, Info]:
        [observation], self._mask = self._episodes.views()
        info = {"action_mask": as_array(self._mask)} | ({"luck": luck} if self._episodes.has_luck else {})
        return self.encoding.one(observation), info


class GameVectorEnv(VectorEnv[Any, Any, NDArray[Any]], EzPickle):
    """Many environments that are stepped together. It has the settings of :class:`GameEnv`."""

    def __init__(
        self, num_envs: int = 1, autoreset_mode: AutoresetMode | str = AutoresetMode.NEXT_STEP, **settings: Any
    ) -> None:
        EzPickle.__init__(self, num_envs, autoreset_mode, **settings)
        self.num_envs = num_envs
        self.autoreset_mode = AutoresetMode(autoreset_mode)
        self.metadata = {"autoreset_mode": self.autoreset_mode, "render_modes": []}
        self.closed = True  # so that a wrong setting leaves nothing to close
        self._episodes = Episodes(num_envs, **settings)
        self.closed = False
        self.encoding = self._episodes.encoding
        self.action_names = self.encoding.names
        self.single_action_space = Discrete(len(self.action_names))
        self.single_observation_space = copy.deepcopy(self.encoding.observation_space)
        self.action_space = batch_space(self.single_action_space, num_envs)
        self.observation_space = batch_space(self.single_observation_space, num_envs)
        self._is_over = np.zeros(num_envs, np.bool_)

    def reset(self, *, seed: int | Sequence[int | None] | None = None, options: Info | None = None) -> tuple[Any, Info]:
        if isinstance(seed, Sequence):  # the environments share one run of deals, and so one seed
            given = [each for each in seed if each is not None]
            seed = int(np.random.default_rng(given).integers(_SEEDS)) if given else None
        everyone = np.ones(self.num_envs, np.bool_)
        chosen = np.asarray((options or {}).get("reset_mask", everyone), np.bool_)
        if chosen.shape != everyone.shape:
            raise ValueError(f"reset_mask must have one flag for each of the {self.num_envs} environments")
        if not chosen.all() and (seed is not None or not self._episodes.is_open):
            raise ValueError("The first reset, and one with a seed, must be of all the environments")
        super().reset(seed=seed)
        self.closed = False
        _open(self._episodes, seed, self.np_random)
        self._episodes.advance([FRESH if flag else None for flag in chosen.tolist()])
        self._is_over &= ~chosen
        return self._view(np.zeros(self.num_envs))

    def step(self, actions: Any) -> tuple[Any, NDArray[Any], NDArray[Any], NDArray[Any], Info]:
        if not self._episodes.is_open or (self.autoreset_mode is AutoresetMode.DISABLED and self._is_over.any()):
            raise ResetNeeded("An environment has no round in play. Call reset().")
        chosen, count = np.asarray(actions), self.num_envs
        if (
            chosen.shape != (count,)
            or chosen.dtype.kind not in "iub"
            or chosen.min() < 0
            or chosen.max() >= len(self.action_names)
        ):
            raise ValueError(f"Give {count} actions, each an index into {self.action_names}.")
        rewards, luck, ended = np.zeros(count), np.zeros(count), np.zeros(count, np.bool_)
        if ends := self._episodes.advance(np.where(self._is_over, FRESH, chosen.astype(int)).tolist()):
            envs, their_rewards, their_luck = map(np.array, zip(*ends, strict=True))
            rewards[envs], luck[envs], ended[envs] = their_rewards, their_luck, True
        if self.autoreset_mode is AutoresetMode.SAME_STEP:
            observations, info = self._reset_at_once(ended, luck)
        else:
            self._is_over = ended.copy()
            observations, info = self._view(luck)
        return observations, rewards, ended, np.zeros(count, np.bool_), info

    def close_extras(self, **_: Any) -> None:
        self._episodes.close()

    def _reset_at_once(self, ended: NDArray[np.bool_], luck: NDArray[Any]) -> tuple[Any, Info]:
        envs = np.flatnonzero(ended).tolist()
        self._episodes.advance([FRESH if flag else None for flag in ended.tolist()])
        observations, info = self._view(np.zeros(self.num_envs))
        if envs:
            last = np.full(self.num_envs, None, object)
            for env in envs:
                last[env] = self.encoding.one(self.encoding.blank)
            final = self._info(self.encoding.blank_mask * self.num_envs, luck, ended)
            info |= {"final_obs": last, "_final_obs": ended.copy(), "final_info": final, "_final_info": ended.copy()}
        return observations, info

    def _view(self, luck: NDArray[Any]) -> tuple[Any, Info]:
        observations, masks = self._episodes.views()
        return self.encoding.many(observations), self._info(masks, luck, np.ones(self.num_envs, np.bool_))

    def _info(self, masks: bytes, luck: NDArray[Any], holders: NDArray[np.bool_]) -> Info:
        info = {"action_mask": as_array(masks).reshape(self.num_envs, -1), "_action_mask": holders.copy()}
        return info | ({"luck": luck, "_luck": holders.copy()} if self._episodes.has_luck else {})


def as_decide(
    policy: Callable[[Any, NDArray[np.int8]], Any], env: str | gymnasium.Env[Any, Any] | VectorEnv[Any, Any, Any]
) -> Callable[[Decision], Answer]:
    """A ``decide`` that shows ``policy(observation, action_mask)`` what it saw in ``env``, an environment or its id.

    The policy gives the index of an action. No arena is opened, so this works at any sidecar.
    """
    layer: Any = gymnasium.make(env) if isinstance(env, str) else env
    while layer is not layer.unwrapped:
        if isinstance(layer, _RECODERS) or (layer.observation_space, layer.action_space) != (
            layer.env.observation_space,
            layer.env.action_space,
        ):
            raise ValueError(
                f"{type(layer).__name__} changes what the policy sees or does, and would be missing at a live table. "
                "Do its work in observe or actions, or do it in the policy and give env.unwrapped."
            )
        layer = layer.env
    if not isinstance(layer, GameEnv | GameVectorEnv):
        raise TypeError("env must be one of the a2g environments, or its id")
    encoding = layer.encoding

    def decide(decision: Decision) -> Answer:
        if decision.game_type not in ("", encoding.game_type):
            raise ValueError(f"This policy plays {encoding.game_type}, not {decision.game_type}")
        if encoding.stake and (stake := encoding.stake(decision)) is not None:
            return None if decision.refusal else stake
        if decision.refusal:  # a spending limit may refuse a move
            cheapest = encoding.cheapest(decision)
            return None if cheapest == decision.refusal.answer else cheapest
        action = policy(encoding.one(encoding.observe(decision)), as_array(encoding.mask(decision)))
        return encoding.answer(decision, encoding.index(action))

    return decide


def _open(episodes: Episodes, seed: int | None, random: np.random.Generator) -> None:
    if seed is not None or not episodes.is_open:
        episodes.restart(int(random.integers(_SEEDS)) if seed is None else seed)
