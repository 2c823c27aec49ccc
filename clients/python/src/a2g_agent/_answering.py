"""One decision, from the first call of ``decide`` to an accepted action, a pass, or its close."""

import asyncio
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, replace
from typing import Any

from ._errors import SidecarError, log
from ._model import MAX_ASKS, Answer, Decision, FallbackError, Refusal, read_answer
from ._round import RoundSoFar
from ._sidecar import Sidecar
from ._summary import Summary

_GONE = frozenset({"DECISION_CLOSED", "DECISION_NOT_FOUND", "IDEMPOTENCY_KEY_REUSED"})
_CORRECTABLE = frozenset(
    {"ACTION_NOT_AVAILABLE", "INVALID_PARAMETERS", "MALFORMED_REQUEST", "REQUEST_TOO_LARGE", "LIMIT_EXCEEDED"}
)
_UNWRITABLE = (TypeError, ValueError, RecursionError)


@dataclass(frozen=True)
class Means:
    """What a seat gives each of its decisions."""

    decide: Callable[[Decision], Awaitable[Answer]]
    sidecar: Sidecar
    summary: Summary
    round: RoundSoFar
    on_answered_elsewhere: Callable[[], None]


class Answering:
    """Starts at once, in a task of its own."""

    def __init__(self, decision: Decision, means: Means) -> None:
        self.decision_id = decision.id
        self._means = means
        self._is_closed = False
        self._is_sending = False
        self._has_answered = False
        self.task = asyncio.create_task(self._run(decision))

    def close(self, reason: str = "") -> None:
        """Drops the decision. A request under way may finish, since cancelling it would cost its connection."""
        if reason in ("answered", "passed") and not (self._is_sending or self._has_answered):
            self._means.on_answered_elsewhere()
        self._is_closed = True
        if not self._is_sending:
            self.task.cancel()

    async def _run(self, decision: Decision) -> None:
        try:
            await self._answer(decision)
        except SidecarError as error:
            if error.code == "IDEMPOTENCY_KEY_REUSED" or error.problem.get("reason") in ("answered", "passed"):
                self._means.on_answered_elsewhere()
            elif error.code not in _GONE:
                log.warning("Could not pass at %r: %r", decision.table_id, str(error))

    async def _answer(self, decision: Decision) -> None:
        for _ in range(MAX_ASKS):
            try:
                answer = await self._means.decide(decision)
            except FallbackError as error:
                self._means.summary.errors += 1
                log.warning(
                    "No answer at %r, so a free action or the default is played: %r", decision.table_id, str(error)
                )
                answer = error.answer
            except Exception as error:
                self._means.summary.errors += 1
                log.exception("decide() failed at %r; passing", decision.table_id)
                return await self._pass({"error": f"decide() raised {type(error).__name__}"})
            if self._is_closed or (refusal := await self._send(answer)) is None:
                return None
            self._means.summary.refusals += 1
            log.warning("Refused at %r: %s %r", decision.table_id, refusal.code, refusal.message)
            if refusal.code not in _CORRECTABLE or self._is_closed:
                break
            decision = replace(decision, refusal=refusal)
        return await self._pass(None)

    async def _pass(self, note: object) -> None:
        if not self._is_closed:
            self._is_sending = True
            await self._means.sidecar.pass_(self.decision_id, note)

    async def _send(self, answer: Answer) -> Refusal | None:
        self._is_sending = True
        steps: list[dict[str, Any]] = []
        try:
            body, note = read_answer(answer)
            if body is None:
                await self._pass(note)
            else:
                steps = self._means.round.sending(self.decision_id, body)
                # The decision's id is the key, so that two agents on one seat cannot both bet in a window.
                if not await self._means.sidecar.act(self.decision_id, body, key=self.decision_id):
                    self._means.on_answered_elsewhere()
            self._has_answered = True
            return None
        except _UNWRITABLE as error:
            refusal = Refusal(code="MALFORMED_REQUEST", message=str(error), answer=answer)
        except SidecarError as error:
            errors = error.problem.get("errors", ())
            refusal = Refusal(code=error.code, message=error.detail, errors=errors, answer=answer)
            if error.code in _GONE:
                _mark_refused(steps, refusal)
                raise
        finally:
            self._is_sending = False
        _mark_refused(steps, refusal)
        return refusal


def _mark_refused(steps: list[dict[str, Any]], refusal: Refusal) -> None:
    for step in steps:
        step.update(type="action_refused", code=refusal.code)
