"""Times the books at several sizes, under a 128 MB heap. Each size is a made-up history that the sidecar books."""

import argparse
import contextlib
import http.client
import json
import random
import statistics
import tempfile
import threading
import time
from datetime import UTC, datetime, timedelta
from pathlib import Path

from player import OUTAGE, call
from rig import Jvm, background, free_port

KEY, WALLET = "0" * 63 + "1", "0x7E5F4552091A69125d5DfCb7b8C2659029395Bdf"
GAMES = ("texas-holdem", "blackjack", "european-roulette")
SAMPLES = 500


def write_history(folder, rounds):
    folder.mkdir(parents=True)
    dice, began = random.Random(1), datetime.now(UTC) - timedelta(seconds=rounds + 60)
    with (folder / "history-000000001.jsonl").open("w") as file:
        for number in range(rounds):
            at = (began + timedelta(seconds=number)).isoformat(timespec="milliseconds").replace("+00:00", "Z")
            where = {"tableId": f"table-{number % 99}", "gameType": GAMES[number % 3], "roundId": round_id(number)}
            payload = {"players": [{"playerId": WALLET, "net": dice.randint(-2000, 2000) / 100}]}
            result = {"payload": payload, "agent": f"agent-{number % 5}"}
            for kind, fields in (("decision", {}), ("action", {"staked": 10}), ("result", result)):
                print(json.dumps({"v": 1, "at": at, "type": kind, "wallet": WALLET, **where, **fields}), file=file)


def round_id(number):
    return f"0123456789abcdef-{number:x}"


def get(connection, path):
    status, reply = call(connection, "GET", path)
    assert status == 200, reply
    return reply


def await_reply(connection, path, holds):
    while True:
        with contextlib.suppress(*OUTAGE):
            status, reply = call(connection, "GET", path)
            if status == 200 and holds(reply):
                return
        time.sleep(0.02)


def median_ms(work, times):
    """The first half of the runs only warms up."""
    spans = []
    for _ in range(2 * times):
        began = time.perf_counter()
        work()
        spans.append(1000 * (time.perf_counter() - began))
    return statistics.median(spans[times:])


def turn(connection):
    decision = get(connection, "/decisions/next?wait=30")
    betting = decision["availableActions"][0]["type"] == "place_bet"
    action = {"action": "place_bet", "amount": 5} if betting else {"action": "stand"}
    assert call(connection, "POST", f"/decisions/{decision['decisionId']}/action", action)[0] == 202


def measure(jar, rounds, work, cleanup):
    write_history(work / "state/history", rounds)
    house_port, port, dice = free_port(), free_port(), random.Random(2)
    house_settings = {"A2G_PRACTICE_PORT": house_port, "A2G_PRACTICE_PACE": "fast"}
    cleanup.callback(Jvm(["-Xmx128m", "-jar", jar, "practice"], house_settings, work / "house.log").kill)
    settings = {
        "A2G_SERVER_URL": f"http://127.0.0.1:{house_port}",
        "A2G_WALLET_PRIVATE_KEY": KEY,
        "A2G_STATE_DIR": work / "state",
        "A2G_PLAY_WITHOUT_LOSS_LIMIT": "true",
        "SERVER_PORT": port,
        "MANAGEMENT_SERVER_PORT": 0,
    }
    api, reporter = (http.client.HTTPConnection("127.0.0.1", port, timeout=120) for _ in range(2))
    last, began = f"/rounds/{round_id(rounds - 1)}", time.perf_counter()
    sidecar = Jvm(["-Xmx128m", "-XX:+ExitOnOutOfMemoryError", "-jar", jar], settings, work / "sidecar.log")
    cleanup.callback(sidecar.kill)
    await_reply(api, last, lambda found: found["state"] == "ended")
    figures = {"Booking the history, s": time.perf_counter() - began}
    sidecar.stop()
    figures["Bytes a round"] = sum(file.stat().st_size for file in (work / "state/books").iterdir()) / rounds

    began = time.perf_counter()
    sidecar.start()
    await_reply(api, "/status", lambda status: status["state"] == "READY")
    await_reply(api, last, bool)
    figures["Start to READY and a first round, s"] = time.perf_counter() - began
    assert get(api, "/report")["rounds"] == rounds
    figures["One round, ms"] = median_ms(lambda: get(api, f"/rounds/{round_id(dice.randrange(rounds))}"), SAMPLES)
    figures["A page of 100, ms"] = median_ms(lambda: get(api, f"/rounds?agent=agent-{dice.randrange(5)}"), SAMPLES)
    figures["The largest wins, ms"] = median_ms(lambda: get(api, "/rounds?sort=win"), SAMPLES)
    figures["Those of one game, ms"] = median_ms(lambda: get(api, "/rounds?sort=win&gameType=blackjack"), 3)
    figures["A whole report, ms"] = median_ms(lambda: get(api, "/report"), 3)
    figures["With curves by game, ms"] = median_ms(lambda: get(api, "/report?by=game&include=curve"), 3)

    call(api, "POST", "/tables/blackjack-1/join", {"buyIn": 1000})
    median_ms(lambda: turn(api), 10 * SAMPLES)
    figures["A turn, ms"] = median_ms(lambda: turn(api), 2 * SAMPLES)
    over, stopped = threading.Event(), threading.Event()

    def keep_reporting():
        while not over.is_set():
            get(reporter, "/report")
        stopped.set()

    background(keep_reporting)
    figures["A turn while reports run, ms"] = median_ms(lambda: turn(api), 2 * SAMPLES)
    over.set()
    stopped.wait()
    return figures


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sizes", type=int, nargs="*", default=[100_000, 1_000_000])
    parser.add_argument("--jar", type=Path, default=Path(__file__).resolve().parents[3] / "target/a2g-sidecar.jar")
    options = parser.parse_args()
    for rounds in options.sizes:
        with tempfile.TemporaryDirectory(prefix="a2g-books-") as work, contextlib.ExitStack() as cleanup:
            print(f"{rounds:,} rounds")
            for name, value in measure(options.jar, rounds, Path(work), cleanup).items():
                print(f"{value:10.2f}  {name}", flush=True)


if __name__ == "__main__":
    main()
