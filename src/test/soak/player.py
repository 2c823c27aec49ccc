"""The soak's agent. Its amounts vary, so that a doubled or misplaced action shows."""

import contextlib
import heapq
import http.client
import json
import random
import threading
import time
from collections import Counter
from decimal import Decimal

from rig import background

THINKING_SECONDS = (0.2, 1.0)
SHARE_OF_LEAVES = 0.01
OUTAGE = (OSError, http.client.HTTPException)


def decide(decision, dice):
    offers = {offer["type"]: offer for offer in decision["availableActions"]}
    if (bet := offers.get("place_bet")) and "betTypes" in bet:
        # A window's bets together must fit the stack, which is at least 10 after a top-up.
        amounts = [dice.randint(4, 13) / 4 for _ in range(dice.randint(1, 3))]
        return [{"action": "place_bet", "betType": dice.choice(["red", "odd", "low"]), "amount": a} for a in amounts]
    if bet:
        return {"action": "place_bet", "amount": min(bet["minBet"] + dice.randint(0, 20), bet["maxBet"])}
    name = dice.choice([name for name in offers if name != "all_in"] or ["all_in"])
    if name == "raise":
        least, most = offers[name]["minAmount"], offers[name]["maxAmount"]
        return {"action": name, "amount": min(int(least) + dice.randint(1, 10), most)}
    return {"action": name}


def call(connection, method, path, body=None, headers=None):
    try:
        connection.request(method, "/v1" + path, None if body is None else json.dumps(body).encode(), headers or {})
        reply = connection.getresponse()
        return reply.status, json.loads(reply.read(), parse_float=Decimal)
    except OUTAGE:
        connection.close()
        raise


class Player:
    """Reads one stream for all tables, and repeats an answer whose reply it did not get."""

    def __init__(self, port, seed):
        self.port, self.seed = port, seed
        self.due, self.lock = [], threading.Lock()
        self.accepted, self.replies = set(), Counter()
        self.buy_ins = {}
        # A kill between a leave and its reply would lose the seat, so they take turns.
        self.reseating = threading.Lock()
        self.may_leave = True

    def connect(self):
        return http.client.HTTPConnection("127.0.0.1", self.port, timeout=60)

    def start(self):
        background(self.listen)
        for _ in range(3):
            background(self.answer)

    def listen(self):
        while True:
            connection = self.connect()
            try:
                connection.request("GET", "/v1/events")
                stream = connection.getresponse()
                for line in stream:
                    if line == b"event: decision\n":
                        self.think(json.loads(stream.readline().removeprefix(b"data: ")))
            except (*OUTAGE, json.JSONDecodeError):
                time.sleep(0.2)
            connection.close()

    def think(self, decision):
        # A decision that is shown again after a restart gets the same answer.
        dice = random.Random(f"{self.seed} {decision['decisionId']}")
        if dice.random() < SHARE_OF_LEAVES:
            background(self.leave_and_return, decision, dice)
        else:
            self.plan(dice.uniform(*THINKING_SECONDS), decision["decisionId"], decide(decision, dice))

    def leave_and_return(self, decision, dice):
        """Leaves in place of an answer, with whatever the round has staked so far."""
        table = decision["tableId"]
        with self.reseating, contextlib.closing(self.connect()) as connection:
            if not self.may_leave:
                self.plan(0, decision["decisionId"], decide(decision, dice))
                return
            for verb, body in (("leave", {}), ("join", {"buyIn": self.buy_ins[table]})):
                while call(connection, "POST", f"/tables/{table}/{verb}", body)[0] != 200:
                    time.sleep(0.2)

    def plan(self, delay, decision_id, body):
        with self.lock:
            heapq.heappush(self.due, (time.monotonic() + delay, decision_id, json.dumps(body)))

    def answer(self):
        connection = self.connect()
        while True:
            with self.lock:
                task = heapq.heappop(self.due) if self.due and self.due[0][0] <= time.monotonic() else None
            if task is None:
                time.sleep(0.02)
                continue
            decision_id, body = task[1], json.loads(task[2])
            try:
                path = f"/decisions/{decision_id}/action"
                status, reply = call(connection, "POST", path, body, {"Idempotency-Key": decision_id})
            except OUTAGE:
                self.plan(0.5, decision_id, body)
                continue
            with self.lock:
                self.replies[f"reply {status} {reply.get('code', reply['status'])}"] += 1
                if status == 202:
                    self.accepted.add(decision_id)
