"""A tight hold'em player: it plays few hands, bets the good ones, and calls the rest only at the right price."""

from collections import Counter
from collections.abc import Mapping, Sequence
from decimal import Decimal
from enum import Enum
from typing import Any

import command_line
from a2g_agent import Agent, Answer, Decision

Cards = Sequence[Mapping[str, Any]]
QUEEN, KING, ACE = 12, 13, 14


class Hand(Enum):
    """How good a hand is. Its value is the largest share of the final pot that a call with it may cost."""

    MONSTER = Decimal(1)
    GOOD = Decimal("0.42")
    FAIR = Decimal("0.26")
    WEAK = Decimal(0)


def ranks(cards: Cards) -> list[int]:
    return sorted(int(card["rank"]) for card in cards)


def before_the_flop(hole: Cards, is_late: bool) -> Hand:
    low, high = ranks(hole)
    is_suited = hole[0]["suit"] == hole[1]["suit"]
    if low == high:
        return Hand.MONSTER if high >= QUEEN else Hand.GOOD if high >= (5 if is_late else 8) else Hand.FAIR
    if low == KING:
        return Hand.MONSTER
    if low + high + is_suited >= (22 if is_late else 25) and low >= 9:
        return Hand.GOOD
    return Hand.FAIR if low >= 10 or (is_suited and (high == ACE or high - low == 1)) else Hand.WEAK


def towards_a_flush(cards: Cards) -> int:
    return max(Counter(card["suit"] for card in cards).values())


def towards_a_straight(cards: Cards) -> int:
    """The longest run of ranks; the ace is also low."""
    held = set(ranks(cards)) | ({1} if ACE in ranks(cards) else set())
    return max(length for low in held for length in range(1, 6) if held.issuperset(range(low, low + length)))


def after_the_flop(hole: Cards, board: Cards) -> Hand:
    """Counts only what the hole cards add, since everyone has the board."""
    cards, ours, shared = [*hole, *board], ranks(hole), ranks(board)
    made = max(
        (count(cards) for count in (towards_a_flush, towards_a_straight) if count(cards) > count(board)), default=0
    )
    matches = sum(shared.count(rank) for rank in ours)
    is_pocket_pair = ours[0] == ours[1]
    if made >= 5 or matches >= 2:  # a flush, a straight, three of a kind, or two pairs of our own
        is_one_card_away = max(towards_a_flush(board), towards_a_straight(board)) >= 4
        return Hand.GOOD if is_one_card_away else Hand.MONSTER
    if shared[-1] in ours or (is_pocket_pair and ours[0] > shared[-1]):
        return Hand.GOOD
    is_draw = made == 4 and len(board) < 5
    return Hand.FAIR if matches or is_pocket_pair or is_draw else Hand.WEAK


def decide(decision: Decision) -> Answer:
    hole, board, table = (decision.state[key] for key in ("holeCards", "communityCards", "gameState"))
    is_late = decision.player_id.lower() in [player["address"].lower() for player in table["players"][-2:]]
    hand = after_the_flop(hole, board) if board else before_the_flop(hole, is_late)

    # A spending limit may refuse a move: after a raise, try the call, and after that give up.
    if decision.refusal and decision.refusal.answer in ("call", "all_in"):
        return "fold"
    if not decision.refusal and (offer := decision.offer("raise")):
        # A2G does not give the blinds. Before the flop, the least raise doubles the bet only until someone raises.
        is_unopened = table["currentBet"] <= (0 if board else offer["minAmount"] / 2)
        if hand is Hand.MONSTER or (hand is Hand.GOOD and is_unopened):
            total = round(2 * table["currentBet"] + table["pot"] * 2 / 3)
            return {"action": "raise", "amount": min(max(total, offer["minAmount"]), offer["maxAmount"])}
    if decision.offer("check"):
        return "check"
    if call := decision.offer("call"):
        return "call" if call["callAmount"] <= hand.value * (table["pot"] + call["callAmount"]) else "fold"
    return "all_in" if hand is Hand.MONSTER and decision.offer("all_in") else "fold"


if __name__ == "__main__":
    rounds = command_line.parser(__doc__).parse_args().rounds
    with command_line.short_errors():
        print(Agent(decide, "texas-holdem", rounds=rounds, max_buy_in=200, on_result=command_line.show).run())
