"""One table, played from its own queue of events, so that nothing at one table waits for another."""

import asyncio
from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass
from typing import Any

from ._answering import Answering, Means
from ._callbacks import Callbacks
from ._calls import Caller
from ._errors import NO_REPLY, SidecarError, log
from ._lobby import DRAINING, Table, is_ready, wait_for_left_tables
from ._model import Answer, Decision, LostSeat, Result, read_decision
from ._round import RoundSoFar, steps_until
from ._sidecar import Sidecar
from ._summary import Summary
from ._tally import Tally
from ._transport import Event
from ._user_thread import UserThread

MAX_WAITING_EVENTS = 10_000

_REJOIN_AFTER = frozenset({"session_lost", "shutdown"})  # the other reasons are the owner's will
_JOIN_LATER = frozenset({"DRAINING", "PAUSED"})  # a status event says when these end
_JOIN_IN_DOUBT = frozenset({NO_REPLY, "UPSTREAM_ERROR"})
_DOUBT_CHECKS, _DOUBT_PAUSE = 20, 0.25
_LAST_LEAVE_SECONDS = 5


@dataclass(frozen=True, kw_only=True)
class Plan:
    """What the user asked for at every table."""

    decide: Callable[[Decision], Answer | Awaitable[Answer]]
    name: str | None
    rounds: int | None
    rejoin: bool
    on_result: Callable[[Result], object] | None
    on_seat_lost: Callable[[LostSeat], object] | None
    on_event: Callable[[Event], object] | None
    threads: int | None


class Seat:
    """Joins when the sidecar is ready, and plays until the rounds are done or the seat is gone for good."""

    def __init__(self, table: Table, plan: Plan, sidecar: Sidecar, summary: Summary, user: UserThread) -> None:
        self.events: asyncio.Queue[Event] = asyncio.Queue(MAX_WAITING_EVENTS)
        self.tally = Tally(table.id, sidecar, summary)
        self.may_be_seated = False
        self.is_done = False
        self._table = table
        self._plan = plan
        self._sidecar = sidecar
        self._summary = summary
        self._stopping = user.stopping
        self._caller = Caller(user, plan.threads)
        self._callbacks = Callbacks(table.id, summary, Caller(user, plan.threads))
        self._round = RoundSoFar()
        self._means = Means(self._decide, sidecar, summary, self._round, self._answered_elsewhere)
        self._status: Mapping[str, Any] = {}
        self._player_id = ""
        self._latest: Answering | None = None
        self._tasks: set[asyncio.Task[None]] = set()
        self._rounds = 0
        self._joining = asyncio.Lock()
        self._has_taken_over = False
        self._missed_events = False
        self._missed_steps = False
        self._has_warned_of_another = False

    async def play(self) -> None:
        try:
            while not self.is_done:
                event = await self.events.get()
                await (self._open if event.name == "decision" else self._handle)(event)
            await self._callbacks.finish()
        finally:
            self.is_done = True
            for task in self._tasks:
                task.cancel()
            self._callbacks.close()
            self._caller.close()
            await asyncio.gather(*self._tasks, return_exceptions=True)
            if self.may_be_seated:
                await self._leave_in_haste()

    async def leave_after_round(self) -> None:
        async with self._joining:  # a leave that overtook the join would find no seat
            if self.may_be_seated:
                await self._sidecar.leave(self._table.id, after_round=True)
            else:
                self.is_done = True

    async def _handle(self, event: Event) -> None:
        has_acted = event.name == "round_result" and self._round.has_our_action()
        self._round.add(event)
        if self._plan.on_event and "tableId" in event.data:
            self._callbacks.add("on_event", self._plan.on_event, event)
        match event.name:
            case "status":
                self._status = event.data
                self._player_id = event.data.get("walletAddress") or self._player_id
                await self._keep_seat()
            case "gap":
                log.warning("Events of %r were missed; the summary may lack rounds", self._table.id)
                self._missed_events = self._missed_steps = self.may_be_seated
                await self._keep_seat()
            case "decision_closed":
                self._summary.timeouts += event.data["reason"] == "timeout"
                if self._latest and self._latest.decision_id == event.data["decisionId"]:
                    self._latest.close(event.data["reason"])
            case "round_result":
                await self._end_round(event.data, has_acted)
            case "round_booked":
                self.tally.booked(event.data)
            case "table_left" if self.may_be_seated:
                await self._table_left(event.data)
            case "action_failed" | "server_error" | "violation":
                self._summary.refusals += event.name == "action_failed"
                log.warning("%s at %r: %r", event.name, self._table.id, dict(event.data))

    async def _table_left(self, data: Mapping[str, Any]) -> None:
        # The seat that we came to take over may have been leaving, and then our join bought a new one.
        may_be_stale, self._has_taken_over = self._has_taken_over, False
        if not (may_be_stale and await self._sidecar.table(self._table.id)):
            self.tally.abandon(data["roundId"])
            self._lose_seat(data["reason"])
            await self._keep_seat()

    async def _keep_seat(self) -> None:
        if self.is_done:
            return
        if not is_ready(self._status):
            if self._status["state"] == "DRAINING" and not (self.may_be_seated or self._stopping.is_set()):
                log.warning(DRAINING)
            return
        if self._missed_events:
            self._missed_events = False
            if not await self._sidecar.table(self._table.id):
                if self._round.id:
                    self.tally.abandon(self._round.id)
                self._lose_seat("session_lost")
        if not self.may_be_seated:
            await self._callbacks.catch_up(float("inf"))  # on_seat_lost may stop the agent
            await asyncio.sleep(0)
        if not (self.may_be_seated or self.is_done or self._stopping.is_set()):
            async with self._joining:
                await self._join()

    async def _join(self) -> None:
        self.may_be_seated = True
        if await self._sidecar.table(self._table.id):
            self._missed_steps = self._has_taken_over = True
            log.warning("Taking over the seat at %r", self._table.id)  # the join buys nothing, and names its rounds
        try:
            await self._buy_in()
        except SidecarError as error:
            if error.code in _JOIN_IN_DOUBT and await self._seat_appears():
                return
            self.may_be_seated = False
            if error.code not in _JOIN_LATER:
                raise
            log.warning("Waiting to join %r: %s", self._table.id, error)

    async def _buy_in(self) -> None:
        """Fits a loss limit where it can: with fewer chips, or once those at the tables that we left stop counting."""
        table, amount, has_waited = self._table, self._table.buy_in, False
        while not self._stopping.is_set():
            try:
                self.may_be_seated = True
                await self._sidecar.join(table.id, amount, self._plan.name)
                return
            except SidecarError as error:
                if error.code != "LIMIT_EXCEEDED":
                    raise
                self.may_be_seated = False
                remaining, wait = error.problem.get("remaining"), error.problem.get("retryAfterSeconds")
                if remaining and table.least_buy_in is not None and table.least_buy_in <= remaining:
                    log.warning("Buying in at %r for %s, which is what the loss limit leaves", table.id, remaining)
                    amount = remaining
                elif wait is None:
                    raise
                else:
                    if not has_waited:
                        log.warning("Waiting up to %s s to join %r: %s", wait, table.id, error)
                    amount, has_waited = table.buy_in, True
                    await wait_for_left_tables(self._sidecar, float(wait))
        self.may_be_seated = self._has_taken_over

    async def _seat_appears(self) -> bool:
        """A join without a reply may have bought in, so we look for the seat and do not ask again."""
        for _ in range(_DOUBT_CHECKS):
            if await self._sidecar.table(self._table.id):
                return True
            await asyncio.sleep(_DOUBT_PAUSE)
        return False

    async def _open(self, event: Event) -> None:
        data = event.data
        if self._latest:
            if self._latest.decision_id == data["decisionId"]:  # a resumed stream repeats what is still open
                return
            self._latest.close()
        if self._missed_steps:
            self._missed_steps = False
            await self._fetch_steps(data)
        self._round.add(event)
        self._latest = Answering(read_decision(data, self._player_id, self._round.steps), self._means)
        self._tasks.add(self._latest.task)
        self._latest.task.add_done_callback(self._tasks.discard)

    async def _fetch_steps(self, decision: Mapping[str, Any]) -> None:
        try:
            steps = (await self._sidecar.round(decision["roundId"]) or {}).get("steps") or []
            self._round.restart(decision["roundId"], steps_until(steps, decision["decisionId"]))
        except SidecarError as error:
            log.warning("The round at %r may lack its first steps: %s", self._table.id, error)

    async def _decide(self, decision: Decision) -> Any:
        await self._callbacks.catch_up(decision.seconds_left)
        if self._is_ending() and _asks_for_stake(decision) and not self._round.has_our_action():
            await self._sidecar.leave(self._table.id)  # nothing of ours is in this round, so it is not begun
            return None
        return await self._caller.call(self._plan.decide, decision, decision.seconds_left)

    def _is_ending(self) -> bool:
        return self._stopping.is_set() or self._summary.stop_reason is not None

    def _answered_elsewhere(self) -> None:
        self._summary.answered_elsewhere += 1
        if not self._has_warned_of_another:
            self._has_warned_of_another = True
            log.warning(
                "Another agent, or a person at the console, is answering at %r too. Stop one of them",
                self._table.id,
            )

    async def _end_round(self, data: Mapping[str, Any], has_acted: bool) -> None:
        net = self.tally.net(data)
        if is_ours := bool(net or has_acted):
            self._rounds += 1
            self.tally.count(data["roundId"], net)
        else:  # we watched it or sat it out, and the books leave it out too
            self.tally.watch(data["roundId"])
        if (is_ours and self._rounds == self._plan.rounds) or self._summary.stop_reason is not None:
            # Now, between rounds. Asking to leave after the round would cut a slow one short at the drain timeout.
            await self._sidecar.leave(self._table.id)
            self.may_be_seated, self.is_done = False, True
        if not is_ours:
            return
        result = Result(
            game_type=data["gameType"],
            table_id=self._table.id,
            payload=data["payload"],
            net=net,
            round_id=data["roundId"],
        )
        self._callbacks.add("on_result", self._plan.on_result, result)

    def _lose_seat(self, reason: str) -> None:
        self.may_be_seated = self._missed_events = False
        if self._latest:
            self._latest.close()
        is_stopping = self._is_ending()
        self.is_done = is_stopping or not (self._plan.rejoin and reason in _REJOIN_AFTER)
        if not (is_stopping and reason in ("left", "shutdown")):
            log.warning("Lost the seat at %r: %s", self._table.id, reason)
            lost = LostSeat(table_id=self._table.id, reason=reason, rejoining=not self.is_done)
            self._callbacks.add("on_seat_lost", self._plan.on_seat_lost, lost)

    async def _leave_in_haste(self) -> None:
        """A seat that nobody plays would go on paying blinds."""
        try:
            await asyncio.wait_for(self._sidecar.leave(self._table.id), _LAST_LEAVE_SECONDS)
        except (SidecarError, asyncio.TimeoutError):
            log.warning("Could not leave %r; the sidecar may still sit there", self._table.id)
        self.may_be_seated = False


def _asks_for_stake(decision: Decision) -> bool:
    """Any other first decision may come with a blind already posted."""
    return decision.kind == "window" or all(offer["type"] == "place_bet" for offer in decision.offers)
