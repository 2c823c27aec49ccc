"""Lost replies, broken streams, restarts and signals, against the real jar."""

import re
import signal
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from a2g_agent import Agent, LostSeat, SidecarError
from harness import BLACKJACK, PATIENCE, ROULETTE, TOKEN, SidecarProcess, cheapest, finish, our_bets, until

# Holds its stake until it is told to go on, so a stop that does not play on would time out.
WAITING_AGENT = """
import pathlib, time
from a2g_agent import Agent

def decide(decision):
    print("asked")
    while not pathlib.Path(__file__).with_name("go").exists():
        time.sleep(0.02)
    return {"action": "place_bet", "amount": 5} if decision.offer("place_bet") else "stand"

print(Agent(decide, "blackjack", name="first", on_seat_lost=print).run())
"""

STUCK_AGENT = """
import threading
from a2g_agent import Agent

Agent(lambda decision: print("asked") or threading.Event().wait(), "blackjack").run()
"""


@pytest.fixture
def waiting_agent(sidecar, relay, tmp_path):
    """An agent's process, in the middle of a round."""
    script = tmp_path / "waiting.py"
    script.write_text(WAITING_AGENT)
    process = sidecar.start_program(script, A2G_SIDECAR_URL=relay.url)
    try:
        assert process.stdout.readline() == "asked\n"
        yield process
    finally:
        process.kill()
        process.communicate()


def test_a_bet_whose_reply_is_lost_is_sent_again_and_played_once(play, relay):
    results = []
    relay.lose_next_reply_to("/action")

    def after_the_retry(result):
        until("the second try", lambda: relay.sent.count(b"/action") >= 2)
        results.append(result)

    play(cheapest, ROULETTE, rounds=1, on_result=after_the_retry, url=relay.url)
    first, second = re.findall(rb"Idempotency-Key: (\S+)", relay.sent)
    assert first == second
    assert our_bets(results[0]) == [1]


def test_a_join_whose_reply_is_lost_is_not_sent_again(play, relay):
    relay.lose_next_reply_to("/join")
    assert play(cheapest, BLACKJACK, rounds=2, url=relay.url).rounds == 2
    assert relay.sent.count(b"/join") == 1


def test_a_broken_stream_resumes_with_no_result_lost_and_no_decision_doubled(play, relay):
    asks, rounds = [], []

    def decide(decision):
        asks.append(decision.id)
        relay.cut_streams()
        until("the stream to be opened again", lambda: len(asks) % 2 or relay.sent.count(b"GET /v1/events") > len(asks))
        return cheapest(decision)

    play(decide, ROULETTE, rounds=8, on_result=lambda r: rounds.append(int(r.payload["roundNumber"])), url=relay.url)
    assert rounds == list(range(rounds[0], rounds[0] + 8))
    assert len(asks) == len(set(asks)) == 8
    assert relay.sent.count(b"Last-Event-ID") == 8


@pytest.mark.parametrize("seat_is_gone", [False, True])
def test_after_a_gap_the_seat_is_checked(sidecar, play, relay, caplog, seat_is_gone):
    lost, first = [], threading.Lock()
    relay.rewrite = lambda data: re.sub(rb"Last-Event-ID: \S+", b"Last-Event-ID: forgotten", data)

    def decide(decision):
        if first.acquire(blocking=False):
            relay.streams_pass.clear()
            relay.cut_streams()
            if seat_is_gone:
                sidecar.call("POST", f"/tables/{decision.table_id}/leave")
            relay.streams_pass.set()
        return cheapest(decision)

    assert play(decide, BLACKJACK, rounds=3, on_seat_lost=lost.append, url=relay.url).rounds == 3
    assert "were missed" in caplog.text
    assert lost == [LostSeat(table_id="blackjack-1", reason="session_lost", rejoining=True)] * seat_is_gone
    assert relay.sent.count(b"/join") == 1 + seat_is_gone


def test_waits_for_a_sidecar_that_is_not_up_and_outlives_its_crash_and_its_stop(tmp_path, caplog):
    sidecar, results, lost = SidecarProcess(tmp_path), [], []
    agent = Agent(cheapest, ROULETTE, on_result=results.append, on_seat_lost=lost.append, url=sidecar.url, token=TOKEN)

    def start_and_see_rounds():
        results.clear()
        sidecar.start()
        until("five rounds", lambda: len(results) >= 5 or run.done())

    with ThreadPoolExecutor() as threads:
        run = threads.submit(agent.run)
        try:
            until("a failed call", lambda: "No sidecar answers" in caplog.text)
            for end in (sidecar.kill, sidecar.terminate):
                start_and_see_rounds()
                end()
            start_and_see_rounds()
            agent.stop()
            assert run.result(PATIENCE).rounds >= 15
            assert sidecar.seats() == []
        finally:
            agent.stop()
            sidecar.kill()
    assert [(seat.reason, seat.rejoining) for seat in lost] == [("session_lost", True), ("shutdown", True)]


def test_waits_out_a_pause_before_joining(sidecar, play, caplog):
    sidecar.call("POST", "/pause")
    with ThreadPoolExecutor() as threads:
        run = threads.submit(play, cheapest, BLACKJACK, rounds=1)
        try:
            until("the refused join", lambda: "PAUSED" in caplog.text)
        finally:
            sidecar.call("POST", "/resume")
        assert run.result().rounds == 1


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGINT])
def test_a_signal_finishes_the_round_and_leaves_only_our_table(sidecar, waiting_agent, relay, tmp_path, number):
    sidecar.call("POST", "/tables/roulette-1/join")
    waiting_agent.send_signal(number)
    until("the leave", lambda: b"afterRound" in relay.sent)
    (tmp_path / "go").touch()
    printed = finish(waiting_agent)
    assert re.fullmatch(r"(asked\n)*rounds 1, net \S+, timeouts 0, refusals 0, errors 0\n", printed)
    assert (sidecar.seats(), b"/drain" in relay.sent) == (["roulette-1"], False)
    sidecar.call("POST", "/tables/roulette-1/leave")


def test_a_second_signal_does_not_wait_for_the_round_but_gives_up_the_seat(sidecar, relay, tmp_path):
    script = tmp_path / "stuck.py"
    script.write_text(STUCK_AGENT)
    with sidecar.start_program(script, A2G_SIDECAR_URL=relay.url) as agent:
        try:
            assert agent.stdout.readline() == "asked\n"
            agent.send_signal(signal.SIGINT)
            until("the leave", lambda: b"afterRound" in relay.sent)
            agent.send_signal(signal.SIGINT)
            assert agent.wait(PATIENCE) == -signal.SIGINT
        finally:
            agent.kill()
    assert sidecar.seats() == []


def test_a_restarted_agent_takes_over_the_seat_and_the_open_decision(sidecar, waiting_agent, play, relay):
    waiting_agent.kill()
    waiting_agent.wait()
    [left_open] = sidecar.call("GET", "/decisions")["decisions"]
    joins, asks, results = sidecar.call("GET", "/history?type=table_joined&limit=1")["entries"], [], []
    options = {"name": "second", "rounds": 2, "on_result": results.append, "url": relay.url}
    play(lambda decision: asks.append(decision.id) or cheapest(decision), BLACKJACK, **options)
    assert asks[0] == left_open["decisionId"]
    assert sidecar.call("GET", "/history?type=table_joined&limit=1")["entries"] == joins
    assert [sidecar.call("GET", f"/rounds/{result.round_id}")["agent"] for result in results] == ["second"] * 2


def test_an_agent_that_is_thinking_keeps_its_seat(sidecar, waiting_agent, play, relay, tmp_path):
    with pytest.raises(SidecarError, match="Another agent plays 'blackjack-1'"):
        play(cheapest, tables="blackjack-1", url=relay.url)
    assert sidecar.seats() == ["blackjack-1"]
    sidecar.call("POST", "/tables/blackjack-1/leave")


def test_a_drain_is_waited_out_and_never_lifted(sidecar, play, relay, caplog):
    sidecar.call("POST", "/drain")
    with ThreadPoolExecutor() as threads:
        run = threads.submit(play, cheapest, BLACKJACK, rounds=1, url=relay.url)
        try:
            until("a few polls", lambda: relay.sent.count(b"/status") > 2)
            assert sidecar.call("GET", "/status")["state"] == "DRAINING"
        finally:
            sidecar.call("DELETE", "/drain")
        assert run.result().rounds == 1
    assert caplog.text.count("is draining, so it joins no table") == 1
