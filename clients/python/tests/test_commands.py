"""The a2g-agent command, run as a user runs it."""

import json
import os
import re
import signal
from decimal import Decimal

import pytest

from harness import BLACKJACK, GAMES, HOLDEM, ROOT, ROULETTE, SidecarProcess, finish, free_port, until

CALLER = """
    def decide(decision):
        if bet := decision.offer("place_bet"):
            return {"action": "place_bet", "amount": bet["minBet"]} | ({"betType": "red"} if "betTypes" in bet else {})
        return next(name for name in ("check", "call", "stand", "fold") if decision.offer(name))
"""
RED = """
    def decide(decision):
        return {"action": "place_bet", "betType": "red", "amount": %d}
"""
AT_RANDOM = """
    import random

    def decide(decision):
        print("thinking")
        return random.choice([offer["type"] for offer in decision.offers if offer["type"] in ("fold", "check", "call")])
"""
BY_NUMPY = """
    import numpy as np

    def decide(decision):
        amount = np.random.randint(0, 9)
        return {"action": "place_bet", "betType": "red", "amount": amount} if amount else decision.default_action
"""
OWN_DICE = """
    import random

    dice = random.Random(7)

    def decide(decision):
        return dice.choice([offer["type"] for offer in decision.offers if offer["type"] in ("fold", "check", "call")])
"""
TIGHT = ROOT / "examples" / "holdem.py"


def compare(sidecar, a, b, game, *more, rounds=60):
    command = sidecar.start_command(
        "compare", a, b, "--game", game, "--rounds", str(rounds), "--seed", "1", "--json", *more
    )
    return json.loads(finish(command, may_trace=True))


@pytest.mark.parametrize(
    ("game", "source"),
    [*((game, CALLER) for game in GAMES), (HOLDEM, AT_RANDOM), (ROULETTE, BY_NUMPY)],
    ids=[*GAMES, "random", "numpy"],
)
def test_a_strategy_against_itself_differs_by_nothing(sidecar, write, game, source):
    file = write("same.py", source)
    result = compare(sidecar, file, file, game)
    assert set(result["difference"].values()) == {0}
    assert (result["rounds"], result["verdict"]) == (60, "undecided")
    assert result["a"]["raw"]["standardError"] == result["b"]["raw"]["standardError"] > 0


def test_a_change_to_few_hands_is_measured_five_times_as_finely(sidecar, write):
    changed = write(
        "changed.py",
        """
        import holdem

        def decide(decision):
            is_low_pair = holdem.ranks(decision.state["holeCards"]) in ([2, 2], [3, 3], [4, 4])
            return "fold" if is_low_pair and decision.offer("call") else holdem.decide(decision)
        """.replace("import holdem", f"import sys; sys.path.append({str(TIGHT.parent)!r}); import holdem"),
    )
    result = compare(sidecar, TIGHT, changed, HOLDEM, rounds=1500)
    assert 0 < 5 * result["difference"]["standardError"] <= min(result[side]["raw"]["standardError"] for side in "ab")
    largest = result["largestDifferences"][0]
    nets = [sidecar.call("GET", f"/rounds/{largest['roundIds'][side][0]}")["net"] for side in "ab"]
    assert float(nets[1] - nets[0]) == largest["difference"]
    assert (
        result["consoleUrl"] == f"{sidecar.url}/#/compare/{largest['roundIds']['a'][0]}/{largest['roundIds']['b'][0]}"
    )


def test_a_strategy_that_raises_does_not_look_like_one_that_folds(sidecar, write, tmp_path):
    files = write("folds.py", "decide = lambda _: 'fold'"), write("raises.py", "decide = lambda _: 1 / 0")
    command = sidecar.start_command("compare", *files, "--game", HOLDEM, "--rounds", "30", "--plot", tmp_path / "d.png")
    printed = finish(command, may_trace=True)
    assert re.search(r"a: folds .* 0 +0 +0\nb: raises .* [1-9]\d* +0 +0\n", printed)
    assert "Warning: b had errors" in printed
    assert (tmp_path / "d.png").read_bytes().startswith(b"\x89PNG")


@pytest.mark.parametrize(
    "source", ["from lib.bets import decide", "def decide(d):\n import lib.bets\n return lib.bets.decide(d)"]
)
def test_each_side_has_its_own_helpers(sidecar, write, source):
    for folder, amount in (("old", 1), ("new", 3)):
        write(f"{folder}/lib/bets.py", RED % amount)
    result = compare(sidecar, write("old/agent.py", source), write("new/agent.py", source), ROULETTE)
    assert [result[side]["netPerRound"] for side in "ab"] == pytest.approx([-1 / 37, -3 / 37], abs=1e-5)


def test_a_hung_callback_is_counted_and_loses_no_round(sidecar, write):
    hangs = write("hangs.py", CALLER + "\n    import time\n    on_result = lambda _: time.sleep(9999)")
    result = compare(sidecar, write("caller.py", CALLER), hangs, BLACKJACK, "--timeout", "2")
    assert (result["rounds"], result["b"]["errors"], result["difference"]["netPerRound"]) == (60, 1, 0)


def test_head_to_head_has_no_bot_and_plays_each_deal_from_both_seats(sidecar, write):
    caller = write("caller.py", CALLER)
    same = compare(sidecar, *[write("dice.py", OWN_DICE)] * 2, HOLDEM, "--head-to-head")
    assert same["a"]["netPerRound"] == same["difference"]["standardError"] == 0

    result = compare(sidecar, write("folder.py", "decide = lambda _: 'fold'"), caller, HOLDEM, "--head-to-head")
    assert [result[side]["raw"]["netPerRound"] for side in "ab"] == [-1.5, 1.5]
    assert result["verdict"] == "b"
    steps = sidecar.call("GET", f"/rounds/{result['largestDifferences'][0]['roundIds']['a'][0]}")["steps"]
    [ended] = [step for step in steps if step["type"] == "result"]
    assert [player["playerId"][:2] for player in ended["payload"]["players"]] == ["0x", "0x"]


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGINT])
def test_a_signal_gives_the_result_so_far_and_leaves_nothing_behind(sidecar, write, tmp_path, number):
    hangs = """
    import os, pathlib, time

    def on_result(result):
        if result.payload["handId"].endswith("-120"):
            pathlib.Path(__file__).with_name("pid").write_text(str(os.getpid()))
            time.sleep(9999)
    """
    file, pid = write("hangs.py", CALLER + hangs), tmp_path / "pid"
    command = sidecar.start_command("compare", write("caller.py", CALLER), file, "--game", BLACKJACK, "--json")
    until("the file to hang", lambda: pid.exists() and pid.read_text())
    command.send_signal(number)
    result = json.loads(finish(command))
    assert (result["stoppedBy"], 2 <= result["rounds"] < 120) == ("interrupt", True)
    assert sidecar.call("GET", "/arena")["arenas"] == []
    with pytest.raises(ProcessLookupError):
        os.kill(int(pid.read_text()), 0)


def test_rank_prints_a_grid_and_where_the_money_goes(sidecar, write):
    source = """
        STAND_ON, STAKE = 0, 0

        def decide(d):
            if d.offer("place_bet"):
                return {"action": "place_bet", "amount": STAKE}
            return "hit" if d.state["handValue"] < STAND_ON else "stand"
    """
    grid = "--set", "STAND_ON=21,17", "--set", "STAKE=5,50"
    command = sidecar.start_command("rank", write("bot.py", source), *grid, "--game", BLACKJACK, "--seed", "1", "--by")
    printed = finish(command)
    assert re.search(r"^4: bot STAND_ON=21 STAKE=50 +-\d", printed, re.MULTILINE)
    assert "allowing for 4 entrants" in printed
    assert re.search(r"^hard 16 +\d+ +-\d", printed, re.MULTILINE)


def test_a_switch_is_set_in_any_case_and_never_to_text(sidecar, write):
    file = write("bot.py", 'PLAYS = True\ndef decide(d): return "all_in" if PLAYS else "fold"')

    def rank(values):
        return sidecar.start_command("rank", file, "--set", values, "--game", HOLDEM, "--rounds", "9", "--json")

    nets = {e["settings"]["PLAYS"]: e["netPerRound"] for e in json.loads(finish(rank("PLAYS=true,false")))["entrants"]}
    assert nets[True] != nets[False]
    assert "set it to True or False" in finish(rank("PLAYS=yes,no"), 1)


def test_compare_refuses_a_server_that_is_no_practice_house(tmp_path, write):
    settings = {"A2G_SERVER_URL": f"http://127.0.0.1:{free_port()}", "A2G_WALLET_THROWAWAY": "true"}
    file = write("caller.py", CALLER)
    with SidecarProcess(tmp_path, until_state="CONNECTING", **settings) as real:
        assert "only at a practice house" in finish(real.start_command("compare", file, file, "--game", HOLDEM), 1)


@pytest.mark.parametrize(
    ("source", "game", "hint"),
    [
        ("x = 1", HOLDEM, "has no decide"),
        ("def decide(:", HOLDEM, "SyntaxError"),
        (CALLER, "chess", HOLDEM),
        ("import sys\nasync def decide(d): sys.exit('enough')", HOLDEM, "ended the run with sys.exit('enough')"),
        ("import os\ndef decide(d): os._exit(7)", HOLDEM, "ended with status 7"),
    ],
    ids=["no decide", "no Python", "no game", "exit", "crash"],
)
def test_compare_says_what_is_wrong(sidecar, write, source, game, hint):
    file = write("wrong.py", source)
    assert finish(sidecar.start_command("compare", file, file, "--game", game), 1).count(hint) == 1
    assert sidecar.call("GET", "/arena")["arenas"] == []


def test_what_was_played_is_reported_and_can_be_replayed(sidecar, write):
    def run(*arguments):
        return finish(sidecar.start_command(*arguments))

    played = run("play", ROOT / "examples" / "minimal.py", "--game", BLACKJACK, "--rounds", "30", "--name", "v1")
    assert "rounds 30, " in played
    report = json.loads(run("report", "--agent", "v1", "--json"))
    assert Decimal(re.search(r"net (\S+)", played)[1]) == Decimal(str(report["net"]))
    assert re.search(r"^v1 +30 ", run("report", "--by", "agent"), re.MULTILINE)

    sent = sidecar.metric("a2g_decisions_total")
    assert run("replay", ROOT / "examples" / "minimal.py", "--agent", "v1").startswith("0 of ")
    differences = json.loads(run("replay", write("stands.py", CALLER), "--agent", "v1", "--json"))["differences"]
    assert {(each["recorded"][0]["action"], len(each["replayed"])) for each in differences} == {("hit", 1)}
    assert sidecar.metric("a2g_decisions_total") == sent
