"""The arena's client, against the real sidecar."""

import signal
from decimal import Decimal

import pytest

import blackjack
from a2g_agent import Arena, Noted, SidecarError
from harness import BLACKJACK, HOLDEM, ROULETTE, TOKEN, cheapest, free_port


@pytest.fixture
def arena(sidecar):
    yield lambda game, **options: Arena(game, **{"url": sidecar.url, "token": TOKEN, **options})
    assert sidecar.call("GET", "/arena")["arenas"] == []


def nets(arena, decide):
    return {outcome.deal: outcome.net for outcome in arena.play(decide)}


def test_a_strategy_sees_and_wins_what_it_does_live(sidecar, arena, play):
    def watching(seen):
        def decide(decision):
            seen.append((repr(decision.state.get("playerHand")), repr(decision.offers), decision.default_action))
            assert decision.player_id == decision.state["gameState"]["players"][0]["address"]
            assert decision.round["steps"][-1]["decisionId"] == decision.id
            return blackjack.decide(decision)

        return decide

    live, ours, results = [], [], []
    table = sidecar.call("POST", "/lobby", {"gameType": BLACKJACK, "seed": 5, "resetStacks": True})["tableId"]
    play(watching(live), tables=table, rounds=15, buy_in=100, on_result=results.append)
    outcomes = list(arena(BLACKJACK, seed=5, deals=15, buyIn=100, include=["round"]).play(watching(ours)))
    assert ours == live
    assert [outcome.result.net for outcome in outcomes] == [result.net for result in results]
    assert type(outcomes[0].result.payload["totalRake"]) is Decimal


def test_a_refused_turn_comes_again_with_the_reason(arena):
    with arena(ROULETTE, deals=1) as table:
        [turn] = table.open().turns
        for count, (answer, code, kept) in enumerate(
            [
                ("fold", "ACTION_NOT_AVAILABLE", True),
                (object(), "MALFORMED_REQUEST", True),
                ({"action": "place_bet", "betType": "red", "amount": -1}, "INVALID_PARAMETERS", True),
                ({"action": "place_bet", "betType": "split", "numbers": [1, 36], "amount": 5}, "INVALID_ACTION", False),
            ]
        ):
            [turn] = table.step({turn.decision.id: answer}).turns
            refusal = turn.decision.refusal
            assert (turn.refusals, refusal.code, refusal.answer) == (count + 1, code, answer if kept else None)
        step = table.step({turn.decision.id: None})
        assert (step.done, step.turns, [outcome.net for outcome in step.outcomes]) == (True, [], [0])
        with pytest.raises(ValueError, match="not the id of an open decision"):
            table.step({turn.decision.id: None})


def test_the_third_refusal_passes(arena):
    asked = []
    assert nets(arena(BLACKJACK, deals=2), lambda decision: asked.append(decision) or "hit") == {1: 0, 2: 0}
    assert len(asked) == 6


def test_seats_are_told_of_each_others_moves(arena):
    with arena(HOLDEM, seats=2, bots=0, deals=1, include=["events"]) as table:
        [first] = table.open().turns
        [second] = table.step({first.decision.id: "call"}).turns
    assert {first.seat, second.seat} == {0, 1}
    assert "player_action" in [event.name for event in second.events]


def test_answers_beyond_one_request_are_all_played(arena):
    def wordy(decision):
        return Noted(cheapest(decision), "x" * 8000)

    assert nets(arena(ROULETTE, seed=1, deals=200, lanes=200), wordy) == nets(
        arena(ROULETTE, seed=1, deals=200), cheapest
    )


def test_a_step_whose_reply_is_lost_is_played_once(arena, relay):
    def losing(decision):
        relay.lose_next_reply_to(decision.id)
        return cheapest(decision)

    expected = nets(arena(BLACKJACK, seed=2, deals=5), cheapest)
    assert nets(arena(BLACKJACK, seed=2, deals=5, url=relay.url), losing) == expected
    assert relay.sent.count(b"place_bet") == 10


def test_errors_name_their_cause(arena):
    for options, message in [
        ({"lane": 2}, "'lane' is not an option"),
        ({"token": "wrong"}, "UNAUTHORIZED"),
        ({"url": f"http://127.0.0.1:{free_port()}", "patience": 0}, "No sidecar answers"),
    ]:
        with pytest.raises(SidecarError, match=message):
            arena(BLACKJACK, **options).open()
    with pytest.raises(RuntimeError, match="not open"):
        arena(BLACKJACK).step({})


def test_ctrl_c_deletes_the_arena_and_a_forked_child_does_not(sidecar, arena, tmp_path):
    (tmp_path / "run.py").write_text(
        "import os, sys, a2g_agent\n"
        "arena = a2g_agent.Arena('blackjack')\n"
        "arena.open()\n"
        "os.wait() if os.fork() else sys.exit()\n"
        "print(arena.id)\n"
        "while True: arena.step({})\n"
    )
    with sidecar.start_program(tmp_path / "run.py") as program:
        try:
            arena_id = program.stdout.readline().strip()
            assert [each["arenaId"] for each in sidecar.call("GET", "/arena")["arenas"]] == [arena_id]
        finally:
            program.send_signal(signal.SIGINT)
        assert "KeyboardInterrupt" in program.stderr.read()
