"""Calls the user's functions, plain or async, without letting them hold up the event loop."""

import asyncio
import contextlib
import contextvars
import inspect
import queue
import threading
from collections.abc import Callable
from typing import Any

MAX_THREADS_PER_TABLE = 8


class Caller:
    """One table's calls. A plain function runs on a daemon thread, so one that hangs stops no table, nor the exit.

    A thread cannot be cancelled, and may outlive its decision. With ``MAX_THREADS_PER_TABLE`` still running, the
    table's next call waits for one of them. The standard pool would not do, as the exit waits for its threads.
    """

    def __init__(self) -> None:
        self._free = asyncio.Semaphore(MAX_THREADS_PER_TABLE)
        self._jobs: queue.SimpleQueue[Callable[[], None] | None] = queue.SimpleQueue()
        self._threads = 0
        self._busy = 0

    async def call(self, function: Callable[[Any], Any], argument: object) -> Any:
        if inspect.iscoroutinefunction(function):
            return await function(argument)
        value = await self._in_thread(function, argument)
        return await value if inspect.isawaitable(value) else value

    def close(self) -> None:
        """Each thread ends once it is idle."""
        for _ in range(self._threads):
            self._jobs.put(None)

    async def _in_thread(self, function: Callable[[Any], Any], argument: object) -> Any:
        loop, context = asyncio.get_running_loop(), contextvars.copy_context()
        outcome: asyncio.Future[tuple[Any, BaseException | None]] = loop.create_future()

        def finish(value: Any, error: BaseException | None) -> None:
            self._busy -= 1
            self._free.release()
            if not outcome.done():
                outcome.set_result((value, error))

        def run() -> None:
            value, error = None, None
            try:
                value = context.run(function, argument)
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
        value, error = await outcome
        if error is not None:
            raise error
        return value

    def _work(self) -> None:
        while job := self._jobs.get():
            job()
