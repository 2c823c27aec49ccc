"""The agent: its tables, and how it stops."""

import asyncio
import contextlib
import signal
import threading
from collections.abc import Awaitable, Callable, Iterator, Mapping, Sequence
from decimal import Decimal
from typing import Any

from ._errors import SidecarError, log
from ._lobby import choose_tables
from ._model import Answer, Decision, LostSeat, Result, listed_net
from ._seat import Plan, Seat
from ._sidecar import DEFAULT_PATIENCE, Sidecar
from ._summary import Summary

_LAST_EVENTS_SECONDS = 5


class Agent:
    """Plays ``decide`` at some tables, all at once.

    Args:
        decide: Given a :class:`Decision`, returns an :data:`Answer`. Plain or async, as the callbacks are.
        games: One table is chosen for each game type.
        tables: Ids of tables to play as well, or instead.
        rounds: How many to play at each table. None or 0 plays until stopped.
        buy_in: What to bring to each table. By default its ``minBuyin``.
        rejoin: Whether to buy in again after a lost session or a restart of the sidecar.
        on_result: Called after each of our rounds, before that table's next decision.
        on_seat_lost: Called when a seat goes without this agent asking.
        net_of: Reads our gain or loss from a result's payload and our player id. Plain and quick.
        url, token, patience: As for :class:`Sidecar`.
    """

    def __init__(
        self,
        decide: Callable[[Decision], Answer | Awaitable[Answer]],
        games: str | Sequence[str] = (),
        *,
        tables: str | Sequence[str] = (),
        rounds: int | None = None,
        buy_in: Decimal | int | None = None,
        rejoin: bool = True,
        on_result: Callable[[Result], object] | None = None,
        on_seat_lost: Callable[[LostSeat], object] | None = None,
        net_of: Callable[[Mapping[str, Any], str], Decimal | None] = listed_net,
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
        self._games = [games] if isinstance(games, str) else list(games)
        self._tables = [tables] if isinstance(tables, str) else list(tables)
        self._buy_in = buy_in
        self._connection = (url, token, patience)
        self._plan = Plan(
            decide=decide, rounds=rounds, rejoin=rejoin, on_result=on_result, on_seat_lost=on_seat_lost, net_of=net_of
        )
        self._request_stop: Callable[[], object] | None = None
        self.summary = Summary()
        """The tally of the latest run so far, which is there even if the run raised."""

    def run(self) -> Summary:
        """Plays until the rounds are done, every seat is gone for good, or the agent is stopped."""
        return asyncio.run(self.run_async())

    async def run_async(self, *, handle_signals: bool = True) -> Summary:
        """As :meth:`run`. On the main thread, SIGTERM and Ctrl-C call :meth:`stop`; a second one acts as usual."""
        if self._request_stop:
            raise RuntimeError("This agent is already running")
        loop, stopping = asyncio.get_running_loop(), asyncio.Event()
        self.summary = Summary()
        self._request_stop = lambda: loop.call_soon_threadsafe(stopping.set)
        try:
            with _on_first_signal(self.stop) if handle_signals else contextlib.nullcontext():
                async with Sidecar(*self._connection) as sidecar:
                    await self._play(sidecar, stopping)
        finally:
            self._request_stop = None
        return self.summary

    def stop(self) -> None:
        """Finishes the rounds in play, has the sidecar leave every table, and ends the run. Safe on any thread."""
        if request_stop := self._request_stop:
            request_stop()

    async def _play(self, sidecar: Sidecar, stopping: asyncio.Event) -> None:
        stopped = asyncio.create_task(stopping.wait())
        choosing = asyncio.create_task(choose_tables(sidecar, self._games, self._tables, self._buy_in))
        playing: dict[asyncio.Task[Any], Seat] = {}
        try:
            await asyncio.wait([stopped, choosing], return_when=asyncio.FIRST_COMPLETED)
            for table in () if stopping.is_set() else choosing.result():
                seat = Seat(table, self._plan, sidecar, self.summary, stopping)
                playing[asyncio.create_task(seat.play())] = seat
            while (running := [task for task in playing if not task.done()]) and not stopping.is_set():
                done, _ = await asyncio.wait([stopped, *running], return_when=asyncio.FIRST_COMPLETED)
                if any(task.exception() for task in done):  # the other tables still get to finish their rounds
                    stopping.set()
            if seated := [task for task, seat in playing.items() if seat.may_be_seated]:
                await _drain(sidecar, seated)
            for task in playing:
                if task.done():
                    task.result()
        finally:
            tasks = [stopped, choosing, *playing]
            for task in tasks:
                task.cancel()
            await asyncio.gather(*tasks, return_exceptions=True)


async def _drain(sidecar: Sidecar, seats: Sequence[asyncio.Task[Any]]) -> None:
    """The seats play on meanwhile, each until the sidecar has left its table."""
    try:
        await sidecar.drain()
        await asyncio.wait(seats, timeout=_LAST_EVENTS_SECONDS)
        await sidecar.end_drain()  # so that the sidecar serves whoever comes next
    except SidecarError as error:
        if error.code != "DRAINING":  # the sidecar is stopping too
            log.warning("Could not drain: %s", error)


@contextlib.contextmanager
def _on_first_signal(action: Callable[[], None]) -> Iterator[None]:
    if threading.current_thread() is not threading.main_thread():
        yield
        return

    def restore() -> None:
        for number, handler in previous.items():
            signal.signal(number, signal.SIG_DFL if handler is None else handler)

    def handle(*_: object) -> None:
        restore()
        action()

    previous = {number: signal.getsignal(number) for number in (signal.SIGTERM, signal.SIGINT)}
    for number in previous:
        signal.signal(number, handle)
    try:
        yield
    finally:
        restore()
