"""Plays agents that stake all they can under spending limits, and holds the house's own figures against those."""

import argparse
import contextlib
import http.client
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

from player import OUTAGE, call
from rig import Jvm, free_port

TABLES, STAKE_LIMIT, BUY_IN, BIG_BLIND = 8, 50, 200, 2


def all_in(_state):
    yield {"action": "all_in"}
    yield {"action": "raise", "amount": STAKE_LIMIT}
    yield {"action": "call"}


def double_and_split(_state):
    yield from ({"action": "place_bet", "amount": amount} for amount in (BUY_IN, 25, 5))
    yield from ({"action": name} for name in ("insurance", "split", "double_down", "hit"))


def largest_bets(_state):
    yield from ({"action": "place_bet", "betType": "red", "amount": amount} for amount in (BUY_IN, 50, 10, 1))


def careful(state):
    yield {"action": "place_bet", "amount": 5}
    if (hand := state.get("handValue", 0)) in (10, 11):
        yield {"action": "double_down"}
    strong_dealer = hand and state["dealerUpCard"]["rank"] > 6
    yield {"action": "hit" if hand < (17 if strong_dealer else 12) else "stand"}


AGENTS = {
    all_in: "texas-holdem",
    double_and_split: "blackjack",
    largest_bets: "european-roulette",
    careful: "blackjack",
}


def play(api, agent, most_decisions):
    """Gives the refusals by limit. Ends when every table has been left, or after that many decisions."""
    refusals = Counter()
    for _ in range(TABLES):
        table = call(api, "POST", "/lobby", {"gameType": AGENTS[agent]})[1]["tableId"]
        assert call(api, "POST", f"/tables/{table}/join", {"buyIn": BUY_IN})[0] == 200
    for _ in range(most_decisions):
        if not (waiting := call(api, "GET", "/decisions")[1]["decisions"]):
            if not call(api, "GET", "/tables")[1]["tables"]:
                break
            time.sleep(0.02)
        for decision in waiting[:1]:
            path = f"/decisions/{decision['decisionId']}"
            offers = {offer["type"]: offer for offer in decision["availableActions"]}
            for action in agent(decision["gameState"]):
                status, reply = call(api, "POST", f"{path}/action", action) if action["action"] in offers else (0, {})
                refusals[reply.get("limit")] += status == 403
                if status == 202:
                    break
            call(api, "POST", f"{path}/pass")
    return +refusals


def house_figures(api, wallet):
    """The stakes that the house's results give for us, and the largest loss that its transactions ever added up to."""
    results = call(api, "GET", "/history?type=result&limit=10000")[1]["entries"]
    stakes = [
        seat["staked"] for result in results for seat in result["payload"]["players"] if seat["playerId"] == wallet
    ]
    entries = []
    while page := call(api, "GET", f"/wallet/transactions?limit=200&offset={len(entries)}")[1]["transactions"]:
        entries += page
    loss = worst = 0
    for entry in reversed(entries):
        loss += {"game_win": -1, "game_loss": 1, "rake": 1}.get(entry["type"], 0) * entry["amount"]
        worst = max(worst, loss)
    return stakes, worst


def trial(options, agent, work):
    port = free_port()
    settings = {
        "A2G_PRACTICE_PACE": "fast",
        "A2G_PRACTICE_SEED": options.seed,
        "A2G_LIMITS_MAX_STAKE_PER_ROUND": STAKE_LIMIT,
        "A2G_LIMITS_MAX_BUY_IN": BUY_IN,
        "A2G_LIMITS_DAILY_LOSS": options.loss,
        "A2G_STATE_DIR": work,
        "SERVER_PORT": port,
        "MANAGEMENT_SERVER_PORT": 0,
    }
    sidecar = Jvm(["-Xmx128m", "-jar", options.jar], settings, work / "sidecar.log")
    try:
        api, status = http.client.HTTPConnection("127.0.0.1", port, timeout=60), {}
        while status.get("state") != "READY" and sidecar.process.poll() is None:
            time.sleep(0.2)
            with contextlib.suppress(*OUTAGE):
                status = call(api, "GET", "/status")[1]
        refusals = play(api, agent, options.decisions)
        stopped = call(api, "GET", "/status")[1]["stoppedBy"]
        stakes, worst = house_figures(api, status["walletAddress"])
    finally:
        sidecar.kill()
    print(f"{agent.__name__}: {len(stakes)} rounds, largest stake {max(stakes)}, worst loss {worst}", end=", ")
    print(f"stopped by {stopped}, refusals {dict(refusals)}", flush=True)
    blind = BIG_BLIND if AGENTS[agent] == "texas-holdem" else 0
    return max(stakes) <= STAKE_LIMIT + blind and worst <= options.loss + TABLES * blind


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--loss", type=int, default=200, help="the daily loss limit")
    parser.add_argument("--decisions", type=int, default=1000)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--jar", type=Path, default=Path(__file__).resolve().parents[3] / "target/a2g-sidecar.jar")
    options = parser.parse_args()
    for agent in AGENTS:
        with tempfile.TemporaryDirectory(prefix="a2g-reckless-") as work:
            if not trial(options, agent, Path(work)):
                sys.exit("FAILED: a limit was passed")


if __name__ == "__main__":
    main()
