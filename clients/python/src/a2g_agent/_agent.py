"""The agent: what it is asked to play, and how it starts and stops."""

import asyncio
import contextlib
import contextvars
from collections.abc import Awaitable, Callable, Iterator, Sequence
from decimal import Decimal

from ._claims import Claims
from ._counters import Run, current_run, process_run
from ._llm.player import LLM
from ._lobby import Table, choose_tables
from ._model import Answer, Decision, LostSeat, Result
from ._playing import play
from ._seat import Plan
from ._sidecar import DEFAULT_PATIENCE, Sidecar
from ._signals import on_first_signal
from ._summary import Summary
from ._transport import Event
from ._user_thread import UserThread

MAX_NAME = 64

is_only_loading = contextvars.ContextVar("is_only_loading", default=False)
"""Set while a strategy's file is read for its ``decide``, when the file's own run must not begin."""


class RunSkipped(BaseException):
    """Ends a strategy's file at the point where it would begin to play."""


class Agent:
    """Plays ``decide`` at some tables, all at once.

    Args:
        decide: Given a :class:`Decision`, returns an :data:`Answer`. Plain or async, as the callbacks are.
        games: For each game type, one table is chosen that no other agent of this sidecar plays.
        tables: Ids of tables to play as well, or instead.
        name: What the sidecar books these rounds under, such as ``tight-v2``. For an :class:`LLM`, by default
            its model.
        rounds: How many to play at each table, not counting those sat out. None or 0 plays until stopped.
        buy_in: What to bring to each table. By default its ``minBuyin``.
        max_buy_in: In place of ``buy_in``: brings this much, or what a loss limit leaves if the table allows that.
        rejoin: Whether to buy in again after a lost session or a restart of the sidecar.
        on_result: Called after each of our rounds, before that table's next decision.
        on_seat_lost: Called when a seat goes without this agent asking.
        on_event: Called with each :class:`Event` but the decisions.
        threads: Runs plain functions on other threads, up to this many at once for each table. By default, every
            function runs on the thread that runs the agent, and plain ones take turns.
        url, token, patience: As for :class:`Sidecar`.
    """

    def __init__(
        self,
        decide: Callable[[Decision], Answer | Awaitable[Answer]],
        games: str | Sequence[str] = (),
        *,
        tables: str | Sequence[str] = (),
        name: str | None = None,
        rounds: int | None = None,
        buy_in: Decimal | int | None = None,
        max_buy_in: Decimal | int | None = None,
        rejoin: bool = True,
        on_result: Callable[[Result], object] | None = None,
        on_seat_lost: Callable[[LostSeat], object] | None = None,
        on_event: Callable[[Event], object] | None = None,
        threads: int | None = None,
        url: str | None = None,
        token: str | None = None,
        patience: float = DEFAULT_PATIENCE,
    ) -> None:
        if not callable(decide):
            raise TypeError('The first argument is your decide function: Agent(decide, "blackjack")')
        if not games and not tables:
            raise ValueError('Name a game or a table: Agent(decide, "blackjack") or Agent(decide, tables="table-1")')
        if rounds is not None and (not isinstance(rounds, int) or rounds < 0):
            raise ValueError(f"rounds must be a whole number, or None to play until stopped, not {rounds!r}")
        if threads is not None and (not isinstance(threads, int) or threads < 1):
            raise ValueError(f"threads must be a whole number from 1, or None for this thread alone, not {threads!r}")
        if buy_in is not None and max_buy_in is not None:
            raise ValueError("Give buy_in or max_buy_in, not both")
        self._games = [games] if isinstance(games, str) else list(games)
        self._tables = [tables] if isinstance(tables, str) else list(tables)
        self._buy_in = buy_in if max_buy_in is None else max_buy_in
        self._may_shrink = max_buy_in is not None
        self._connection = (url, token, patience)
        self._plan = Plan(
            decide=decide,
            name=name or (decide.name[:MAX_NAME] if isinstance(decide, LLM) else None),
            rounds=rounds,
            rejoin=rejoin,
            on_result=on_result,
            on_seat_lost=on_seat_lost,
            on_event=on_event,
            threads=threads,
        )
        self._user: UserThread | None = None
        self.summary = Summary()
        """The tally of the latest run so far, which is there even if the run raised."""

    def run(self) -> Summary:
        """Plays until the rounds are done, every seat is gone for good, or the agent is stopped."""
        with self._running() as user, on_first_signal(self.stop):
            user.run(self._connect(user))
        return self.summary

    async def run_async(self, *, handle_signals: bool = True) -> Summary:
        """As :meth:`run`. On the main thread, SIGTERM and Ctrl-C call :meth:`stop`; a second one acts as usual."""
        with self._running() as user, on_first_signal(self.stop) if handle_signals else contextlib.nullcontext():
            await user.run_async(self._connect(user))
        return self.summary

    def stop(self) -> None:
        """Finishes the rounds in play, leaves this agent's tables, and ends the run. Safe on any thread."""
        if user := self._user:
            user.stop()

    @contextlib.contextmanager
    def _running(self) -> Iterator[UserThread]:
        if is_only_loading.get():
            raise RunSkipped
        if self._user:
            raise RuntimeError("This agent is already running")
        url, token, _ = self._connection
        run = Run(url, token, tables=len(self._games) + len(self._tables), keep_exchange=process_run.keep_exchange)
        outer = current_run.set(run)
        self.summary, self._user = Summary(_counters=run.counters), UserThread()

        def record_stop(reason: str) -> None:
            self.summary.stop_reason, self.summary.failed = reason, run.has_failed

        run.on_stop = record_stop
        try:
            yield self._user
        finally:
            self._user = None
            current_run.reset(outer)

    async def _connect(self, user: UserThread) -> None:
        async with Sidecar(*self._connection) as sidecar:
            with Claims(sidecar) as claims:
                await self._play(sidecar, claims, user)

    async def _prepare(self, sidecar: Sidecar, claims: Claims, user: UserThread) -> Sequence[Table]:
        if isinstance(self._plan.decide, LLM):
            _, error = await user.wait_for(self._plan.decide.check(), is_held=False)
            if error:
                raise error
        return await choose_tables(sidecar, claims, self._games, self._tables, self._buy_in, self._may_shrink)

    async def _play(self, sidecar: Sidecar, claims: Claims, user: UserThread) -> None:
        stopped = asyncio.create_task(user.stopping.wait())
        choosing = asyncio.create_task(self._prepare(sidecar, claims, user))
        try:
            await asyncio.wait([stopped, choosing], return_when=asyncio.FIRST_COMPLETED)
        finally:
            stopped.cancel()
            choosing.cancel()
            await asyncio.gather(stopped, choosing, return_exceptions=True)
        if not user.stopping.is_set():
            await play(choosing.result(), self._plan, sidecar, self.summary, user)
