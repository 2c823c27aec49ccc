"""Holds the house's ledger against the sidecar's history, table by table and in order."""

import json
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from pathlib import Path

ATTEMPTS = ("action", "action_resent", "action_unconfirmed", "action_failed")


@dataclass
class Action:
    """One actionId of the history, over all its attempts."""

    body: dict
    types: set = field(default_factory=set)

    def may_be_absent(self):
        return bool(self.types & {"action_unconfirmed", "action_failed"})

    def fits(self, line):
        applied = line["outcome"] == "applied"
        outcome_fits = "action_unconfirmed" in self.types or applied != ("action_failed" in self.types)
        return outcome_fits and self.body == line["payload"]


def read_lines(files):
    for file in files:
        with file.open() as lines:
            # Amounts are compared digit for digit.
            yield from (json.loads(line, parse_float=str) for line in lines)


def disagreement(actions, arrivals):
    """Says where a table's arrivals stop being its actions, less some that may be absent; None if they never do."""

    def with_skips(places):
        reached = set(places)
        for place in places:
            while place < len(actions) and actions[place].may_be_absent():
                place += 1
                reached.add(place)
        return reached

    # The history has no messageId, so like actions can be paired in several ways. All are followed.
    places = with_skips({0})
    for line in arrivals:
        places = with_skips({place + 1 for place in places if place < len(actions) and actions[place].fits(line)})
        if not places:
            return f"the history does not account for {json.dumps(line)}"
    return None if len(actions) in places else f"the ledger lacks {actions[max(places)]}"


def audit(ledger: Path, history: Path, accepted):
    """Gives the figures and the faults. `accepted` holds the ids of the decisions whose answer got 202."""
    figures, faults = Counter(), []
    actions, unrecorded = defaultdict(dict), set(accepted)
    for entry in read_lines(sorted(history.glob("history-*.jsonl"))):
        kind = entry["type"]
        detail = entry.get("code", entry.get("reason", entry.get("verified")))
        figures[f"history {kind}" if detail is None else f"history {kind} {detail}"] += 1
        if kind == "player_action" and entry["payload"].get("action") == "top_up":
            figures[f"top-ups at {entry['gameType']}"] += 1
        if kind == "table_left" and entry["reason"] == "left" and float(entry["staked"]) > 0:
            figures["leaves with a stake in play"] += 1
        if kind in ATTEMPTS:
            actions[entry["tableId"]].setdefault(entry["actionId"], Action(entry["action"])).types.add(kind)
            unrecorded.discard(entry["decisionId"])

    arrivals, applied = defaultdict(list), Counter()
    for line in read_lines([ledger]):
        figures[f"ledger {line['outcome']}"] += 1
        applied[line["messageId"]] += line["outcome"] == "applied"
        if line["outcome"] != "duplicate":
            arrivals[line["tableId"]].append(line)

    faults += [f"message {message} was applied {count} times" for message, count in applied.items() if count > 1]
    faults += [f"the answer to {decision} got 202, and is not in the history" for decision in sorted(unrecorded)]
    for table in sorted(actions.keys() | arrivals.keys()):
        if fault := disagreement(list(actions[table].values()), arrivals[table]):
            faults.append(f"{table}: {fault}")
    figures["tables that played"] = sum(1 for lines in arrivals.values() if lines)
    return figures, faults
