"""The round so far, notes, names, and what goes wrong around them."""

import asyncio
import threading
from decimal import Decimal

import numpy as np

from a2g_agent import Agent, Noted
from harness import BLACKJACK, HOLDEM, PATIENCE, ROULETTE, TOKEN, cheapest, our_bets, until

MOVES = ("player_action", "table_update")


def test_a_decision_has_the_round_as_the_sidecar_tells_it(sidecar, play):
    pairs = []

    def decide(decision):
        told = sidecar.call("GET", f"/decisions/{decision.id}?include=round")["round"]
        pairs.append(
            [[step["payload"] for step in each["steps"] if step["type"] in MOVES] for each in (decision.round, told)]
        )
        assert decision.round["roundId"] == told["roundId"]
        return "call" if decision.offer("call") else cheapest(decision)

    assert play(decide, HOLDEM, rounds=5).errors == 0
    assert max(len(ours) for ours, _ in pairs) > 5
    assert [ours for ours, _ in pairs] == [told for _, told in pairs]


def test_a_note_and_a_name_are_booked_and_the_other_events_are_told(sidecar, play):
    results, names = [], set()
    play(
        lambda decision: Noted(cheapest(decision), {"why": "cheap"}),
        BLACKJACK,
        name="noted-v1",
        rounds=2,
        on_result=results.append,
        on_event=lambda event: names.add(event.name),
    )
    booked = sidecar.call("GET", f"/rounds/{results[0].round_id}")
    assert booked["agent"] == "noted-v1"
    assert {step["note"]["why"] for step in booked["steps"] if step["type"] == "action"} == {"cheap"}
    assert {"status", "player_action", "round_result", "decision_closed"} <= names
    assert "decision" not in names


def test_numpy_numbers_and_arrays_are_sent_as_they_read(play):
    results = []
    bets = [
        {"action": "place_bet", "betType": np.str_("red"), "amount": np.float32(1.1)},
        {"action": "place_bet", "betType": "split", "numbers": np.array([1, 2]), "amount": np.int64(2)},
    ]
    assert play(lambda _: bets, ROULETTE, rounds=1, on_result=results.append).refusals == 0
    assert our_bets(results[0]) == [Decimal("1.1"), 2]


def test_run_works_where_a_loop_is_running(sidecar):
    async def cell():
        return Agent(cheapest, BLACKJACK, rounds=3, url=sidecar.url, token=TOKEN).run()

    assert asyncio.run(cell()).rounds == 3


def test_a_person_who_answers_at_the_seat_is_noticed_and_only_one_bets(sidecar, play, caplog):
    results = []

    def close_window(decision):
        until("the warning", lambda: "Another agent" in caplog.text)
        sidecar.call("POST", f"/decisions/{decision.id}/action", {"action": "no_bet"})

    def decide(decision):
        threading.Thread(target=close_window, args=(decision,), daemon=True).start()
        bet = {"action": "place_bet", "betType": "red", "amount": 2}
        sidecar.call("POST", f"/decisions/{decision.id}/action", bet, {"Idempotency-Key": decision.id})
        return cheapest(decision)

    table = sidecar.call("POST", "/lobby", {"gameType": ROULETTE, "pace": "normal", "sitOut": True})["tableId"]
    assert play(decide, tables=table, rounds=1, on_result=results.append).answered_elsewhere == 1
    assert our_bets(results[0]) == [2]


def test_a_hung_callback_is_reported_and_costs_no_turn(play, caplog, monkeypatch):
    monkeypatch.setattr("a2g_agent._callbacks.DECISION_WAIT_SECONDS", 0.05)
    monkeypatch.setattr("a2g_agent._callbacks.HUNG_SECONDS", 0.05)
    monkeypatch.setattr("a2g_agent._user_thread.HUNG_SECONDS", 0.05)
    monkeypatch.setattr("a2g_agent._calls._WAIT_SHARE", 0.01)
    release = threading.Event()
    summary = play(cheapest, BLACKJACK, rounds=5, on_result=lambda _: release.wait(2 * PATIENCE))
    assert (summary.rounds, summary.timeouts, summary.errors) == (5, 0, 1)
    assert "later calls run on other threads" in caplog.text
    assert "on_result() has not returned" in caplog.text


def test_a_slow_last_callback_is_waited_for(play, caplog, monkeypatch):
    monkeypatch.setattr("a2g_agent._callbacks.DECISION_WAIT_SECONDS", 0.05)
    saved = []
    play(
        cheapest,
        BLACKJACK,
        rounds=1,
        on_result=lambda _: saved.append(until("a warning", lambda: "waits for" in caplog.text)),
    )
    assert saved == [True]
