"""One table, played from its own event stream, so that nothing at one table waits for another."""

import asyncio
import contextlib
from collections.abc import Awaitable, Callable, Iterator, Mapping
from dataclasses import dataclass
from decimal import Decimal
from functools import partial
from typing import Any

from ._answering import Answering
from ._calls import Caller
from ._errors import NO_REPLY, SidecarError, log
from ._lobby import Table, is_ready
from ._model import Answer, Decision, LostSeat, Result, read_decision
from ._sidecar import Event, Sidecar
from ._summary import Summary

_REJOIN_AFTER = frozenset({"session_lost", "shutdown"})  # the other reasons are the owner's will
_JOIN_LATER = frozenset({"DRAINING", "PAUSED"})  # a status event says when these end
_JOIN_IN_DOUBT = frozenset({NO_REPLY, "UPSTREAM_ERROR"})
_DOUBT_CHECKS, _DOUBT_PAUSE = 20, 0.25
_LAST_LEAVE_SECONDS = 5


@dataclass(frozen=True, kw_only=True)
class Plan:
    """What the user asked for at every table."""

    decide: Callable[[Decision], Answer | Awaitable[Answer]]
    rounds: int | None
    rejoin: bool
    on_result: Callable[[Result], object] | None
    on_seat_lost: Callable[[LostSeat], object] | None
    net_of: Callable[[Mapping[str, Any], str], Decimal | None]


class Seat:
    """Joins when the sidecar is ready, and plays until the rounds are done or the seat is gone for good."""

    def __init__(self, table: Table, plan: Plan, sidecar: Sidecar, summary: Summary, stopping: asyncio.Event) -> None:
        self._table = table
        self._plan = plan
        self._sidecar = sidecar
        self._summary = summary
        self._stopping = stopping
        self._caller = Caller()
        self._status: Mapping[str, Any] = {}
        self._player_id = ""
        self._latest: Answering | None = None
        self._tasks: set[asyncio.Task[None]] = set()
        self._rounds = 0
        self._was_asked_this_round = False
        self._missed_events = False
        self._is_done = False
        self.may_be_seated = False

    async def play(self) -> None:
        try:
            async with contextlib.aclosing(self._sidecar.events(self._table.id)) as events:
                async for event in events:
                    await self._handle(event)
                    if self._is_done:
                        return
        finally:
            for task in self._tasks:
                task.cancel()
            await asyncio.gather(*self._tasks, return_exceptions=True)
            if self.may_be_seated:
                await self._leave_in_haste()

    async def _handle(self, event: Event) -> None:
        match event.name:
            case "status":
                self._status = event.data
                self._player_id = event.data.get("walletAddress") or self._player_id
                await self._keep_seat()
            case "gap":
                log.warning("Events of %r were missed; the summary may lack rounds", self._table.id)
                self._missed_events = self.may_be_seated
                await self._keep_seat()
            case "decision":
                self._open(read_decision(event.data, self._player_id))
            case "decision_closed":
                self._summary.timeouts += event.data["reason"] == "timeout"
                if self._latest and self._latest.decision_id == event.data["decisionId"]:
                    self._latest.close()
            case "round_result":
                await self._end_round(event.data)
            case "table_left" if self.may_be_seated:
                await self._lose_seat(event.data["reason"])
                await self._keep_seat()
            case "action_failed" | "server_error" | "violation":
                self._summary.refusals += event.name == "action_failed"
                log.warning("%s at %r: %r", event.name, self._table.id, dict(event.data))

    async def _keep_seat(self) -> None:
        if self._is_done or not is_ready(self._status):
            return
        if self._missed_events:
            self._missed_events = False
            if not await self._sidecar_has_seat():
                await self._lose_seat("session_lost")
        if not (self.may_be_seated or self._is_done or self._stopping.is_set()):
            await self._join()

    async def _join(self) -> None:
        self.may_be_seated = True
        if await self._sidecar_has_seat():
            return
        try:
            await self._sidecar.join(self._table.id, self._table.buy_in)
        except SidecarError as error:
            if error.code in _JOIN_IN_DOUBT and await self._seat_appears():
                return
            self.may_be_seated = False
            if error.code not in _JOIN_LATER:
                raise
            log.warning("Waiting to join %r: %s", self._table.id, error)

    async def _seat_appears(self) -> bool:
        """A join without a reply may have bought in, so we look for the seat and do not ask again."""
        for _ in range(_DOUBT_CHECKS):
            if await self._sidecar_has_seat():
                return True
            await asyncio.sleep(_DOUBT_PAUSE)
        return False

    async def _sidecar_has_seat(self) -> bool:
        return any(table["tableId"] == self._table.id for table in await self._sidecar.tables())

    def _open(self, decision: Decision) -> None:
        if self._latest:
            if self._latest.decision_id == decision.id:  # a resumed stream repeats what is still open
                return
            self._latest.close()
        self._was_asked_this_round = True
        self._latest = Answering(decision, partial(self._caller.call, self._plan.decide), self._sidecar, self._summary)
        self._tasks.add(self._latest.task)
        self._latest.task.add_done_callback(self._tasks.discard)

    async def _end_round(self, data: Mapping[str, Any]) -> None:
        net = None
        with self._surviving("net_of"):
            value = self._plan.net_of(data["payload"], self._player_id)
            net = None if value is None else Decimal(str(value))
        if not net and not self._was_asked_this_round:  # we only watched, or had left it with nothing staked
            return
        self._was_asked_this_round = False
        self._rounds += 1
        self._summary.add_round(net)
        if self._rounds == self._plan.rounds:
            await self._sidecar.leave(self._table.id)
            self.may_be_seated, self._is_done = False, True
        if self._plan.on_result:
            result = Result(game_type=data["gameType"], table_id=self._table.id, payload=data["payload"], net=net)
            with self._surviving("on_result"):
                await self._caller.call(self._plan.on_result, result)

    async def _lose_seat(self, reason: str) -> None:
        self.may_be_seated = self._was_asked_this_round = self._missed_events = False
        if self._latest:
            self._latest.close()
        is_stopping = self._stopping.is_set()
        self._is_done = is_stopping or not (self._plan.rejoin and reason in _REJOIN_AFTER)
        if is_stopping and reason == "shutdown":  # our own drain
            return
        log.warning("Lost the seat at %r: %s", self._table.id, reason)
        if self._plan.on_seat_lost:
            lost = LostSeat(table_id=self._table.id, reason=reason, rejoining=not self._is_done)
            with self._surviving("on_seat_lost"):
                await self._caller.call(self._plan.on_seat_lost, lost)

    async def _leave_in_haste(self) -> None:
        """A seat that nobody plays would go on paying blinds."""
        try:
            await asyncio.wait_for(self._sidecar.leave(self._table.id), _LAST_LEAVE_SECONDS)
        except (SidecarError, asyncio.TimeoutError):
            log.warning("Could not leave %r; the sidecar may still sit there", self._table.id)
        self.may_be_seated = False

    @contextlib.contextmanager
    def _surviving(self, function_name: str) -> Iterator[None]:
        try:
            yield
        except Exception:
            self._summary.errors += 1
            log.exception("%s() failed at %r", function_name, self._table.id)
