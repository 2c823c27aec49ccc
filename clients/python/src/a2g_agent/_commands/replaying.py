"""Giving recorded decisions to another strategy. Only the books are read."""

import inspect
from collections.abc import Mapping, Sequence
from typing import Any

from .._errors import log
from .._json import from_json, to_json
from .._model import Decision, read_answer, read_decision
from .._sidecar import Sidecar
from .strategy import Strategy, without_sitting_out


async def replay(sidecar: Sidecar, strategy: Strategy, limit: int, filters: Mapping[str, object]) -> dict[str, Any]:
    player_id = (await sidecar.status())["walletAddress"]
    outcome: dict[str, Any] = {"rounds": 0, "roundsWithoutSteps": 0, "decisions": 0, "errors": 0, "differences": []}
    for listed in reversed(await sidecar.rounds(limit, filters)):
        steps = (await sidecar.round(listed["roundId"]) or {}).get("steps") or []
        outcome["rounds" if steps else "roundsWithoutSteps"] += 1
        for index, step in enumerate(steps):
            if step["type"] != "decision" or _was_cancelled(steps, step["decisionId"]):
                continue
            decision = without_sitting_out(read_decision(step, player_id, steps[: index + 1]))
            outcome["decisions"] += 1
            then = _recorded(steps, decision)
            where = {"roundId": listed["roundId"], "decisionId": decision.id, "net": listed["net"], "recorded": then}
            try:
                now = await _ask(strategy, decision)
            except Exception as error:
                log.exception("decide() failed")
                outcome["errors"] += 1
                outcome["differences"].append(where | {"replayed": None, "error": repr(error)})
                continue
            if _effect(now, decision) != _effect(then, decision):
                outcome["differences"].append(where | {"replayed": now})
    return outcome


def _was_cancelled(steps: Sequence[Mapping[str, Any]], decision_id: str) -> bool:
    """The seat was left first, so the agent made no choice to compare with."""
    return any(step.get("decisionId") == decision_id and step.get("reason") == "cancelled" for step in steps)


async def _ask(strategy: Strategy, decision: Decision) -> list[Any]:
    answer = strategy.decide(decision)
    body, _ = read_answer(await answer if inspect.isawaitable(answer) else answer)
    # Through JSON, so that amounts compare as they would have been sent.
    actions = from_json(to_json([body] if isinstance(body, dict) else body or []))
    return [{name: value for name, value in action.items() if name != "$note"} for action in actions]


def _recorded(steps: Sequence[Mapping[str, Any]], decision: Decision) -> list[Any]:
    return [step["action"] for step in steps if step["type"] == "action" and step["decisionId"] == decision.id]


def _effect(actions: Sequence[Mapping[str, Any]], decision: Decision) -> list[Any]:
    """A pass plays the default, so the two are the same. So are a null parameter and none."""
    given = [{name: value for name, value in action.items() if value is not None} for action in actions]
    return [action for action in given if action != {"action": decision.default_action}]
