"""Joining under a loss limit, against the real jar."""

import signal
from decimal import Decimal

import pytest

from a2g_agent import SidecarError
from harness import BLACKJACK, PATIENCE, ROOT, ROULETTE, SidecarProcess, cheapest, finish, until

LIMIT = 120
BASIC_STRATEGY = ROOT / "examples/blackjack.py"
PROGRAMS = {
    "plain": lambda sidecar: sidecar.start_program("examples/agent.py", "--rounds", "1"),
    "command": lambda sidecar: sidecar.start_command("play", BASIC_STRATEGY, "--game", BLACKJACK, "--rounds", "1"),
}


@pytest.fixture
def limited(tmp_path):
    with SidecarProcess(tmp_path, A2G_LIMITS_DAILY_LOSS=str(LIMIT)) as process:
        until("the loss to be known", lambda: process.call("GET", "/status")["stoppedBy"] is None)
        yield process


def sit(sidecar, buy_in):
    """At the normal pace, where a window stays open for 10 s."""
    table = sidecar.call("POST", "/lobby", {"gameType": ROULETTE, "pace": "normal"})["tableId"]
    sidecar.call("POST", f"/tables/{table}/join", {"buyIn": buy_in})
    return table


def leave_a_bet_behind(sidecar):
    """Its seat's chips count until the wheel has spun and the round is booked."""
    table = sit(sidecar, LIMIT)
    decision = sidecar.call("GET", "/decisions/next?wait=60")["decisionId"]
    sidecar.call("POST", f"/decisions/{decision}/action", {"action": "place_bet", "betType": "red", "amount": 1})
    sidecar.call("POST", f"/tables/{table}/leave")


def test_a_buy_in_shrinks_only_if_it_may_and_the_table_allows(limited, play):
    table = sit(limited, 80)
    with pytest.raises(SidecarError, match="at most 40"):
        play(cheapest, BLACKJACK, max_buy_in=500, url=limited.url)
    with pytest.raises(SidecarError, match="at most 40"):
        play(cheapest, tables="roulette-1", buy_in=100, url=limited.url)
    assert limited.seats() == [table]
    assert play(cheapest, tables="roulette-1", rounds=1, max_buy_in=100, url=limited.url).rounds == 1
    assert limited.call("GET", "/history?type=table_joined&limit=1")["entries"][0]["buyIn"] == Decimal(40)


def test_with_no_loss_limit_a_program_ends_in_one_line_that_names_the_cure(tmp_path):
    with SidecarProcess(tmp_path, A2G_PLAY_WITHOUT_LOSS_LIMIT="false") as sidecar:
        for start in PROGRAMS.values():
            [line] = finish(start(sidecar), status=1).splitlines()
            assert "A2G_LIMITS_DAILY_LOSS" in line
            assert "A2G_PLAY_WITHOUT_LOSS_LIMIT" in line


def test_with_no_room_a_program_ends_in_the_refusals_words(limited):
    sit(limited, 80)
    for start in PROGRAMS.values():
        assert "LIMIT_EXCEEDED: A buyIn of 50" in finish(start(limited), status=1)


@pytest.mark.parametrize("name", PROGRAMS)
def test_a_program_waits_for_a_left_table_and_says_so_once(limited, name):
    leave_a_bet_behind(limited)
    program = PROGRAMS[name](limited)
    printed, complaints = program.communicate(timeout=PATIENCE)
    assert (program.returncode, complaints.count("Waiting up to")) == (0, 1), complaints
    assert printed.splitlines()[-1].startswith(("Round 1: net", "rounds 1, net"))


@pytest.mark.parametrize("name", PROGRAMS)
def test_a_signal_ends_the_wait_with_nothing_bought(limited, name):
    leave_a_bet_behind(limited)
    program = PROGRAMS[name](limited)
    assert "Waiting up to" in program.stderr.readline()
    program.send_signal(signal.SIGINT)
    finish(program)
    assert len(limited.call("GET", "/history?type=table_joined")["entries"]) == 1
