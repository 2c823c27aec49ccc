"""Blackjack for the least stake."""

from typing import TypedDict

from gymnasium.spaces import MultiDiscrete

from .._model import Answer, Decision
from ._encoding import Encoding

_ACE = 14


class _Card(TypedDict):
    rank: int


class _State(TypedDict, total=False):
    handValue: int
    soft: bool
    dealerUpCard: _Card


def observe(decision: Decision) -> tuple[int, int, bool, bool, bool]:
    """Our total, the dealer's card (1 is the ace), and whether the hand is soft, may be doubled and may be split."""
    state, offered = decision.state, [offer["type"] for offer in decision.offers]
    rank = int(state["dealerUpCard"]["rank"])
    dealer = 1 if rank == _ACE else min(rank, 10)
    return int(state["handValue"]), dealer, state["soft"], "double_down" in offered, "split" in offered


def stake(decision: Decision) -> Answer:
    bet = decision.offer("place_bet")
    return {"action": "place_bet", "amount": bet["minBet"]} if bet else None


BLACKJACK = Encoding(
    game_type="blackjack",
    observe=observe,
    observation_space=MultiDiscrete([32, 11, 2, 2, 2]),
    actions=["stand", "hit", "double_down", "split", "insurance"],
    stake=stake,
    opening={"action": "place_bet", "amount": 5},
    unit=5,
    quick_state=_State,
)
