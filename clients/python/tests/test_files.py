"""A file works under play and replay as it does under python."""

import json
import os
import subprocess
import sys
import textwrap
from decimal import Decimal

import pytest

from a2g_agent._commands.recorded import with_numbers
from harness import BLACKJACK, PATIENCE, ROOT, finish

DECIDE = """
    def move(decision, stake=5):
        return {"action": "place_bet", "amount": stake} if decision.offer("place_bet") else "stand"
    decide = move
"""
RUN = """
    if __name__ == "__main__":
        from a2g_agent import Agent
        print(Agent(decide, "blackjack", rounds=3, on_result=on_result).run())
"""


@pytest.fixture
def write(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def file(name, *parts):
        (tmp_path / name).write_text("".join(map(textwrap.dedent, parts)), encoding="utf-8")
        return tmp_path / name

    return file


def start(sidecar, file, *more, rounds=3):
    return sidecar.start_command("play", file.name, "--game", BLACKJACK, "--rounds", str(rounds), *more)


def loaded(file, settings=None):
    """What decide gives in a process that has loaded the file, or why it could not."""
    code = f"""
        from a2g_agent._strategy import LoadError, load
        try:
            print(load({file.name!r}, {settings!r}).decide(None))
        except LoadError as error:
            print(error)
    """
    environment = os.environ | {"PYTHONPATH": str(ROOT / "clients" / "python" / "src")}
    # Without the working folder on the path, as under the installed command.
    command = [sys.executable, "-c", "import sys; del sys.path[0]\n" + textwrap.dedent(code)]
    return subprocess.check_output(command, env=environment, text=True, timeout=PATIENCE).strip()


def test_a_file_has_what_python_gives_it(write):
    write("calendar.py", "DAYS = 3")
    write("chart.txt", "17")
    file = write(
        "random.py",
        """
        from __future__ import annotations
        import argparse, calendar, dataclasses, os, random, typing

        @dataclasses.dataclass
        class Seat:
            limit: typing.ClassVar[int] = 1
            next: Seat | None = None

        parser = argparse.ArgumentParser()
        parser.add_argument("--stake", default=5)
        chart = open("chart.txt").read()
        os.chdir("/")

        def decide(_):
            return parser.parse_args().stake, chart, calendar.DAYS, Seat(), os.path.exists(__file__), random.choice([1])

        if "__main__" == __name__:
            raise SystemExit
        """,
    )
    file.write_bytes(b"\xef\xbb\xbf" + file.read_bytes().replace(b"\n", b"\r\n"))
    assert loaded(file) == "(5, '17', 3, Seat(next=None), True, 1)"


def test_settings_come_before_what_depends_on_them_in_a_spawned_process_too(write):
    file = write(
        "tuned.py",
        """
        import multiprocessing
        from decimal import Decimal
        from a2g_agent import Agent

        SHARE: Decimal = Decimal("0.5")
        LOW, HIGH = 1, 2
        HIGH = HIGH * 10
        STAKE = SHARE * HIGH

        def stake():
            return STAKE

        def decide(_):
            with multiprocessing.get_context("spawn").Pool(1) as pool:
                return STAKE, pool.apply(stake)

        Agent(decide, "blackjack", url="not to be used").run()
        """,
    )
    assert loaded(file, {"SHARE": 0.1, "HIGH": 3}) == "(Decimal('3.0'), Decimal('3.0'))"
    assert loaded(file, {"SHAER": 1}).endswith("no SHAER at its top level. It assigns HIGH, LOW, SHARE, STAKE.")


def test_pickles_and_a_connection_work_under_both_python_and_play(sidecar, write):
    top = """
        import atexit, multiprocessing, pathlib, pickle, sqlite3

        class Memory:
            rounds = 0

        FILE = pathlib.Path("memory.pkl")
        memory = pickle.loads(FILE.read_bytes()) if FILE.exists() else Memory()
        atexit.register(lambda: FILE.write_bytes(pickle.dumps(memory)) and print("remembers", memory.rounds))
        db = sqlite3.connect(":memory:")

        def on_result(result):
            with multiprocessing.get_context("fork").Pool(1) as pool:
                memory.rounds += pool.apply(abs, db.execute("select 1").fetchone())

        class Decider:
            async def __call__(self, decision):
                return move(decision, *db.execute("select 5").fetchone())
    """
    file = write("learner.py", top, DECIDE, "decide = Decider()", RUN)
    assert sidecar.run_program(file).endswith("errors 0\nremembers 3\n")
    assert finish(start(sidecar, file)).endswith("errors 0\nremembers 6\n")
    assert sidecar.run_program(file).endswith("errors 0\nremembers 9\n")


def test_the_files_decimal_context_is_its_own(sidecar, write):
    top = """
        import decimal
        for context in decimal.getcontext(), decimal.DefaultContext:
            context.prec, context.traps[decimal.Inexact] = 2, True
        def decide(decision):
            assert decimal.getcontext().prec == 2
            return move(decision, decimal.Decimal(125))
    """
    *rounds, summary = finish(start(sidecar, write("cents.py", DECIDE, top), "--buy-in", "2000", rounds=9)).splitlines()
    assert Decimal(summary.split()[3]) == sum(Decimal(line.split(": ")[1]) for line in rounds)
    assert summary.endswith("errors 0")


@pytest.mark.parametrize(
    ("source", "more", "status", "message"),
    [
        ("def on_result(_): sys.exit('enough')", [], 1, "enough\n"),
        ("async def on_result(_): sys.exit(3)", [], 3, ""),
        ("def decide(d): return move(d) if d.offer('place_bet') else sys.exit(4)", [], 4, ""),
        ("def on_event(e): e.name == 'round_result' and sys.exit(5)", ["--threads", "2"], 5, ""),
    ],
)
def test_sys_exit_leaves_the_seat_and_ends_with_its_message_and_code(sidecar, write, source, more, status, message):
    file = write("stopper.py", DECIDE, "import sys\n", source)
    assert finish(start(sidecar, file, *more, rounds=0), status) == message
    assert sidecar.seats() == []


def test_a_replay_of_an_unchanged_file_differs_in_nothing_and_its_json_is_whole(sidecar, write):
    file = write(
        "doubler.py",
        DECIDE,
        """
        import asyncio, atexit, os
        from a2g_agent import Sidecar

        stake, moves = 5, 0
        print("loading")
        atexit.register(print, "done")

        def on_result(result):
            global stake
            stake = min(stake * 2, 40) if result.net < 0 else 5

        async def on_event(event):
            global moves
            moves += event.name in ("player_action", "round_result")

        async def tools(decision):
            async with Sidecar() as sidecar:
                return [tool["action"] for tool in await sidecar.tools(decision.id, "openai")]

        def decide(decision):
            os.write(1, b"thinking")
            assert asyncio.run(tools(decision)) == [offer["type"] for offer in decision.offers]
            return move(decision, stake + moves % 7) if decision.refusal else "fly"
        """,
    )
    assert "errors 0" in finish(start(sidecar, file, "--buy-in", "2000", rounds=12))
    outcome = json.loads(finish(sidecar.start_command("replay", file, "--agent", "doubler", "--limit", "12", "--json")))
    assert (outcome["rounds"], outcome["errors"], outcome["differences"]) == (12, 0, [])
    assert outcome["decisions"] > 12


def test_a_replay_reads_long_amounts_as_numbers_and_long_ids_as_text():
    long = "1" + "0" * 18
    step = {"chips": long, "bets": [f"-{long}.5"], "handId": long, "pocket": "00", "serverSeed": long}
    assert with_numbers(step) == step | {"chips": Decimal(long), "bets": [Decimal(f"-{long}.5")]}


def test_the_smallest_example_does_not_repeat_a_refused_bet(write):
    ask = """
        from a2g_agent import Refusal
        offers, minimal = [{"type": "place_bet", "minBet": 5}], decide
        refusals = None, Refusal(code="LIMIT_EXCEEDED", message="Over the limit")
        decide = lambda _: [minimal(Decision(state={}, offers=offers, refusal=each)) for each in refusals]
    """
    source = (ROOT / "examples" / "minimal.py").read_text().partition("print(")[0]
    assert loaded(write("asked.py", source, ask)) == "[{'action': 'place_bet', 'amount': 5}, None]"
