"""Learns blackjack from nothing when it is run. Afterwards `a2g-agent play learn_blackjack.py` plays what it learnt."""

import sys
from pathlib import Path

import gymnasium
import numpy as np

from a2g_agent import Arena
from a2g_agent.gym import as_decide

SAVED = Path(__file__).with_suffix(".npy")
SHAPE = (32, 11, 2, 2, 2, 5)  # the five parts of an observation, and the action
ENVS = 1024

# The mean reward of each action in each situation.
values = np.load(SAVED) if SAVED.exists() else np.zeros(SHAPE)
decide = as_decide(lambda seen, legal: np.where(legal, values[tuple(seen)], -np.inf).argmax(), "a2g/Blackjack-v0")


def train(rounds: int) -> None:
    """Monte Carlo control: each move is credited with the reward of its round."""
    envs, random = gymnasium.make_vec("a2g/Blackjack-v0", ENVS), np.random.default_rng(1)
    sums, counts = np.zeros(values.size), np.ones(values.size)
    moves: list[list[int]] = [[] for _ in range(ENVS)]
    (seen, info), ended, played = envs.reset(seed=1), np.zeros(ENVS, bool), 0
    while played < rounds:
        cells = np.ravel_multi_index((*seen.T, 0), SHAPE)[:, None] + np.arange(SHAPE[-1])
        # The less an action was tried, the more its value is in doubt, and the more often it gets a turn.
        guesses = random.normal(sums[cells] / counts[cells], 1.5 / np.sqrt(counts[cells]))
        actions = np.where(info["action_mask"], guesses, -np.inf).argmax(axis=1)
        for env in np.flatnonzero(~ended):  # the others only begin their next round in this step
            moves[env].append(cells[env, actions[env]])
        seen, rewards, ended, _, info = envs.step(actions)
        for env in np.flatnonzero(ended):
            while moves[env]:
                sums[cell := moves[env].pop()] += rewards[env]
                counts[cell] += 1
        played += int(ended.sum())
    envs.close()
    values[...] = (sums / counts).reshape(SHAPE)
    np.save(SAVED, values)


if __name__ == "__main__":
    rounds = int(sys.argv[1]) if sys.argv[1:] else 600_000
    train(rounds)
    arena = Arena("blackjack", seed=2, deals=rounds // 20, lanes=256, luck=True)
    gains = [float(outcome.net - outcome.luck) / 5 for outcome in arena.play(decide)]
    print(f"Saved {SAVED.name}. With luck taken out, a round gains {np.mean(gains):+.2%} of the stake.")
