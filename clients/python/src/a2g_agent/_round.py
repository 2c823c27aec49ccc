"""The round in play at one table, put together from the events, so that no decision waits for a call."""

from collections import deque
from collections.abc import Mapping, Sequence
from typing import Any

from ._transport import Event

MAX_STEPS = 2000

_STEPS = frozenset(
    {"decision", "decision_closed", "action_failed", "table_update", "player_action", "server_error", "violation"}
)


class RoundSoFar:
    """Its steps have the types and fields of the sidecar's, less what only the history has, such as ``at``."""

    def __init__(self) -> None:
        self.id: str | None = None
        self.steps: deque[Mapping[str, Any]] = deque(maxlen=MAX_STEPS)

    def add(self, event: Event) -> None:
        data = event.data
        if event.name in ("round_result", "table_left"):
            self.restart(None, ())
        elif event.name in _STEPS and "roundId" in data:
            if data["roundId"] != self.id:
                if event.name not in ("decision", "table_update", "player_action"):  # late news of an earlier round
                    return
                self.restart(data["roundId"], ())
            if event.name == "decision_closed" and data["action"] and data["reason"] != "answered":
                default = {"decisionId": data["decisionId"], "action": data["action"], "automatic": True}
                self.steps.append({"type": "action", **default})
            self.steps.append({"type": event.name, **data})

    def has_our_action(self) -> bool:
        """A default that the sidecar sent for us is one too, as it is in the books."""
        return any(step["type"] in ("action", "decision_closed") and step.get("action") for step in self.steps)

    def restart(self, round_id: str | None, steps: Sequence[Mapping[str, Any]]) -> None:
        self.id = round_id
        self.steps.clear()
        self.steps.extend(steps)

    def sending(self, decision_id: str, body: Any) -> list[dict[str, Any]]:
        """Adds our actions before they leave, since the table's news of them may come before the reply."""
        steps = []
        for action in body if isinstance(body, list | tuple) else [body]:
            if isinstance(action, Mapping):
                bare = {name: value for name, value in action.items() if name != "$note"}
                note = {"note": action["$note"]} if "$note" in action else {}
                steps.append({"type": "action", "decisionId": decision_id, "action": bare, **note})
        self.steps.extend(steps)
        return steps


def steps_until(steps: Sequence[Mapping[str, Any]], decision_id: str) -> Sequence[Mapping[str, Any]]:
    """The steps before a decision."""
    ids = [step["decisionId"] if step["type"] == "decision" else None for step in steps]
    return steps[: ids.index(decision_id)] if decision_id in ids else steps
