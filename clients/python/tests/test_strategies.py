"""The examples' moves in hands whose right play is well known."""

from decimal import Decimal

import pytest

import blackjack
import holdem
from a2g_agent import Decision, Refusal
from holdem import Hand


def cards(text):
    return [{"rank": Decimal("23456789TJQKA".index(card[0]) + 2), "suit": card[1:]} for card in text.split()]


# Against a dealer's 2 to 9, ten and ace: (h)it, (s)tand, (d)ouble or s(p)lit.
@pytest.mark.parametrize(
    ("hand", "total", "moves"),
    [
        ("5 3", 8, "hhhhhhhhhh"),
        ("5 4", 9, "hddddhhhhh"),
        ("5 5", 10, "ddddddddhh"),
        ("6 5", 11, "dddddddddh"),
        ("2 4 5", 11, "hhhhhhhhhh"),
        ("K 2", 12, "hhssshhhhh"),
        ("T 6", 16, "ssssshhhhh"),
        ("T 7", 17, "ssssssssss"),
        ("A 2", 13, "hhhddhhhhh"),
        ("A 5", 16, "hhdddhhhhh"),
        ("A 6", 17, "hddddhhhhh"),
        ("A 7", 18, "sddddsshhh"),
        ("A 3 4", 18, "ssssssshhh"),
        ("A 6 T", 17, "ssssssssss"),
        ("A 5 K", 16, "ssssshhhhh"),
        ("A A 5", 17, "hhhhhhhhhh"),
        ("A 8", 19, "ssssssssss"),
        ("2 2", 4, "pppppphhhh"),
        ("4 4", 8, "hhhpphhhhh"),
        ("6 6", 12, "ppppphhhhh"),
        ("8 8", 16, "pppppppppp"),
        ("9 9", 18, "pppppsppss"),
        ("K Q", 20, "ssssssssss"),
        ("A A", 12, "pppppppppp"),
    ],
)
def test_basic_strategy(hand, total, moves):
    held = cards(hand)
    is_two, is_pair = len(held) == 2, len({blackjack.points(card) for card in held}) == 1
    offers = [{"type": name} for name in ["hit", "stand", "insurance"] + ["double_down"] * is_two + ["split"] * is_pair]
    state = {"playerHand": held, "handValue": Decimal(total)}
    played = [
        blackjack.decide(Decision(state=state | {"dealerUpCard": card}, offers=offers))
        for card in cards("2 3 4 5 6 7 8 9 J A")
    ]
    assert played == [{"h": "hit", "s": "stand", "d": "double_down", "p": "split"}[move] for move in moves]


@pytest.mark.parametrize(
    ("hole", "board", "hand"),
    [
        ("7h 7d", "7s Kc 2d", Hand.MONSTER),
        ("Ah 2d", "3s 4c 5d", Hand.MONSTER),
        ("Ah 9h", "2h 7h Kh", Hand.MONSTER),
        ("3h 9c", "2h 7h Kh Jh", Hand.GOOD),
        ("Ah Kd", "Ks 7c 2d", Hand.GOOD),
        ("Ah 9h", "2h 7h Kd", Hand.FAIR),
        ("Ah 9h", "2h 7h Kd 4c Js", Hand.WEAK),
        ("2c 3d", "9h Th Jh Qh Kh", Hand.WEAK),
        ("2c 9d", "Kh Kd Ks", Hand.WEAK),
    ],
)
def test_a_holdem_hand_is_judged_by_what_it_adds_to_the_board(hole, board, hand):
    assert holdem.after_the_flop(cards(hole), cards(board)) is hand


@pytest.mark.parametrize(
    ("hole", "board", "bet", "answer"),
    [
        ("7h 2d", "", 6, "fold"),
        ("Ah Ad", "", 6, {"action": "raise", "amount": 36}),
        ("Ah Ad", "", 40, {"action": "raise", "amount": 100}),
        ("Ah 9h", "2h 7h Kd", 10, "call"),
        ("Ah 9h", "2h 7h Kd", 40, "fold"),
    ],
)
def test_a_holdem_bet_is_met_by_strength_and_price(hole, board, bet, answer):
    bet = Decimal(bet)
    table = {"pot": 30 + bet, "currentBet": bet, "players": []}
    offers = [{"type": "call", "callAmount": bet}, {"type": "raise", "minAmount": 2 * bet, "maxAmount": Decimal(100)}]
    state = {"holeCards": cards(hole), "communityCards": cards(board), "gameState": table}
    assert holdem.decide(Decision(state=state, offers=offers)) == answer


def answers_while_refused(decide, state, offers, count):
    answers, refusal = [], None
    for _ in range(count):
        answers.append(decide(Decision(state=state, offers=offers, refusal=refusal)))
        refusal = Refusal(code="LIMIT_EXCEEDED", message="Over the stake limit", answer=answers[-1])
    return answers


@pytest.mark.parametrize(
    ("hand", "total", "answers"),
    [("5 5", 10, ["double_down", "hit"]), ("8 8", 16, ["split", "stand"]), ("A A", 12, ["split", "hit"])],
)
def test_blackjack_plays_the_hand_on_when_a_limit_refuses_a_second_stake(hand, total, answers):
    state = {"playerHand": cards(hand), "handValue": Decimal(total), "dealerUpCard": cards("6")[0]}
    offers = [{"type": name} for name in ("hit", "stand", "double_down", "split")]
    assert answers_while_refused(blackjack.decide, state, offers, 2) == answers


def test_blackjack_sits_out_when_a_limit_refuses_the_least_bet():
    offers = [{"type": "place_bet", "minBet": Decimal(5)}]
    assert answers_while_refused(blackjack.decide, {}, offers, 2) == [{"action": "place_bet", "amount": 5}, None]


@pytest.mark.parametrize(
    ("offered", "answers"),
    [
        (["raise", "call", "all_in"], [{"action": "raise", "amount": 36}, "call", "fold"]),
        (["raise", "check", "all_in"], [{"action": "raise", "amount": 36}, "check"]),
        (["all_in"], ["all_in", "fold"]),
    ],
)
def test_holdem_tries_a_cheaper_move_when_a_limit_refuses_one(offered, answers):
    table = {"pot": Decimal(36), "currentBet": Decimal(6), "players": []}
    state = {"holeCards": cards("Ah Ad"), "communityCards": [], "gameState": table}
    bounds = {"call": {"callAmount": Decimal(6)}, "raise": {"minAmount": Decimal(12), "maxAmount": Decimal(100)}}
    offers = [{"type": name, **bounds.get(name, {})} for name in offered]
    assert answers_while_refused(holdem.decide, state, offers, len(answers)) == answers
