"""No-limit hold'em, with three sizes of raise."""

from decimal import Decimal
from functools import partial
from typing import Any

import numpy as np
from gymnasium.spaces import Box
from numpy.typing import NDArray

from .._model import Answer, Decision
from ._encoding import Action, Encoding

_SUITS = {"clubs": 0, "diamonds": 1, "hearts": 2, "spades": 3}
_STREETS = ("preflop", "flop", "turn", "river")
_BOARD, _STREET, _FIGURES, _SEATS, _SIZE = 52, 104, 108, 116, 146  # where each part starts
_HALF_WAY = 25  # big blinds


def observe(decision: Decision) -> NDArray[np.float32]:
    """Our cards, the board, the street, eight figures, and three for each seat, starting with ours."""
    hole, table = decision.state["holeCards"], decision.state["gameState"]
    players, half_way = table["players"], _HALF_WAY * float(table["bigBlind"])

    def size(chips: Decimal) -> float:
        return float(chips) / (float(chips) + half_way)

    seen = np.zeros(_SIZE, np.float32)
    for start, cards in (0, hole), (_BOARD, decision.state["communityCards"]):
        for card in cards:
            seen[start + 13 * _SUITS[card["suit"]] + int(card["rank"]) - 2] = 1
    seen[_STREET + _STREETS.index(table["phase"])] = 1
    place = [player["address"].lower() for player in players].index(decision.player_id.lower())
    low, high = sorted(int(card["rank"]) - 2 for card in hole)
    call = decision.offer("call") or {}
    figures = [high / 12, low / 12, high == low, hole[0]["suit"] == hole[1]["suit"], place / (len(players) - 1)]
    figures += size(table["pot"]), size(table["currentBet"]), size(call.get("callAmount", 0))
    for player in players[place:] + players[:place]:
        figures += player["status"] != "folded", size(player["chips"]), size(player["bet"])
    seen[_FIGURES : _SEATS + 3 * len(players)] = figures
    return seen


def raise_by(percent: int, decision: Decision) -> Answer:
    """Calls, and adds this much of the pot, or else the least raise. A raise of the whole stack is ``all_in``."""
    if not (offer := decision.offer("raise")):
        return None
    table = decision.state["gameState"]
    # In cents, so that floats and Decimals give the same amount.
    pot = round(100 * table["pot"]) + round(100 * (decision.offer("call") or {}).get("callAmount", 0))
    total = max(round(100 * table["currentBet"]) + pot * percent // 100, round(100 * offer["minAmount"]))
    return {"action": "raise", "amount": Decimal(f"{total}e-2")} if total < round(100 * offer["maxAmount"]) else None


HOLDEM = Encoding(
    game_type="texas-holdem",
    observe=observe,
    observation_space=Box(0, 1, (_SIZE,), np.float32),
    actions=[
        "fold",
        "check",
        "call",
        Action("raise_min", partial(raise_by, 0)),
        Action("raise_half_pot", partial(raise_by, 50)),
        Action("raise_pot", partial(raise_by, 100)),
        "all_in",
    ],
    unit=2,
    quick_state=dict[str, Any],
)
