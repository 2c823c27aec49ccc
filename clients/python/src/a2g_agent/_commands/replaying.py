"""Giving recorded decisions to another strategy. Only the books are read."""

import asyncio
import inspect
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import Any

from .._counters import process_run
from .._errors import log
from .._json import from_json, to_json
from .._model import MAX_ASKS, Decision, FallbackError, Refusal, Result, read_answer, read_decision
from .._sidecar import offline_decisions
from .._strategy import Strategy
from .._transport import Event
from .._user_thread import outcome_of
from .recorded import RecordedStep

_EVENTS = {"result": "round_result"} | {
    name: name
    for name in (
        "decision_closed",
        "action_failed",
        "table_update",
        "player_action",
        "table_left",
        "server_error",
        "violation",
        "fairness",
    )
}
_HISTORY_FIELDS = frozenset({"v", "at", "type", "wallet", "server", "note", "price", "staked"})


class Replay:
    """Calls the strategy's functions as live play did, on this thread."""

    def __init__(self, strategy: Strategy, loop: asyncio.AbstractEventLoop) -> None:
        self.outcome: dict[str, Any] = dict.fromkeys(("rounds", "roundsWithoutSteps", "decisions", "errors"), 0)
        self.outcome["differences"] = []
        self.is_over = False
        self._strategy = strategy
        self._loop = loop

    def count_round_without_steps(self) -> None:
        self.outcome["roundsWithoutSteps"] += 1

    def take(self, step: RecordedStep) -> None:
        data, kind = step.data, step.data["type"]
        self.outcome["rounds"] += step.index == 0
        if kind == "decision" and not _was_cancelled(step.steps, data["decisionId"]):
            self._decide(step)
        if kind in _EVENTS:
            fields = {name: value for name, value in data.items() if name not in _HISTORY_FIELDS}
            self._tell("on_event", self._strategy.on_event, Event(_EVENTS[kind], fields))
        if kind == "result":
            result = Result(
                game_type=step.round["gameType"],
                table_id=step.round["tableId"],
                payload=data["payload"],
                net=data.get("net", step.round["net"]),
                round_id=step.round["roundId"],
            )
            self._tell("on_result", self._strategy.on_result, result)
        if step.index == len(step.steps) - 1:
            self._tell("on_event", self._strategy.on_event, Event("round_booked", step.round))
            self.is_over |= process_run.stop_reason is not None

    def _decide(self, step: RecordedStep) -> None:
        decision = _without_sitting_out(read_decision(step.data, step.player_id, step.steps[: step.index + 1]))
        offline_decisions[decision.id] = decision
        own = [each for each in step.steps[step.index :] if each.get("decisionId") == decision.id]
        then = [each["action"] for each in own if each["type"] == "action"]
        booked = step.round
        where = {"roundId": booked["roundId"], "decisionId": decision.id, "net": booked["net"], "recorded": then}
        try:
            now = self._ask(decision, [each for each in own if each["type"] == "action_refused"])
        except FallbackError as error:
            self.outcome["errors"] += 1
            if not error.is_scored:  # a cap or a wrong setting says nothing of how the model would play
                self.is_over = True
                return
            self.outcome["differences"].append(where | {"replayed": None, "error": f"No answer: {error}"})
        except Exception as error:
            log.exception("decide() failed")
            self.outcome["errors"] += 1
            self.outcome["differences"].append(where | {"replayed": None, "error": repr(error)})
        else:
            if _effect(now, decision) != _effect(then, decision):
                self.outcome["differences"].append(where | {"replayed": now})
        self.outcome["decisions"] += 1

    def _ask(self, decision: Decision, refusals: Sequence[Mapping[str, Any]]) -> list[Any]:
        """An answer that was refused then is refused again, so that the strategy corrects it as it did."""
        for asks in range(MAX_ASKS):
            answer = self._call(self._strategy.decide, decision)
            # Through JSON, so that amounts compare as they would have been sent.
            actions = _bare(from_json(to_json(read_answer(answer)[0])))
            if not actions or asks >= len(refusals) or actions != _bare((refused := refusals[asks]).get("action")):
                return actions
            message, errors = refused.get("message", ""), refused.get("errors", ())
            refusal = Refusal(code=refused["code"], message=message, errors=errors, answer=answer)
            decision = replace(decision, refusal=refusal)
        return []

    def _tell(self, name: str, callback: Callable[[Any], object] | None, argument: object) -> None:
        try:
            if callback:
                self._call(callback, argument)
        except Exception:
            log.exception("%s() failed", name)
            self.outcome["errors"] += 1

    def _call(self, function: Callable[[Any], Any], argument: object) -> Any:
        value = function(argument)
        if inspect.isawaitable(value):
            value, error = self._loop.run_until_complete(outcome_of(value))
            if error:
                raise error
        return value


def _was_cancelled(steps: Sequence[Mapping[str, Any]], decision_id: str) -> bool:
    """The seat was left first, so the agent made no choice to compare with."""
    return any(step.get("decisionId") == decision_id and step.get("reason") == "cancelled" for step in steps)


def _bare(body: Any) -> list[Any]:
    actions = [body] if isinstance(body, dict) else body or []
    return [{name: value for name, value in action.items() if name != "$note"} for action in actions]


def _effect(actions: Sequence[Mapping[str, Any]], decision: Decision) -> list[Any]:
    """A pass plays the default, so the two are the same. So are a null parameter and none."""
    given = [{name: value for name, value in action.items() if value is not None} for action in actions]
    return [action for action in given if action != {"action": decision.default_action}]


def _without_sitting_out(decision: Decision) -> Decision:
    """Hides the offer that only a practice table with ``sitOut`` makes, so a strategy sees what it usually does."""
    if [offer["type"] for offer in decision.offers] != ["place_bet", decision.default_action]:
        return decision
    return replace(decision, offers=decision.offers[:1]) if _is_practice_stake(decision.state) else decision


def _is_practice_stake(state: Mapping[str, Any]) -> bool:
    return "handId" in state and state.get("gameState", {}).get("phase") == "betting"
