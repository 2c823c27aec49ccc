"""Which seat an agent takes, which rounds it counts, and how it leaves, against the real jar."""

import asyncio

import pytest

from a2g_agent import Agent, SidecarError
from harness import BLACKJACK, HOLDEM, PATIENCE, ROULETTE, TOKEN, SidecarProcess, cheapest, finish, until


def open_table(sidecar, game, **options):
    return sidecar.call("POST", "/lobby", {"gameType": game, **options})["tableId"]


def test_agents_that_start_together_get_a_table_each(sidecar):
    open_table(sidecar, BLACKJACK)
    tables = [], []

    async def both():
        options = {"rounds": 20, "url": sidecar.url, "token": TOKEN}
        agents = [Agent(cheapest, BLACKJACK, on_result=seen.append, **options) for seen in tables]
        return await asyncio.gather(*(agent.run_async(handle_signals=False) for agent in agents))

    summaries = asyncio.run(asyncio.wait_for(both(), PATIENCE))
    assert [(summary.rounds, summary.answered_elsewhere) for summary in summaries] == [(20, 0)] * 2
    assert tables[0][0].table_id != tables[1][0].table_id


def test_a_seat_that_another_program_answers_is_left_alone(sidecar, play):
    open_table(sidecar, BLACKJACK)
    other, results = sidecar.start_program("examples/agent.py", "--rounds", "0"), []
    try:
        assert other.stdout.readline() == "Playing blackjack at blackjack-1\n"
        with pytest.raises(SidecarError, match="Another agent plays"):
            play(cheapest, tables="blackjack-1")
        play(cheapest, BLACKJACK, rounds=1, on_result=results.append)
        assert results[0].table_id != "blackjack-1"
        assert "blackjack-1\n" not in sidecar.run_program("examples/agent.py", "--rounds", "1")
        assert sidecar.seats() == ["blackjack-1"]
    finally:
        other.terminate()
        finish(other)


def test_with_no_table_of_its_own_an_agent_says_how_to_open_one(tmp_path):
    with SidecarProcess(tmp_path) as sidecar:
        open_table(sidecar, BLACKJACK, rounds=5)
        other = sidecar.start_program("examples/blackjack.py", "--rounds", "0")
        try:
            until("a seat", sidecar.seats)
            for script in ("examples/blackjack.py", "examples/agent.py"):
                assert "POST /v1/lobby" in finish(sidecar.start_program(script), status=1)
        finally:
            other.terminate()
            finish(other)


def test_a_seat_that_nobody_answers_is_taken_over_before_its_decision_runs_out(sidecar, play):
    open_table(sidecar, HOLDEM)
    table, results = open_table(sidecar, HOLDEM), []
    sidecar.call("POST", f"/tables/{table}/join")
    play(cheapest, HOLDEM, rounds=1, on_result=results.append)
    assert results[0].table_id == table
    closes = sidecar.call("GET", f"/history?tableId={table}&type=decision_closed")["entries"]
    assert closes[-1]["reason"] == "answered"


def test_a_round_that_was_sat_out_is_not_counted(sidecar, play):
    table, asks, results = open_table(sidecar, ROULETTE), [], []

    def decide(decision):
        asks.append(decision)
        return cheapest(decision) if len(asks) > 1 else None

    assert play(decide, tables=table, rounds=2, on_result=results.append).rounds == 2
    assert [result.round_id for result in results] == [ask.round["roundId"] for ask in asks[1:3]]
    assert len(sidecar.call("GET", f"/rounds?tableId={table}")["rounds"]) == 2


@pytest.mark.parametrize("game", [BLACKJACK, ROULETTE])
def test_a_stop_between_rounds_stakes_nothing_more(sidecar, game):
    table, lost = open_table(sidecar, game), []

    def stop_once_asked_again(_):
        until("the next round", lambda: sidecar.call("GET", f"/tables/{table}")["decisionId"])
        agent.stop()

    options = {"on_result": stop_once_asked_again, "on_seat_lost": lost.append, "url": sidecar.url, "token": TOKEN}
    agent = Agent(cheapest, tables=table, **options)
    assert (agent.run().rounds, agent.summary.errors, lost) == (1, 0, [])
    actions = sidecar.call("GET", f"/history?tableId={table}&type=action")["entries"]
    assert len({action["roundId"] for action in actions}) == 1
