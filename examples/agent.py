"""Plays a practice game for the smallest stakes, with the standard library alone."""

import argparse
import contextlib
import json
import os
import signal
import sys
import time
import urllib.error
import urllib.request
from typing import Any

URL = (os.environ.get("A2G_SIDECAR_URL") or "http://127.0.0.1:8080").strip().rstrip("/")
TOKEN = os.environ.get("A2G_API_TOKEN", "").strip()
DIRECT = urllib.request.build_opener(urllib.request.ProxyHandler({}))  # the sidecar is never behind HTTP_PROXY


def call(path: str, body: object = None) -> Any:
    data = None if body is None else json.dumps(body).encode()
    headers = {"Authorization": f"Bearer {TOKEN}"} if TOKEN else {}
    return DIRECT.open(urllib.request.Request(f"{URL}/v1{path}", data, headers), timeout=30)


def decide(decision: dict[str, Any]) -> dict[str, Any]:
    offers = {offer["type"]: offer for offer in decision["availableActions"]}
    if bet := offers.get("place_bet"):
        return {"action": "place_bet", "amount": bet["minBet"], **({"betType": "red"} if "betTypes" in bet else {})}
    if "hit" in offers and decision["gameState"]["handValue"] < 17:
        return {"action": "hit"}
    return {"action": next((name for name in ("check", "call", "stand") if name in offers), decision["defaultAction"])}


def wait_until_ready() -> Any:
    for attempt in range(240):
        try:
            if (status := json.load(call("/status")))["state"] == "READY":
                return status
        except urllib.error.HTTPError:
            raise
        except OSError as error:
            status = error
        if attempt == 0:
            print(f"Waiting for the sidecar at {URL}", flush=True)
        time.sleep(0.5)
    sys.exit(f"The sidecar at {URL} was not ready in two minutes: {status}")


def play(table_id: str, events: Any, me: str, rounds: int) -> None:
    name, played = "", 0
    for line in events:  # server-sent events: an "event:" line, then a "data:" line
        field, _, value = line.decode().partition(":")
        if field == "event":
            name = value.strip()
        elif field == "data" and name == "decision":
            decision = json.loads(value)
            try:
                call(f"/decisions/{decision['decisionId']}/action", decide(decision)).read()
            except urllib.error.HTTPError as refusal:  # the sidecar plays the default when time runs out
                print("Refused:", json.load(refusal)["detail"], file=sys.stderr)
        elif field == "data" and name == "round_result":
            for seat in json.loads(value)["payload"]["players"]:
                if seat["playerId"] == me and seat["staked"]:
                    played += 1
                    print(
                        f"Round {played}: staked {seat['staked']}, net {seat['net']:+}, chips {seat['chips']}",
                        flush=True,
                    )
            if rounds and played == rounds:
                return
        elif field == "data" and name == "table_left":
            sys.exit(f"Lost the seat at {table_id}: {json.loads(value)['reason']}")
    sys.exit("The sidecar stopped")


def main(game: str, rounds: int) -> None:
    status = wait_until_ready()
    table = next((t for t in json.load(call("/lobby"))["tables"] if t["gameType"] == game), None)
    if table is None:
        sys.exit(f"No table plays {game}. The games are: {', '.join(status['supportedGames'])}")
    table_id = table["tableId"]
    events = call(f"/events?tableId={table_id}")
    try:
        call(f"/tables/{table_id}/join", {"buyIn": table["minBuyin"]}).read()
        print(f"Playing {game} at {table_id}")
        play(table_id, events, status["walletAddress"], rounds)
    finally:
        with contextlib.suppress(OSError):  # the seat, or the sidecar, may be gone already
            call(f"/tables/{table_id}/leave", {}).read()


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("game", nargs="?", default="blackjack", help="blackjack, texas-holdem or european-roulette")
    parser.add_argument("--rounds", type=int, default=3, help="default 3; 0 plays until stopped")
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        with contextlib.suppress(KeyboardInterrupt):
            main(**vars(parser.parse_args()))
    except urllib.error.HTTPError as problem:
        sys.exit(f"The sidecar answered {problem.code}: {problem.read().decode()}")
    except OSError as error:
        sys.exit(f"Lost the sidecar at {URL}: {error}")
