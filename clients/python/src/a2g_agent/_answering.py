"""One decision, from the first call of ``decide`` to an accepted action, a pass, or its close."""

import asyncio
from collections.abc import Awaitable, Callable, Mapping
from dataclasses import replace

from ._errors import SidecarError, log
from ._model import Answer, Decision, Refusal
from ._sidecar import Sidecar
from ._summary import Summary

MAX_ASKS = 3

_GONE = frozenset({"DECISION_CLOSED", "DECISION_NOT_FOUND"})
_CORRECTABLE = frozenset(
    {"ACTION_NOT_AVAILABLE", "INVALID_PARAMETERS", "MALFORMED_REQUEST", "REQUEST_TOO_LARGE", "LIMIT_EXCEEDED"}
)


class Answering:
    """Starts at once, in a task of its own."""

    def __init__(
        self, decision: Decision, decide: Callable[[Decision], Awaitable[Answer]], sidecar: Sidecar, summary: Summary
    ) -> None:
        self.decision_id = decision.id
        self._decide = decide
        self._sidecar = sidecar
        self._summary = summary
        self._is_closed = False
        self._is_sending = False
        self.task = asyncio.create_task(self._run(decision))

    def close(self) -> None:
        """Drops the decision. A request under way may finish, since cancelling it would cost its connection."""
        self._is_closed = True
        if not self._is_sending:
            self.task.cancel()

    async def _run(self, decision: Decision) -> None:
        try:
            if not await self._answer(decision) and not self._is_closed:
                self._is_sending = True
                await self._sidecar.pass_(decision.id)
        except SidecarError as error:
            if error.code not in _GONE:
                log.warning("Could not pass at %r: %r", decision.table_id, str(error))

    async def _answer(self, decision: Decision) -> bool:
        """Whether an action was accepted."""
        for _ in range(MAX_ASKS):
            try:
                answer = await self._decide(decision)
            except Exception:
                self._summary.errors += 1
                log.exception("decide() failed at %r; passing", decision.table_id)
                return False
            if answer is None or (isinstance(answer, list | tuple) and not answer) or self._is_closed:
                return False
            refusal = await self._send(answer)
            if refusal is None:
                return True
            self._summary.refusals += 1
            log.warning("Refused at %r: %s %r", decision.table_id, refusal.code, refusal.message)
            if refusal.code not in _CORRECTABLE or self._is_closed:
                return False
            decision = replace(decision, refusal=refusal)
        return False

    async def _send(self, answer: Answer) -> Refusal | None:
        self._is_sending = True
        try:
            await self._sidecar.act(self.decision_id, _as_action(answer))
        except (TypeError, ValueError, RecursionError) as error:
            return Refusal(code="MALFORMED_REQUEST", message=str(error), answer=answer)
        except SidecarError as error:
            if error.code in _GONE:
                raise
            return Refusal(code=error.code, message=error.detail, errors=error.problem.get("errors", ()), answer=answer)
        finally:
            self._is_sending = False
        return None


def _as_action(answer: object) -> object:
    if isinstance(answer, str):
        return {"action": answer}
    if isinstance(answer, Mapping | list | tuple):
        return answer
    raise TypeError(f"decide() must return an action's name, a dict, a list of dicts or None, not {type(answer)}")
