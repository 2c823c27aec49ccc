"""What the user's functions see and may do, against the real jar."""

import asyncio
import threading
from collections import Counter
from decimal import Decimal

import pytest

from a2g_agent import Agent, LostSeat, SidecarError
from harness import BLACKJACK, GAMES, HOLDEM, PATIENCE, ROULETTE, TOKEN, SidecarProcess, cheapest, free_port, our_bets


async def cheapest_async(decision):
    await asyncio.sleep(0)
    return cheapest(decision)


@pytest.mark.parametrize("decide", [cheapest, cheapest_async, lambda decision: cheapest_async(decision)])
def test_plays_each_table_for_its_rounds(play, decide):
    results = []
    summary = play(decide, GAMES, rounds=5, on_result=results.append)
    assert Counter(result.game_type for result in results) == dict.fromkeys(GAMES, 5)
    assert summary.rounds == 15
    assert (summary.timeouts, summary.refusals, summary.errors) == (0, 0, 0)


def test_the_net_is_what_the_wallet_gained(sidecar, play):
    before = sidecar.call("GET", "/wallet/balance")["balance"]
    summary = play(cheapest, tables=["blackjack-1", "roulette-1"], rounds=15, buy_in=Decimal("200.50"))
    assert sidecar.call("GET", "/wallet/balance")["balance"] - before == summary.net


def test_a_round_left_by_the_run_before_with_nothing_staked_is_not_counted(play):
    results = []
    for _ in range(3):
        play(cheapest, ROULETTE, rounds=1, on_result=results.append)
    assert [our_bets(result) for result in results] == [[1]] * 3


def test_a_decision_describes_itself(sidecar, play):
    seen = []
    play(lambda decision: seen.append((decision, decision.seconds_left)) or cheapest(decision), ROULETTE, rounds=1)
    [(decision, seconds_left)] = seen
    assert (decision.kind, decision.table_id, decision.default_action) == ("window", "roulette-1", "no_bet")
    assert decision.player_id == sidecar.call("GET", "/status")["walletAddress"]
    assert 0 < decision.seconds_left < seconds_left <= 8
    assert {type(decision.state["chips"]), type(decision.offer("place_bet")["minBet"])} == {Decimal}
    assert decision.offer("fold") is None


def test_with_threads_a_stuck_plain_function_holds_up_no_other_table_and_its_late_answer_is_dropped(play, relay):
    games, asked_again, stuck = [], threading.Event(), []

    def decide(decision):
        if decision.game_type == ROULETTE and not stuck:
            stuck.append(decision)
            asked_again.wait(PATIENCE)
            return {"action": "place_bet", "betType": "black", "amount": 7}
        if decision.game_type == ROULETTE:
            asked_again.set()
        return cheapest(decision)

    summary = play(
        decide, [ROULETTE, BLACKJACK], rounds=3, on_result=lambda r: games.append(r.game_type), url=relay.url, threads=2
    )
    assert games == [BLACKJACK] * 3 + [ROULETTE] * 3
    assert (summary.timeouts, summary.refusals) == (1, 0)
    assert stuck[0].id.encode() not in relay.sent


def test_every_function_runs_on_the_thread_that_runs_the_agent(play):
    threads = set()

    async def on_event(_):
        threads.add(threading.get_ident())

    def decide(decision):
        threads.add(threading.get_ident())
        return cheapest(decision)

    play(decide, GAMES, rounds=3, on_event=on_event, on_result=lambda _: threads.add(threading.get_ident()))
    assert threads == {threading.get_ident()}


def test_an_async_function_is_cancelled_when_its_decision_closes(sidecar, play):
    closed_elsewhere, cancelled = [], asyncio.Event()

    async def decide(decision):
        if closed_elsewhere:
            await cancelled.wait()
            return cheapest(decision)
        closed_elsewhere.append(decision)
        try:
            sidecar.call("POST", f"/decisions/{decision.id}/pass")
            await asyncio.Event().wait()
        finally:
            cancelled.set()

    summary = play(decide, HOLDEM, rounds=4)
    assert (summary.rounds, summary.timeouts, summary.errors) == (4, 0, 0)


@pytest.mark.parametrize(
    ("answer", "code", "hint"),
    [
        ("fly", "ACTION_NOT_AVAILABLE", "place_bet"),
        ({"action": "place_bet", "betType": "red", "amount": 10**6}, "INVALID_PARAMETERS", "amount"),
        ({"amount": 1}, "MALFORMED_REQUEST", "action"),
        ({"action": "place_bet", "amount": float("nan")}, "MALFORMED_REQUEST", "not a number"),
        ({"action": "place_bet", "numbers": {1, 2}}, "MALFORMED_REQUEST", "set"),
        (42, "MALFORMED_REQUEST", "must return"),
    ],
)
def test_asks_again_with_the_refusal(play, answer, code, hint):
    asks, results = [], []

    def decide(decision):
        asks.append(decision)
        return cheapest(decision) if decision.refusal else answer

    summary = play(decide, ROULETTE, rounds=1, on_result=results.append)
    first, second = asks
    assert (second.id, second.refusal.code, second.refusal.answer) == (first.id, code, answer)
    assert hint in second.refusal.message
    assert bool(second.refusal.errors) == (code == "INVALID_PARAMETERS")
    assert (our_bets(results[0]), summary.refusals) == ([1], 1)


def test_a_stake_over_the_limit_may_be_corrected(tmp_path, play):
    limited, codes = SidecarProcess(tmp_path, A2G_LIMITS_MAX_STAKE_PER_ROUND="20"), []

    def decide(decision):
        codes.append(decision.refusal and decision.refusal.code)
        return [{"action": "place_bet", "betType": "red", "amount": 10}] * (2 if decision.refusal else 3)

    with limited:
        assert play(decide, ROULETTE, rounds=1, url=limited.url).rounds == 1
    assert codes == [None, "LIMIT_EXCEEDED"]


def test_passes_after_three_refusals(play):
    asks = []
    summary = play(lambda decision: asks.append(decision.id) or "fly", HOLDEM, rounds=4)
    assert set(Counter(asks).values()) == {3}
    assert (summary.rounds, summary.timeouts, summary.refusals) == (4, 0, len(asks))


@pytest.mark.parametrize(
    ("decide", "raises"),
    [(lambda _: 1 / 0, True), (lambda _: next(iter(())), True), (lambda _: None, False), (lambda _: [], False)],
)
def test_an_exception_or_no_answer_is_a_pass(sidecar, play, caplog, decide, raises):
    before = sidecar.metric("a2g_decisions_total", "passed")
    summary = play(decide, HOLDEM, rounds=4)
    passes = sidecar.metric("a2g_decisions_total", "passed") - before
    assert passes > 0
    assert (summary.rounds, summary.timeouts) == (4, 0)
    assert summary.errors == caplog.text.count("decide() failed") == (passes if raises else 0)


def test_a_failing_callback_is_logged_and_play_goes_on(play, caplog):
    summary = play(cheapest, BLACKJACK, rounds=3, on_result=lambda result: 1 / 0)
    assert (summary.rounds, summary.errors, caplog.text.count("ZeroDivisionError")) == (3, 3, 3)


def test_amounts_reach_the_table_exactly(play, relay):
    amounts, results = [Decimal("2.50"), 1.1 + 2.2, 4], []
    bets = [{"action": "place_bet", "betType": "red", "amount": amount} for amount in amounts]
    with pytest.warns(UserWarning, match="Use Decimal"):
        play(lambda _: bets, ROULETTE, rounds=1, on_result=results.append, url=relay.url)
    assert b'"amount":2.50}' in relay.sent
    assert our_bets(results[0]) == [Decimal("2.5"), Decimal("3.3"), 4]


def test_a_seat_that_the_owner_gave_up_is_reported_and_not_bought_again(sidecar, play):
    lost = []

    def decide(decision):
        sidecar.call("POST", f"/tables/{decision.table_id}/leave")

    play(decide, BLACKJACK, on_seat_lost=lost.append)
    assert lost == [LostSeat(table_id="blackjack-1", reason="left", rejoining=False)]


@pytest.mark.parametrize(
    ("options", "code", "hint"),
    [
        ({"games": "chess"}, "TABLE_NOT_FOUND", "The games are: .*blackjack"),
        ({"tables": "no such table"}, "TABLE_NOT_FOUND", "table"),
        ({"games": BLACKJACK, "token": "wrong"}, "UNAUTHORIZED", "(?i)token"),
        ({"games": BLACKJACK, "url": f"http://127.0.0.1:{free_port()}", "patience": 0}, "UNREACHABLE", "Start it"),
        ({"games": BLACKJACK, "tables": "nowhere"}, "TABLE_NOT_FOUND", "table"),
    ],
)
def test_a_run_that_cannot_work_says_why_and_keeps_no_seat(play, options, code, hint):
    with pytest.raises(SidecarError, match=hint) as raised:
        play(cheapest, **options)
    assert raised.value.code == code


@pytest.mark.parametrize(
    ("options", "hint"),
    [
        ({"games": ()}, "Name a game"),
        ({"threads": 0}, "threads must be"),
        ({"rounds": -1}, "rounds must be"),
        ({"url": "localhost:8080"}, "A2G_SIDECAR_URL"),
        ({"token": f"{TOKEN}\nmore"}, "A2G_API_TOKEN"),
    ],
)
def test_a_wrong_argument_is_named(options, hint):
    with pytest.raises(ValueError, match=hint) as raised:
        Agent(cheapest, **{"games": BLACKJACK, **options}).run()
    assert TOKEN not in str(raised.value)
