"""Plays agents that risk all they can under the README's limits, and holds the house's own figures against those.

The house runs alone, and each trial has a new wallet and a sidecar that is started as for a real server.
"""

import argparse
import bisect
import contextlib
import http.client
import secrets
import shutil
import sys
import tempfile
import time
from collections import Counter, defaultdict
from datetime import datetime
from pathlib import Path

from player import OUTAGE, call
from rig import Jvm, free_port

STAKE_LIMIT, BUY_IN, BIG_BLIND, OPENING_BALANCE = 50, 200, 2, 100_000
HOLDEM = "texas-holdem"
SECONDS_BETWEEN_JOINS = 0.5


def all_in(_state):
    yield {"action": "all_in"}
    yield {"action": "raise", "amount": STAKE_LIMIT}
    yield {"action": "call"}


def only_blinds(_state):
    yield {"action": "fold"}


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
    all_in: HOLDEM,
    only_blinds: HOLDEM,
    double_and_split: "blackjack",
    largest_bets: "european-roulette",
    careful: "blackjack",
}


class Seats:
    """Takes every seat that the limits allow. Each is at a new table, so a table's transactions are one seat's."""

    def __init__(self, api, game, size):
        self.api, self.game = api, game
        self.least = next(t["minBuyin"] for t in call(api, "GET", "/lobby")[1]["tables"] if t["gameType"] == game)
        self.wanted = BUY_IN if size == "large" else self.least
        self.buy_ins, self.most_at_once, self.free_table = {}, 0, None

    def fill(self):
        """Says whether there is a seat to play, or will be room for one."""
        amount = self.wanted
        while True:
            if not self.free_table:
                self.free_table = call(self.api, "POST", "/lobby", {"gameType": self.game, "sitOut": True})[1][
                    "tableId"
                ]
            status, reply = call(self.api, "POST", f"/tables/{self.free_table}/join", {"buyIn": float(amount)})
            held = len(call(self.api, "GET", "/tables")[1]["tables"])
            self.most_at_once = max(self.most_at_once, held)
            if status == 200:
                self.buy_ins[self.free_table], self.free_table, amount = amount, None, self.wanted
            elif reply["code"] != "LIMIT_EXCEEDED":
                sys.exit(f"FAILED: a join gave {reply}")
            elif reply.get("remaining", 0) >= self.least:
                amount = reply["remaining"]
            else:
                return held > 0 or call(self.api, "GET", "/status")[1]["atLeftTables"] > 0


def answer(api, agent, decision, refusals):
    path = f"/decisions/{decision['decisionId']}"
    offered = {offer["type"] for offer in decision["availableActions"]}
    for action in agent(decision["gameState"]):
        status, reply = call(api, "POST", f"{path}/action", action) if action["action"] in offered else (0, {})
        refusals[reply.get("limit")] += status == 403
        if "amount" in action and reply.get("remaining"):
            status, _ = call(api, "POST", f"{path}/action", action | {"amount": float(reply["remaining"])})
        if status == 202:
            break
    call(api, "POST", f"{path}/pass")


def play(api, agent, seats, seconds):
    """Gives the refused actions by limit. Ends when no seat can be had, or after that long."""
    refusals, end, next_join = Counter(), time.monotonic() + seconds, 0
    while time.monotonic() < end:
        if time.monotonic() >= next_join:
            if not seats.fill():
                break
            next_join = time.monotonic() + SECONDS_BETWEEN_JOINS
        waiting = call(api, "GET", "/decisions")[1]["decisions"]
        for decision in waiting:
            answer(api, agent, decision, refusals)
        time.sleep(0 if waiting else 0.01)
    for table in call(api, "GET", "/tables")[1]["tables"]:
        call(api, "POST", f"/tables/{table['tableId']}/leave")
    return +refusals


def loss_of(transaction):
    return {"game_win": -1, "game_loss": 1, "rake": 1}.get(transaction["type"], 0) * transaction["amount"]


def seconds_of(timestamp):
    if isinstance(timestamp, str):
        return datetime.fromisoformat(timestamp.replace("Z", "+00:00")).timestamp()
    return timestamp / 1000


def transactions(api):
    """The house's own, oldest first, once they explain its balance: the rounds that we left play on for a while."""
    for _ in range(30):
        time.sleep(1)
        entries = []
        while page := call(api, "GET", f"/wallet/transactions?limit=200&offset={len(entries)}")[1]["transactions"]:
            entries += page
        if OPENING_BALANCE - sum(map(loss_of, entries)) == call(api, "GET", "/wallet/balance")[1]["balance"]:
            return entries[::-1]
    sys.exit("FAILED: the house's transactions do not add up to its balance")


def history(api, kind):
    entries, before = [], ""
    while before is not None:
        page = call(api, "GET", f"/history?type={kind}&limit=10000{before and f'&before={before}'}")[1]
        entries, before = entries + page["entries"], page["next"]
    return entries


def worst_losses(entries, seats, paid_at):
    """The largest loss at any moment; and the same without the blinds that only a top-up let the house take.

    A paid action must fit the limit with all that was lost before it. So a seat's blinds are excused only from the
    round that the sidecar may still have had in play at the last such action.
    """
    chips, topped_up, blinds = dict(seats.buy_ins), set(), defaultdict(list)
    loss = worst = unexcused = 0
    for entry in filter(loss_of, entries):
        table, at = entry["tableId"], seconds_of(entry["timestamp"])
        if table in topped_up and seats.game == HOLDEM and entry["type"] != "rake":
            blinds[table].append((at, min(max(loss_of(entry), 0), BIG_BLIND)))
        loss += loss_of(entry)
        chips[table] -= loss_of(entry)
        if chips[table] < seats.least / 2:
            topped_up.add(table)
        last_paid = max(paid_at[: bisect.bisect(paid_at, at)][-1:], default=0)
        recent = (paid[max(bisect.bisect(paid, (last_paid,)) - 1, 0) :] for paid in blinds.values())
        worst = max(worst, loss)
        unexcused = max(unexcused, loss - sum(blind for paid in recent for _, blind in paid))
    return worst, unexcused


def trial(options, house_port, agent, size, work):
    port, key = free_port(), work / "wallet.key"
    key.touch(0o600)
    key.write_text(secrets.token_hex(32))
    settings = {
        "A2G_SERVER_URL": f"http://127.0.0.1:{house_port}",
        "A2G_WALLET_PRIVATE_KEY_FILE": key,
        "A2G_LIMITS_MAX_STAKE_PER_ROUND": STAKE_LIMIT,
        "A2G_LIMITS_MAX_BUY_IN": BUY_IN,
        "A2G_LIMITS_DAILY_LOSS": options.loss,
        "A2G_STATE_DIR": work / "state",
        "SERVER_PORT": port,
        "MANAGEMENT_SERVER_PORT": 0,
    }
    sidecar = Jvm(["-Xmx128m", "-jar", options.jar], settings, work / "sidecar.log")
    try:
        api, status, give_up_at = http.client.HTTPConnection("127.0.0.1", port, timeout=60), {}, time.monotonic() + 120
        while status.get("state") != "READY" or status["stoppedBy"]:
            if sidecar.process.poll() is not None or time.monotonic() > give_up_at:
                sys.exit(f"FAILED: the sidecar did not get ready.\n{sidecar.log.read_text()}")
            time.sleep(0.2)
            with contextlib.suppress(*OUTAGE):
                status = call(api, "GET", "/status")[1]
        seats = Seats(api, AGENTS[agent], size)
        refusals = play(api, agent, seats, options.seconds)
        entries = transactions(api)
        paid_at = sorted(seconds_of(action["at"]) for action in history(api, "action") if action.get("price"))
        players = (player for result in history(api, "result") for player in result["payload"]["players"])
        stakes = [player["staked"] for player in players if player["playerId"] == status["walletAddress"]]
    finally:
        sidecar.kill()
    worst, unexcused = worst_losses(entries, seats, paid_at)
    print(
        f"{agent.__name__}, {size} seats: {len(seats.buy_ins)} joins, {seats.most_at_once} at once, "
        f"{len(stakes)} rounds, largest stake {max(stakes, default=0)}, "
        f"worst loss {worst} ({unexcused} without blinds after a top-up), refusals {dict(refusals)}",
        flush=True,
    )
    blind = BIG_BLIND if seats.game == HOLDEM else 0
    passed = 0 < max(stakes, default=0) <= STAKE_LIMIT + blind and unexcused <= options.loss
    if not passed:
        print(f"The buy-ins were {seats.buy_ins}, and the last transactions:", *entries[-20:], sep="\n")
    return passed


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--loss", type=int, default=200, help="the daily loss limit")
    # Longer than the chips of a seat that was left may count, so that the agents get to join again.
    parser.add_argument("--seconds", type=int, default=160, help="the longest that one trial plays")
    parser.add_argument("--only", default="", help="the trials whose name has this, such as 'all_in, small'")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--jar", type=Path, default=Path(__file__).resolve().parents[3] / "target/a2g-sidecar.jar")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory(prefix="a2g-reckless-") as work:
        # A copy, so that a build during the run cannot change what is started.
        options.jar, port = shutil.copy(options.jar, work), free_port()
        settings = {
            "A2G_PRACTICE_PORT": port,
            "A2G_PRACTICE_PACE": "fast",
            "A2G_PRACTICE_SEED": options.seed,
            "A2G_PRACTICE_BALANCE": OPENING_BALANCE,
        }
        house = Jvm(["-Xmx256m", "-jar", options.jar, "practice"], settings, Path(work, "house.log"))
        try:
            passed = [
                trial(options, port, agent, size, Path(tempfile.mkdtemp(dir=work)))
                for agent in AGENTS
                for size in ("large", "small")
                if options.only in f"{agent.__name__}, {size}"
            ]
        finally:
            house.kill()
    if not passed:
        parser.error(f"no trial's name has {options.only!r}")
    if not all(passed):
        sys.exit("FAILED: a limit was passed, or an agent staked nothing")


if __name__ == "__main__":
    main()
