"""Plays a game for the smallest stakes, with the standard library alone."""

import argparse
import contextlib
import json
import os
import signal
import sys
import threading
import time
from typing import Any
from urllib import error, request

URL = (os.environ.get("A2G_SIDECAR_URL") or "http://127.0.0.1:8080").strip().rstrip("/")
HEADERS = {"Authorization": f"Bearer {os.environ.get('A2G_API_TOKEN', '').strip()}"}
DIRECT = request.build_opener(request.ProxyHandler({}))  # the sidecar is never behind HTTP_PROXY


def call(path: str, body: object = None) -> Any:
    data = None if body is None else json.dumps(body).encode()
    try:
        with DIRECT.open(request.Request(f"{URL}/v1{path}", data, HEADERS), timeout=30) as reply:
            return json.loads(reply.read() or "null")
    except error.HTTPError as refusal:
        text = refusal.read().decode()
        if path.endswith("/action"):  # no harm done: the sidecar plays the default when time runs out
            return print("Refused:", json.loads(text)["detail"], file=sys.stderr)
        if path.endswith("/join") and refusal.code == 403:
            return json.loads(text)
        sys.exit(f"The sidecar answered {refusal.code}: {text}")


def decide(decision: Any) -> dict[str, Any]:
    offers = {offer["type"]: offer for offer in decision["availableActions"]}
    if bet := offers.get("place_bet"):
        return {"action": "place_bet", "amount": bet["minBet"], **({"betType": "red"} if "betTypes" in bet else {})}
    if "hit" in offers and decision["gameState"]["handValue"] < 17:
        return {"action": "hit"}
    return {"action": next((name for name in ("check", "call", "stand") if name in offers), decision["defaultAction"])}


def join(table: str, buy_in: object) -> None:
    """Under a loss limit, the chips at a table that we have just left may stand in the way for a while."""
    has_waited = False
    while "code" in (reply := call(f"/tables/{table}/join", {"buyIn": buy_in})):
        if "retryAfterSeconds" not in reply:
            sys.exit(f"{reply['code']}: {reply['detail']}")
        if not has_waited:
            print(f"Waiting up to {reply['retryAfterSeconds']} s to join: {reply['detail']}", file=sys.stderr)
        has_waited = True
        for _ in range(reply["retryAfterSeconds"]):
            time.sleep(1)
            if not call("/status")["atLeftTables"]:
                break


def leave(table: str, after_round: bool) -> None:
    with contextlib.suppress(OSError, SystemExit):  # the seat, or the sidecar, may be gone already
        call(f"/tables/{table}/leave", {"afterRound": after_round})


def status_once_ready() -> Any:
    has_told = False
    for _ in range(240):
        with contextlib.suppress(error.URLError):
            if (status := call("/status"))["state"] == "READY":
                return status
            if status["state"] == "DRAINING" and not has_told:
                has_told = True
                print("The sidecar is draining, so it joins no table until its owner lifts that.", file=sys.stderr)
        time.sleep(0.5)
    sys.exit(f"The sidecar was not ready in two minutes: {call('/status')}")


def held_tables() -> set[str]:
    return {seat["tableId"] for seat in call("/tables")["tables"]}


def is_unanswered(table: str) -> bool:
    """Whether a decision at a seat that the sidecar holds stays open for half of its time."""
    first = call(f"/decisions/next?tableId={table}&wait=25")
    for _ in range(int(first["timeoutSeconds"] * 5) if first else 0):
        time.sleep(0.1)
        if (call(f"/decisions/next?tableId={table}&wait=0") or {}).get("decisionId") != first["decisionId"]:
            return False
    return bool(first)


def choose_table(game: str) -> Any:
    """A seat that a crash left behind, or else a table at which no other agent of this sidecar plays."""
    status, tables = status_once_ready(), [t for t in call("/lobby")["tables"] if t["gameType"] == game]
    if not tables:
        sys.exit(f"No table plays {game}. The games are: {', '.join(status['supportedGames'])}")
    held = held_tables()
    for table in sorted(tables, key=lambda table: table["tableId"] not in held):
        if status["practice"] and table.get("options", {}).get("rounds"):  # it ends, and is for a comparison
            continue
        if table["tableId"] not in held or is_unanswered(table["tableId"]):
            return table
    sys.exit(f"Other agents play every table of {game}. Stop one, or open a table with POST /v1/lobby.")


def leave_on_signal(table: str) -> threading.Event:
    """The first signal has the table left when its round ends. A second one does not wait."""
    stopping = threading.Event()

    def stop(*_: object) -> None:
        if stopping.is_set():
            raise KeyboardInterrupt
        stopping.set()
        threading.Thread(target=leave, args=(table, True), daemon=True).start()

    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, stop)
    return stopping


def play(game: str, rounds: int) -> None:
    room = choose_table(game)
    table, after, played, has_acted = room["tableId"], "", 0, False
    try:
        join(table, room["minBuyin"])
        stopping = leave_on_signal(table)
        print(f"Playing {game} at {table}", flush=True)
        while True:
            batch = call(f"/events/poll?tableId={table}&after={after}")
            after = batch["lastId"]
            for name, data in ((event["name"], event["data"]) for event in batch["events"]):
                if name == "decision":
                    answer = decide(data)
                    if stopping.is_set() and answer["action"] == "place_bet" and not has_acted:
                        return
                    has_acted |= call(f"/decisions/{data['decisionId']}/action", answer) is not None
                elif name == "table_left" and not stopping.is_set():
                    sys.exit(f"Lost the seat at {table}: {data['reason']}")
                elif name == "round_result" and (has_acted or data["net"]):  # else we watched it, or sat it out
                    played, has_acted = played + 1, False
                    doubt = ", by estimate" if data["netSource"] == "estimate" else ""
                    print(f"Round {played}: net {data['net']:+}{doubt}", flush=True)
                    if played == rounds:
                        return
                if name == "table_left":
                    return
            if stopping.is_set() and not batch["events"] and table not in held_tables():  # left before the first poll
                return
    finally:
        leave(table, after_round=False)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("game", nargs="?", default="blackjack", help="blackjack, texas-holdem or european-roulette")
    parser.add_argument("--rounds", type=int, default=3, help="default 3; 0 plays until stopped")
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        with contextlib.suppress(KeyboardInterrupt):
            play(**vars(parser.parse_args()))
    except OSError as failure:
        sys.exit(f"Cannot reach the sidecar at {URL}: {failure}. Start it with ./mvnw spring-boot:run")
