"""The examples on the fields that A2G publishes, with none that the practice house adds."""

import asyncio
import json
import runpy
from unittest.mock import Mock

import pytest

import agent
import blackjack
import command_line
import holdem
from a2g_agent import LLM, Decision, Result, from_json
from harness import BLACKJACK, HOLDEM, ROOT, ROULETTE, TOKEN

US, RIVAL = "0x" + "aB" * 20, "0x" + "cd" * 20
SUITS = {"h": "hearts", "d": "diamonds", "c": "clubs", "s": "spades"}


def cards(text):
    return [{"suit": SUITS[suit], "rank": "23456789TJQKA".index(rank) + 2} for rank, suit in text.split()]


def request(game, default, state, offers, kind="turn"):
    offers = [{"type": offer} if isinstance(offer, str) else offer for offer in offers]
    return {
        "decisionId": "d1",
        "kind": kind,
        "gameType": game,
        "gameState": state | {"availableActions": offers},
        "availableActions": offers,
        "defaultAction": default,
    }


def at_blackjack(hand, total, *offers):
    state = {"playerHand": cards(hand), "handValue": total, "dealerUpCard": cards("6s")[0], "bet": 25}
    table = {"phase": "playing", "shoe": {"cardsRemaining": 280}}
    return request(BLACKJACK, "stand", state | {"gameState": table}, offers)


def at_holdem(hole, board, bet, *offers):
    players = [{"address": address, "chips": 500, "status": "active"} for address in (RIVAL, US.lower())]
    table = {"phase": "flop" if board else "preflop", "pot": 30 + bet, "currentBet": bet, "players": players}
    state = {"holeCards": cards(hole), "communityCards": cards(board), "gameState": table}
    return request(HOLDEM, "fold", state, ["fold", *offers])


def at_roulette(*bet_types):
    offer = {"type": "place_bet", "betTypes": bet_types, "minBet": 5, "maxBet": 500}
    return request(ROULETTE, "no_bet", {"roundNumber": 4, "previousResults": [0, 32, 15]}, [offer], "window")


def call(amount):
    return {"type": "call", "callAmount": amount}


def raise_from(amount):
    return {"type": "raise", "minAmount": amount, "maxAmount": 500}


def bet_on(bet_type):
    return {"action": "place_bet", "betType": bet_type, "amount": 5}


def won_by(*players):
    winners = [{"playerId": player, "grossAmount": 100, "rake": 3, "netAmount": 97} for player in players]
    return {"winners": winners, "totalRake": 3 * len(players)}


def as_decision(data):
    data = from_json(json.dumps(data))
    return Decision(
        state=data["gameState"],
        offers=data["availableActions"],
        kind=data["kind"],
        game_type=data["gameType"],
        default_action=data["defaultAction"],
        player_id=US,
    )


def as_result(payload):
    return Result(game_type="any", table_id="t1", payload=from_json(json.dumps(payload)), net=from_json("5"))


@pytest.fixture
def load(monkeypatch, capsys):
    """The decide function and the result callback of an example that plays as soon as it is run."""

    def run(name):
        monkeypatch.setattr("a2g_agent.Agent", made := Mock())
        runpy.run_path(str(ROOT / "examples" / name))
        capsys.readouterr()
        return made.call_args.args[0], made.call_args.kwargs["on_result"]

    return run


# A turn, the move of basic strategy, and the move of the examples that draw to 17.
BLACKJACK_TURNS = [
    (at_blackjack("5h 3d", 8, "hit", "stand", "double_down"), "hit", "hit"),
    (at_blackjack("Ah 6d", 17, "hit", "stand", "double_down"), "double_down", "stand"),
    (at_blackjack("Ah 2d 3c", 16, "hit", "stand"), "hit", "hit"),
    (at_blackjack("Ah 5d Kc", 16, "hit", "stand"), "stand", "hit"),
    (at_blackjack("8h 8d", 16, "hit", "stand", "double_down", "split"), "split", "hit"),
    (at_blackjack("Kh 9d", 19, "hit", "stand", "insurance"), "stand", "stand"),
]
# A turn, the tight player's move, and the plain agent's.
HOLDEM_TURNS = [
    (at_holdem("Ah Qd", "", 10, call(10), raise_from(20), "all_in"), {"action": "raise", "amount": 47}, "call"),
    (at_holdem("Ah Qd", "", 25, call(25), raise_from(40), "all_in"), "call", "call"),
    (at_holdem("Ah 9d", "", 10, "check", raise_from(20)), {"action": "raise", "amount": 47}, "check"),
    (at_holdem("7h 2d", "", 10, "check", raise_from(20)), "check", "check"),
    (at_holdem("7h 2d", "", 10, call(10), raise_from(20)), "fold", "call"),
    (at_holdem("Ah Ad", "", 600, "all_in"), "all_in", "fold"),
    (at_holdem("Ah Kd", "Ks 7c 2d", 0, "check", raise_from(10)), {"action": "raise", "amount": 20}, "check"),
    (at_holdem("Ah Kd", "Ks 7c 2d", 20, call(20), raise_from(40)), "call", "call"),
]
WINDOW = at_roulette("straight", "split", "red", "black", "odd", "even")


@pytest.mark.parametrize(("turn", "best", "plain"), BLACKJACK_TURNS)
def test_blackjack_is_played(load, turn, best, plain):
    minimal, _ = load("minimal.py")
    assert blackjack.decide(as_decision(turn)) == best
    assert minimal(as_decision(turn)) == plain
    assert agent.decide(turn) == {"action": plain}


def test_basic_strategy_stands_when_it_may_not_hit():
    assert blackjack.decide(as_decision(at_blackjack("Ah 2d", 13, "stand"))) == "stand"


@pytest.mark.parametrize(("turn", "tight", "plain"), HOLDEM_TURNS)
def test_holdem_is_played(turn, tight, plain):
    assert holdem.decide(as_decision(turn)) == tight
    assert agent.decide(turn) == {"action": plain}


@pytest.mark.parametrize(("window", "bets"), [(WINDOW, ["red", "odd"]), (at_roulette("red", "black"), ["red"])])
def test_roulette_is_played_within_the_offer(load, window, bets):
    decide, _ = load("roulette.py")
    assert asyncio.run(decide(as_decision(window))) == [bet_on(bet) for bet in bets]
    assert agent.decide(window) == bet_on("red")


@pytest.mark.parametrize("data", [WINDOW, *(turn for turn, *_ in BLACKJACK_TURNS + HOLDEM_TURNS)])
def test_the_model_is_shown_the_request_and_its_call_is_played(sidecar, providers, monkeypatch, data):
    monkeypatch.setenv("A2G_SIDECAR_URL", sidecar.url)
    monkeypatch.setenv("A2G_API_TOKEN", TOKEN)
    action = bet_on("red") if data is WINDOW else {"action": data["defaultAction"]}
    providers.call = lambda _: (action["action"], {name: value for name, value in action.items() if name != "action"})
    assert asyncio.run(LLM("chat/m")(as_decision(data))).answer == ([action] if data is WINDOW else action)
    shown = json.loads(json.dumps(data["gameState"]).replace(US, "you").replace(US.lower(), "you"))
    told = providers.requests[0]["messages"][1]["content"].removeprefix("<decision>").removesuffix("</decision>")
    assert json.loads(told, object_hook=from_table)["state"] == {k: v for k, v in shown.items() if k != "roundId"}


def from_table(value):
    return [dict(zip(value["columns"], row, strict=True)) for row in value["rows"]] if "columns" in value else value


@pytest.mark.parametrize("payload", [won_by(), won_by(US), won_by(RIVAL)])
def test_a_result_of_winners_alone_is_shown(load, capsys, payload):
    for show in [load("minimal.py")[1], load("roulette.py")[1], command_line.show]:
        show(as_result(payload))
    assert capsys.readouterr().out.splitlines() == ["5", "A number came up: +5", "t1: +5"]


@pytest.mark.parametrize("asked", [BLACKJACK_TURNS[0][0], HOLDEM_TURNS[0][0], WINDOW])
def test_the_plain_agent_counts_the_rounds_it_played_or_won(monkeypatch, capsys, asked):
    def result(net):
        return {"name": "round_result", "data": {"payload": won_by(), "net": net, "netSource": "estimate"}}

    turn = {"name": "decision", "data": asked}
    events = [result(0), turn, result(72), result(0), turn, result(0), result(97)]
    replies = {
        "/status": {"state": "READY", "practice": False, "walletAddress": US},
        "/lobby": {"tables": [{"tableId": "t1", "gameType": asked["gameType"], "minBuyin": 100}]},
        "/tables": {"tables": []},
        "/tables/t1/join": {},
        "/events/poll?tableId=t1&after=": {"lastId": "7", "events": events},
        "/decisions/d1/action": {},
        "/tables/t1/leave": {},
    }
    monkeypatch.setattr(agent, "call", sent := Mock(side_effect=lambda path, body=None: replies[path]))
    monkeypatch.setattr("signal.signal", Mock())
    agent.play(asked["gameType"], 3)
    assert capsys.readouterr().out.splitlines()[1:] == [
        f"Round {number}: net {net}, by estimate" for number, net in enumerate(["+72", "+0", "+97"], 1)
    ]
    assert sent.call_args.args[0] == "/tables/t1/leave"
