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
        if path.endswith("/action"):  # no harm done: the sidecar plays the default when time runs out
            return print("Refused:", json.load(refusal)["detail"], file=sys.stderr)
        sys.exit(f"The sidecar answered {refusal.code}: {refusal.read().decode()}")


def decide(decision: Any) -> dict[str, Any]:
    offers = {offer["type"]: offer for offer in decision["availableActions"]}
    if bet := offers.get("place_bet"):
        return {"action": "place_bet", "amount": bet["minBet"], **({"betType": "red"} if "betTypes" in bet else {})}
    if "hit" in offers and decision["gameState"]["handValue"] < 17:
        return {"action": "hit"}
    return {"action": next((name for name in ("check", "call", "stand") if name in offers), decision["defaultAction"])}


def outcome(result: Any, wallet: str, was_asked: bool) -> str:
    """How a round went for us, or nothing if we only watched. A2G lists the winners; the practice house, every seat."""
    seats, wins = (
        [entry for entry in result.get(key, []) if entry["playerId"].lower() == wallet.lower()]
        for key in ("players", "winners")
    )
    if seats:
        return f"staked {seats[0]['staked']}, net {seats[0]['net']:+}"
    if wins:
        return "won " + " and ".join(str(win["netAmount"]) for win in wins)
    return "no win" if was_asked else ""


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
        call(f"/tables/{table}/join", {"buyIn": tables[0]["minBuyin"]})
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
                elif name == "round_result" and (news := outcome(data["payload"], status["walletAddress"], was_asked)):
                    played, was_asked = played + 1, False
                    print(f"Round {played}: {news}", flush=True)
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
