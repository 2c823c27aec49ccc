"""Calls the user's functions, plain or async, without letting them hold up the client's own work."""

import asyncio
import contextlib
import inspect
import queue
import threading
import time
from collections.abc import Callable
from typing import Any

from ._errors import log
from ._user_thread import HUNG_SECONDS, Call, Outcome, UserThread

_SPARE_THREADS = 8
_WAIT_SHARE = 0.75
"""How much of its time a decision waits for a call that may yet return."""
_LOOK_SECONDS = 0.1
_LEAST_HUNG_SECONDS = 1.0


class Caller:
    """One table's calls: on the user's thread, or on up to ``threads`` others if the user has asked for those."""

    def __init__(self, user: UserThread, threads: int | None) -> None:
        self._user = user
        self._has_own_threads = threads is not None
        self._pool = _Pool(threads or _SPARE_THREADS)

    async def call(self, function: Callable[[Any], Any], argument: object, seconds_left: float | None = None) -> Any:
        """``seconds_left`` is given for a decision. Gives None once the user's code has called ``sys.exit``."""
        if self._user.exit:
            return None
        outcome = None
        if not self._has_own_threads or inspect.iscoroutinefunction(function):
            outcome = await self._on_user_thread(function, argument, seconds_left)
        value, error = outcome or await self._pool.call(lambda: self._user.context.copy().run(function, argument))
        if inspect.isawaitable(value):
            value, error = await self._user.wait_for(value, is_held=self._is_thread_held())
        if isinstance(error, SystemExit):
            self._user.end_with(error)
        elif error is not None:
            raise error
        return value

    def has_decided_since(self, moment: float) -> bool:
        """Whether some table's ``decide`` has had the user's thread, so that a callback may have had to wait."""
        return self._user.decided_at > moment

    def close(self) -> None:
        self._pool.close()

    async def _on_user_thread(
        self, function: Callable[[Any], Any], argument: object, seconds_left: float | None
    ) -> Outcome | None:
        """None if a hung call holds the thread. A spare one is then better than a seat that loses every turn."""
        if self._is_thread_held():
            return None
        call = Call(function, argument, is_decision=seconds_left is not None)
        give_up_at = time.monotonic() + (HUNG_SECONDS if seconds_left is None else _WAIT_SHARE * seconds_left)
        waiting = asyncio.wrap_future(call.outcome)
        self._user.submit(call)
        try:
            while not (await asyncio.wait([waiting], timeout=_LOOK_SECONDS))[0]:
                if (ahead := self._user.running) and ahead is not call and time.monotonic() >= give_up_at:
                    self._blame(ahead, call)
                if self._is_thread_held() and call.outcome.cancel():
                    return None
            return waiting.result()
        finally:
            call.is_awaited = False
            call.outcome.cancel()
            waiting.cancel()

    def _is_thread_held(self) -> bool:
        running = self._user.running
        return running is not None and running.is_hung

    def _blame(self, ahead: Call, waiting: Call) -> None:
        if not ahead.is_awaited or (waiting.is_decision and not ahead.is_decision):
            if not ahead.is_hung and time.monotonic() - ahead.began > _LEAST_HUNG_SECONDS:
                ahead.is_hung = True
                log.error("A call of your code hangs. Until it returns, later calls run on other threads")
        elif waiting.is_decision and not self._user.has_warned:
            self._user.has_warned = True
            log.warning(
                "A decision is running out of time while decide() serves another table. "
                "Make decide async, or ask for threads: Agent(threads=8), or play --threads 8"
            )


class _Pool:
    """Daemon threads, so that a call which hangs does not stop the exit, as it would in the standard pool."""

    def __init__(self, size: int) -> None:
        self._free = asyncio.Semaphore(size)
        self._jobs: queue.SimpleQueue[Callable[[], None] | None] = queue.SimpleQueue()
        self._threads = 0
        self._busy = 0

    def close(self) -> None:
        """Each thread ends once it is idle."""
        for _ in range(self._threads):
            self._jobs.put(None)

    async def call(self, function: Callable[[], Any]) -> Outcome:
        loop = asyncio.get_running_loop()
        outcome: asyncio.Future[Outcome] = loop.create_future()

        def finish(value: Any, error: BaseException | None) -> None:
            self._busy -= 1
            self._free.release()
            if not outcome.done():
                outcome.set_result((value, error))

        def run() -> None:
            value, error = None, None
            try:
                value = function()
            except BaseException as raised:  # noqa: BLE001 - raised again where the outcome is awaited
                error = raised
            with contextlib.suppress(RuntimeError):  # the loop has closed
                loop.call_soon_threadsafe(finish, value, error)

        await self._free.acquire()
        self._busy += 1
        if self._busy > self._threads:
            self._threads += 1
            threading.Thread(target=self._work, name="a2g-agent", daemon=True).start()
        self._jobs.put(run)
        return await outcome

    def _work(self) -> None:
        while job := self._jobs.get():
            job()
