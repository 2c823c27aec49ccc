"""compare and rank as functions, on strategies whose answer is known."""

import decimal
import json
import multiprocessing
import threading
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from unittest.mock import Mock

import distributed
import pandas as pd
import pytest

import a2g_agent
from a2g_agent import RunError, SidecarError
from a2g_agent._verdicts import dealing
from harness import BLACKJACK, HOLDEM, ROULETTE, TOKEN

STANDS = """
    STAND_ON = %d

    def decide(d):
        if d.offer("place_bet"):
            return {"action": "place_bet", "amount": 10}
        return "hit" if d.state["handValue"] < STAND_ON else "stand"
"""
DAYDREAMS = """
    import asyncio, random

    async def decide(d):
        await asyncio.sleep(0)
        return random.choice(list({offer["type"] for offer in d.offers} & {"fold", "check", "call"}))
"""
CALLS = 'def decide(d): return next(name for name in ("check", "call", "all_in") if d.offer(name))'
FOLDS = 'def decide(d): return "fold"'


@pytest.fixture
def call(sidecar):
    def run(function, *arguments, **options):
        return function(*arguments, **{"seed": 1, "url": sidecar.url, "token": TOKEN} | options).to_json()

    yield run
    assert sidecar.call("GET", "/arena")["arenas"] == []


@pytest.fixture
def compare(call, write):
    return lambda a, b, game, **options: call(a2g_agent.compare, write("a.py", a), write("b.py", b), game, **options)


def figures(result):
    largest = [(each["round"], each["difference"]) for each in result["largestDifferences"]]
    return [result[key] for key in ("rounds", "a", "b", "difference", "verdict")], largest


def test_bets_of_equal_worth_are_not_told_apart_and_nothing_is_booked(compare, sidecar):
    bet = 'from a2g_agent import Noted\ndef decide(d): return Noted({"action": "place_bet", "amount": 10, %s}, "why")'
    a, b = bet % '"betType": "straight", "numbers": [17]', bet % '"betType": "even"'
    with decimal.localcontext(decimal.Context(prec=2)):
        result = compare(a, b, ROULETTE, rounds=70, seed=4)
    assert (result["verdict"], result["a"]["raw"]["netPerRound"]) == ("undecided", -10)
    assert float(result["a"]["netPerRound"]) == pytest.approx(-10 / 37, abs=1e-5)
    assert sidecar.call("GET", "/report?agent=a")["rounds"] == 0
    kept = sidecar.call("GET", f"/rounds/{result['largestDifferences'][0]['roundIds']['b'][0]}")
    assert [step["note"] for step in kept["steps"] if step["type"] == "action"] == ["why"]


@pytest.mark.parametrize("head_to_head", [False, True])
def test_the_digits_are_the_same_however_the_work_is_split(compare, head_to_head):
    options = {"rounds": 150, "by": "all", "head_to_head": head_to_head}
    whole = compare(DAYDREAMS, CALLS, HOLDEM, **options)
    assert figures(compare(DAYDREAMS, CALLS, HOLDEM, **options, lanes=16, jobs=2)) == figures(whole)
    assert whole["a"]["errors"] == whole["a"]["refusals"] == 0
    assert float(whole["a"]["bigBlindsPer100"]) == pytest.approx(50 * float(whole["a"]["netPerRound"]))
    assert [group["key"] for group in whole["b"]["by"]["position"]][-2:] == [
        "big blind" if head_to_head else "cutoff",
        "button",
    ]
    for groups in whole["a"]["by"].values():
        net = sum(group["net"] for group in groups) / sum(group["rounds"] for group in groups)
        assert float(net) == pytest.approx(float(whole["a"]["raw"]["netPerRound"]))


def test_answers_that_a_full_reply_left_unplayed_are_sent_again(compare, monkeypatch):
    def two_at_a_time(arena, body):
        answers = json.loads(body)["answers"]
        reply = json.loads(step_raw(arena, json.dumps({"answers": answers[:2]}).encode()))
        reply["refusals"] += [{"decisionId": a["decisionId"], "code": "TOO_MANY", "detail": ""} for a in answers[2:]]
        return json.dumps(reply).encode()

    options = {"rounds": 10, "lanes": 8, "head_to_head": True}  # head to head, this process steps the arena
    whole, step_raw = compare(CALLS, FOLDS, HOLDEM, **options), a2g_agent.Arena.step_raw
    monkeypatch.setattr(a2g_agent.Arena, "step_raw", two_at_a_time)
    assert figures(compare(CALLS, FOLDS, HOLDEM, **options)) == figures(whole)


def test_every_entrant_gets_some_of_the_lanes_that_the_sidecar_has_room_for(call, write, monkeypatch):
    taken, lock = [], threading.Lock()

    def in_a_small_heap(options, **more):
        arena = open_arena(options, **more)
        with lock:
            if more["lanes"] <= (room := 16 - sum(taken)):
                taken.append(more["lanes"])
            else:
                arena.open_raw = Mock(side_effect=SidecarError("TOO_MANY", "", {"remaining": room}))
        return arena

    open_arena = dealing.open_arena
    monkeypatch.setattr(dealing, "open_arena", in_a_small_heap)  # head to head, this process opens the arenas
    files = [write(f"{name}.py", FOLDS) for name in "abc"]
    assert call(a2g_agent.rank, files, HOLDEM, rounds=4, head_to_head=True, lanes=64)["rounds"] == 4
    assert len(taken) == 6


def test_any_executor_stops_at_the_same_verdict(compare):
    def run(**options):
        return compare(STANDS % 17, STANDS % 21, BLACKJACK, rounds=600, until_decided=True, **options)

    alone = run()
    assert (alone["verdict"], alone["stoppedBy"], alone["rounds"] < 300) == ("a", "decided", True)
    with ThreadPoolExecutor(1) as threads:
        assert figures(run(executor=threads, jobs=2, lanes=64)) == figures(alone)
    with ProcessPoolExecutor(2, multiprocessing.get_context("fork")) as processes:
        assert figures(run(executor=processes, lanes=64)) == figures(alone)
    with distributed.Client(n_workers=1, threads_per_worker=2, dashboard_address=None, host="127.0.0.1") as cluster:
        assert figures(run(executor=cluster.get_executor(), jobs=2, lanes=64)) == figures(alone)


def test_equal_strategies_stop_at_the_tolerance(compare):
    result = compare(STANDS % 17, STANDS % 17, BLACKJACK, until_decided=True, tolerance=0.5)
    assert (result["verdict"], result["stoppedBy"]) == ("undecided", "tolerance")
    assert -0.5 <= result["difference"]["low"] < -0.4


@pytest.mark.parametrize("callback", ["", "def on_result(result): log(result.payload, result.table_id, 'result')"])
def test_a_strategy_sees_one_round_at_a_time_in_order_at_one_table(compare, tmp_path, callback):
    source = f"""
        import pathlib
        FILE = pathlib.Path(__file__).with_name("log").open("w")
        def log(state, table, what): print(state["handId"].split("-")[-1], table, what, file=FILE)
        def decide(d):
            log(d.state, d.table_id, "decision")
            return "check" if d.offer("check") else "call" if d.state["holeCards"][0]["rank"] > 10 else "fold"
        {callback}
    """
    compare(source, FOLDS, HOLDEM, rounds=100)
    lines = [line.split() for line in (tmp_path / "log").read_text().splitlines()]
    assert len(lines) > 100
    assert lines == sorted(lines, key=lambda line: (int(line[0]), line[2]))
    assert len({table for _, table, _ in lines}) == 1


def test_the_round_so_far_is_the_same_whether_or_not_it_was_asked_for_ahead(compare, tmp_path):
    source = """
        import json, pathlib, pickle
        FILE = pathlib.Path(__file__).with_suffix(".log").open("w")
        def decide(d):
            if d.state["communityCards"]:
                steps = pickle.loads(pickle.dumps(d)).round["steps"]
                shown = [[s["type"], s.get("action"), s.get("payload")] for s in steps]
                print(json.dumps(shown, default=str), file=FILE)
            return "check" if d.offer("check") else "call"
    """
    listens = (
        "\n        def on_event(event): print(event.name, file=EVENTS)\n        EVENTS = open(FILE.name + 's', 'w')"
    )
    result = compare(source, source + listens, HOLDEM, rounds=20)
    assert result["a"]["errors"] == result["b"]["errors"] == 0
    assert (tmp_path / "a.log").read_text() == (tmp_path / "b.log").read_text()
    kinds = [kind for kind, _, _ in json.loads((tmp_path / "a.log").read_text().splitlines()[0])]
    assert (kinds[-1], {"action", "decision_closed", "player_action", "table_update"} < set(kinds)) == (
        "decision",
        True,
    )
    assert (tmp_path / "b.logs").read_text().count("round_result") == 20


def test_lanes_have_many_async_decisions_in_flight(compare):
    source = """
        import asyncio
        waiting, full = [], asyncio.Event()
        async def decide(d):
            waiting.append(d.table_id)
            if len(set(waiting)) == 20:
                full.set()
            await full.wait()
    """
    assert compare(source, "def decide(d): pass", ROULETTE, rounds=40, lanes=20, timeout=10)["a"]["timeouts"] == 0


@pytest.mark.parametrize("head_to_head", [False, True])
def test_files_share_no_process_and_keep_their_thread(compare, head_to_head):
    source = """
        import builtins, decimal, os, sqlite3, threading
        assert not hasattr(builtins, "was_here")
        builtins.was_here = decimal.getcontext().prec = 1
        os.chdir("/")
        database = sqlite3.connect(":memory:")
        def decide(d):
            assert threading.active_count() == 1 and database.execute("select 1")
            os.write(1, b"noise")
            return "fold"
    """
    options = {"rounds": 25, "head_to_head": head_to_head}
    assert figures(compare(source, source, HOLDEM, **options)) == figures(compare(FOLDS, FOLDS, HOLDEM, **options))


def test_a_file_may_ask_for_a_decisions_tools(compare, sidecar):
    source = f"""
        from a2g_agent import Sidecar
        async def decide(d):
            async with Sidecar("{sidecar.url}", "{TOKEN}") as sidecar:
                return (await sidecar.tools(d.id))[0]["name"]
    """
    result = compare(source, FOLDS, HOLDEM, rounds=5)
    assert (result["a"]["errors"], result["roundsThatDiffered"]) == (0, 0)


def test_refusals_and_timeouts_are_counted_and_the_default_is_played(compare):
    stubborn = 'def decide(d): return {"action": "place_bet", "betType": "red", "amount": 10**9}'
    slow = """
        import asyncio, time
        def decide(d):
            return {1: lambda: time.sleep(999), 2: lambda: asyncio.sleep(999)}.get(d.state["roundNumber"], list)()
    """
    result = compare(stubborn, slow, ROULETTE, rounds=4, timeout=1)
    assert [result["a"]["refusals"], result["b"]["timeouts"], result["roundsThatDiffered"]] == [12, 2, 0]


def test_a_strategy_counts_its_own_figures_and_may_stop_the_run(compare):
    source = """
        import time
        from a2g_agent import this_run
        def decide(d):
            time.sleep(0.01)
            this_run.count("tokens", 10)
            if this_run.total("tokens") >= 1000:
                this_run.stop("no tokens left")
    """
    alone = compare(source, "def decide(d): pass", ROULETTE)
    assert (alone["rounds"], alone["a"]["counters"], alone["b"]["counters"]) == (100, {"tokens": 1000}, {})
    assert (alone["stoppedBy"], alone["stopReason"]) == ("strategy", "a: no tokens left")
    assert 1000 <= compare(source, "def decide(d): pass", ROULETTE, jobs=2)["a"]["counters"]["tokens"] < 1500


def test_a_run_goes_on_from_its_folder_even_after_a_torn_line(compare, tmp_path):
    def run(stand_on=15, **options):
        return compare(STANDS % stand_on, STANDS % 17, BLACKJACK, by="all", **options)

    out = tmp_path / "out"
    seed = run(rounds=100, out=out, seed=None)["seed"]
    deals = out / "deals.csv"
    deals.write_bytes(b"\xef\xbb\xbf" + deals.read_bytes().replace(b"\n", b"\r\n") + b"101,-1")
    resumed = run(rounds=200, out=out, seed=None)
    assert figures(resumed) == figures(run(rounds=200, seed=seed))
    table = pd.read_csv(deals)
    assert list(table.deal) == list(range(1, 201))
    assert (table.b_net - table.b_luck).mean() == pytest.approx(float(resumed["b"]["netPerRound"]))
    with pytest.raises(RunError, match=r'another run: see "files"'):
        run(16, out=out, seed=None)


def test_a_folder_takes_one_run_at_a_time(compare, tmp_path):
    def run(folder, **options):
        return compare(CALLS, FOLDS, HOLDEM, rounds=20, out=folder, **options)

    def start_another(*_):
        with pytest.raises(RunError, match="Another run is writing to"):
            run(tmp_path / "out" / ".." / "out")
        tries.append(1)

    tries = []
    run(tmp_path / "out", on_progress=start_another)
    assert tries
    assert list(pd.read_csv(tmp_path / "out" / "deals.csv").deal) == list(range(1, 21))


def test_a_folder_takes_a_mended_file_before_the_first_deal_and_no_changed_helper_after(compare, write, tmp_path):
    def run(source, rounds):
        return compare(source, FOLDS, HOLDEM, rounds=rounds, out=tmp_path / "out")["rounds"]

    helper = write("chart.py", FOLDS)
    with pytest.raises(RunError, match="could not be loaded"):
        run("from chrat import decide", 5)
    assert [run("from chart import decide", rounds) for rounds in (5, 10)] == [5, 10]
    assert list(json.loads((tmp_path / "out" / "run.json").read_text())["helpers"]) == [str(helper)]
    write("chart.py", CALLS)
    with pytest.raises(RunError, match=r"chart\.py has changed"):
        run("from chart import decide", 15)


@pytest.mark.parametrize(
    "source",
    [
        "import numpy\nW = numpy.random.rand(15)\ndef dice(d): return W[int(d.state['holeCards'][0]['rank'])] < 0.5",
        "def dice(d):\n    import numpy\n    return numpy.random.rand() < 0.5",
    ],
)
def test_numpy_is_seeded_whenever_a_file_imports_it(compare, source):
    source += """
import asyncio
async def decide(d):
    await asyncio.sleep(0)
    return "all_in" if dice(d) else "fold"
"""
    whole = compare(source, source, HOLDEM, rounds=30)
    assert (whole["roundsThatDiffered"], whole["a"]["errors"]) == (0, 0)
    assert figures(compare(source, source, HOLDEM, rounds=30, lanes=4, jobs=2)) == figures(whole)


def test_a_street_is_reached_though_the_rival_folds_before_our_turn(compare):
    gives_up = 'def decide(d): return "fold" if d.state["communityCards"] else "check" if d.offer("check") else "call"'
    result = compare(CALLS, gives_up, HOLDEM, rounds=5, head_to_head=True, by="street")
    assert [[(g["key"], g["rounds"]) for g in result[side]["by"]["street"]] for side in "ab"] == [[("flop", 10)]] * 2


def test_rank_names_a_best_only_if_it_beats_every_other(call, write):
    def rank(*values):
        return call(a2g_agent.rank, write("bot.py", STANDS % 0), BLACKJACK, {"STAND_ON": values}, lanes=64)

    result = rank(19, 16, 21)
    assert [each["settings"]["STAND_ON"] for each in result["entrants"]] == [16, 19, 21]
    assert result["best"] == {"name": "bot", "settings": {"STAND_ON": 16}}
    assert rank(16, 16, 21)["best"] is None


def test_a_round_robin_sums_to_nothing(call, write):
    files = write("folds.py", FOLDS), write("calls.py", CALLS), write("dreams.py", DAYDREAMS)
    entrants = call(a2g_agent.rank, files, HOLDEM, rounds=100, head_to_head=True, lanes=50)["entrants"]
    assert [each["name"] for each in entrants] == ["calls", "dreams", "folds"]
    assert float(sum(each["raw"]["netPerRound"] for each in entrants)) == pytest.approx(0, abs=1e-9)


def test_head_to_head_needs_a_game_whose_players_meet(compare):
    with pytest.raises(RunError, match="blackjack is not one"):
        compare(CALLS, CALLS, BLACKJACK, head_to_head=True)


@pytest.mark.parametrize(
    ("options", "hint"),
    [
        ({"rounds": 1}, "--rounds"),
        ({"lanes": 0}, "--lanes"),
        ({"tolerance": 1}, "--until-decided"),
        ({"by": "street"}, "total or dealer"),
    ],
)
def test_a_bad_option_is_named(options, hint):
    with pytest.raises(ValueError, match=hint):
        a2g_agent.compare("a.py", "b.py", BLACKJACK, **options)
