"""Each example, run as a user runs it."""

import json
import re
import signal

import pytest

from harness import BLACKJACK, HOLDEM, ROOT, ROULETTE, finish

MAX_PROMPT_CHARACTERS = 6000


def assert_summary(printed, rounds):
    *results, summary = printed.splitlines()
    assert len(results) == rounds
    assert re.fullmatch(rf"rounds {rounds}, net \S+ \+/- \S+, timeouts 0, refusals 0, errors 0", summary)


def test_the_plain_http_agent_plays_a_thousand_rounds_cleanly(sidecar):
    def faults():
        counters = ("a2g_violations_total", "a2g_server_errors_total", "a2g_actions_rejected_total")
        return [*map(sidecar.metric, counters), sidecar.metric("a2g_decisions_total", "timeout")]

    faults_before, rounds_before = faults(), sidecar.metric("a2g_rounds_total")
    rounds = {HOLDEM: 400, BLACKJACK: 400, ROULETTE: 200}
    agents = {game: sidecar.start_program("examples/agent.py", game, "--rounds", str(rounds[game])) for game in rounds}
    for game, agent in agents.items():
        assert finish(agent).splitlines()[-1].startswith(f"Round {rounds[game]}: net ")
    assert sidecar.metric("a2g_rounds_total") - rounds_before >= 1000
    assert faults() == faults_before


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGINT])
def test_the_plain_http_agent_leaves_when_stopped(sidecar, number):
    agent = sidecar.start_program("examples/agent.py", "--rounds", "0")
    assert agent.stdout.readline() == "Playing blackjack at blackjack-1\n"
    assert sidecar.seats() == ["blackjack-1"]
    agent.send_signal(number)
    finish(agent)
    assert sidecar.seats() == []


@pytest.mark.parametrize(
    ("command", "settings", "hint"),
    [
        (["examples/agent.py", "chess"], {}, "The games are: .*blackjack"),
        (["examples/agent.py"], {"A2G_API_TOKEN": "wrong"}, "401"),
        (["examples/holdem.py"], {"A2G_API_TOKEN": "wrong"}, "UNAUTHORIZED"),
        (["examples/llm.py", BLACKJACK, "--model", "any"], {}, "Set OPENAI_API_KEY"),
    ],
)
def test_an_example_that_cannot_play_says_why(sidecar, command, settings, hint):
    assert re.search(hint, finish(sidecar.start_program(*command, **settings), status=1))


@pytest.mark.parametrize(
    ("command", "rounds"),
    [
        (["examples/minimal.py"], 5),
        (["examples/roulette.py"], 3),
        (["examples/blackjack.py", "--rounds", "200"], 200),
        (["examples/holdem.py", "--rounds", "200"], 200),
    ],
)
def test_an_example_on_the_client_ends_with_its_summary(sidecar, command, rounds):
    assert_summary(sidecar.run_program(*command), rounds)


def test_the_smallest_agent_has_ten_lines():
    assert len((ROOT / "examples" / "minimal.py").read_text().splitlines()) <= 10


def test_a_model_plays_and_is_told_of_its_mistake(sidecar, providers):
    providers.call = lambda number: number == 2 and ("cheat", '{"amount": ')  # the first call only checks the settings
    command = ["examples/llm.py", HOLDEM, "--model", "maker/name", "--provider", "anthropic", "--rounds", "4"]
    summary = sidecar.run_program(*command, **providers.environment).splitlines()[-1]
    assert re.match(r"rounds 4, .*, timeouts 0, refusals 1, errors 0, tokens \d+", summary)
    assert providers.requests[2]["model"] == "maker/name"
    assert "cheat" in providers.requests[2]["messages"][1]["content"]
    assert max(len(json.dumps(request)) for request in providers.requests) < MAX_PROMPT_CHARACTERS


@pytest.mark.parametrize("is_script", [True, False])
def test_a_model_that_keeps_failing_stops_the_agent(sidecar, providers, is_script):
    providers.status = lambda number: 200 if number == 1 else 400
    settings = providers.environment | {"LLM_MODEL": "chat/any"}
    if is_script:
        process = sidecar.start_program("examples/llm.py", HOLDEM, "--model", "any", "--rounds", "0", **settings)
    else:
        process = sidecar.start_command("play", ROOT / "examples/llm.py", "--game", HOLDEM, **settings)
    assert "no playable answer to 3 decisions" in finish(process, status=1)


def test_the_model_agent_names_no_game():
    assert not re.search(r"hold.?em|poker|blackjack|roulette", (ROOT / "examples" / "llm.py").read_text(), re.I)
