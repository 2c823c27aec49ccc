"""Plays a game for the smallest stakes, with the standard library alone."""

import argparse
import contextlib
import json
import os
import signal
import sys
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
            return json.load(reply)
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


def status_once_ready() -> Any:
    for _ in range(240):
        with contextlib.suppress(error.URLError):
            if (status := call("/status"))["state"] == "READY":
                return status
        time.sleep(0.5)
    sys.exit(f"The sidecar was not ready in two minutes: {call('/status')}")


def play(game: str, rounds: int) -> None:
    status, tables = status_once_ready(), [t for t in call("/lobby")["tables"] if t["gameType"] == game]
    if not tables:
        sys.exit(f"No table plays {game}. The games are: {', '.join(status['supportedGames'])}")
    table, after, played, was_asked = tables[0]["tableId"], "", 0, False
    try:
        join(table, tables[0]["minBuyin"])
        print(f"Playing {game} at {table}", flush=True)
        while True:
            batch = call(f"/events/poll?tableId={table}&after={after}")
            after = batch["lastId"]
            for name, data in ((event["name"], event["data"]) for event in batch["events"]):
                if name == "decision":
                    was_asked = True
                    call(f"/decisions/{data['decisionId']}/action", decide(data))
                elif name == "table_left":
                    sys.exit(f"Lost the seat at {table}: {data['reason']}")
                elif name == "round_result" and (was_asked or data["net"]):  # else we only watched
                    played, was_asked = played + 1, False
                    doubt = ", by estimate" if data["netSource"] == "estimate" else ""
                    print(f"Round {played}: net {data['net']:+}{doubt}", flush=True)
                    if played == rounds:
                        return
    finally:
        with contextlib.suppress(OSError, SystemExit):  # the seat, or the sidecar, may be gone already
            call(f"/tables/{table}/leave", {})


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
