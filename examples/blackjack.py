"""Basic strategy at blackjack: six decks, the dealer stands on soft 17, doubling after a split."""

from collections.abc import Mapping, Sequence
from typing import Any

import command_line
from a2g_agent import Agent, Answer, Decision

ACE = 11

# For each hand, the lowest and the highest dealer's card against which to make the move.
SPLIT = {2: (2, 7), 3: (2, 7), 4: (5, 6), 6: (2, 6), 7: (2, 7), 8: (2, ACE), 9: (2, 9), ACE: (2, ACE)}
DOUBLE_HARD = {9: (3, 6), 10: (2, 9), 11: (2, 10)}
DOUBLE_SOFT = {13: (5, 6), 14: (5, 6), 15: (4, 6), 16: (4, 6), 17: (3, 6), 18: (3, 6)}
STAND_HARD = {12: (4, 6)} | dict.fromkeys(range(13, 17), (2, 6)) | dict.fromkeys(range(17, 22), (2, ACE))
STAND_SOFT = {18: (2, 8)} | dict.fromkeys(range(19, 22), (2, ACE))


def points(card: Mapping[str, Any]) -> int:
    return ACE if card["rank"] == 14 else min(int(card["rank"]), 10)


def is_soft(hand: Sequence[Mapping[str, Any]], total: int) -> bool:
    """Whether the total counts an ace as eleven."""
    return total > sum(1 if points(card) == ACE else points(card) for card in hand)


def decide(decision: Decision) -> Answer:
    if bet := decision.offer("place_bet"):
        return None if decision.refusal else {"action": "place_bet", "amount": bet["minBet"]}
    state = decision.state
    total, pair, dealer = int(state["handValue"]), points(state["playerHand"][0]), points(state["dealerUpCard"])
    soft = is_soft(state["playerHand"], total)

    def says(chart: Mapping[int, tuple[int, int]], hand: int) -> bool:
        return hand in chart and chart[hand][0] <= dealer <= chart[hand][1]

    if not decision.refusal:  # a spending limit may refuse a second stake
        if decision.offer("split") and says(SPLIT, pair) and (pair, dealer) != (9, 7):  # 18 beats a likely 17
            return "split"
        if decision.offer("double_down") and says(DOUBLE_SOFT if soft else DOUBLE_HARD, total):
            return "double_down"
    return "hit" if decision.offer("hit") and not says(STAND_SOFT if soft else STAND_HARD, total) else "stand"


if __name__ == "__main__":
    rounds = command_line.parser(__doc__).parse_args().rounds
    with command_line.short_errors():
        print(Agent(decide, "blackjack", rounds=rounds, max_buy_in=500, on_result=command_line.show).run())
