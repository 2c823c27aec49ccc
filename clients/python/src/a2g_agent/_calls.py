"""Calls the user's functions, plain or async, without letting them hold up the event loop."""

import asyncio
import concurrent.futures
import contextlib
import contextvars
import inspect
import threading
from collections.abc import Callable
from typing import Any

MAX_THREADS_PER_TABLE = 8


class Caller:
    """One table's calls. A plain function gets a daemon thread, so one that hangs stops no other table, nor the exit.

    A thread cannot be cancelled, and may outlive its decision. With ``MAX_THREADS_PER_TABLE`` still running, the
    table's next call waits for one of them.
    """

    def __init__(self) -> None:
        self._threads = asyncio.Semaphore(MAX_THREADS_PER_TABLE)

    async def call(self, function: Callable[[Any], Any], argument: object) -> Any:
        if inspect.iscoroutinefunction(function):
            return await function(argument)
        value = await self._in_thread(function, argument)
        return await value if inspect.isawaitable(value) else value

    async def _in_thread(self, function: Callable[[Any], Any], argument: object) -> Any:
        loop = asyncio.get_running_loop()
        outcome: concurrent.futures.Future[Any] = concurrent.futures.Future()
        outcome.set_running_or_notify_cancel()

        def run() -> None:
            try:
                outcome.set_result(function(argument))
            except StopIteration as error:  # from a bare next(); an asyncio future cannot carry it
                failure = RuntimeError("the function raised StopIteration")
                failure.__cause__ = error
                outcome.set_exception(failure)
            except BaseException as error:  # noqa: BLE001 - raised again where the outcome is awaited
                outcome.set_exception(error)
            with contextlib.suppress(RuntimeError):  # the loop has closed
                loop.call_soon_threadsafe(self._threads.release)

        await self._threads.acquire()
        threading.Thread(target=contextvars.copy_context().run, args=(run,), name="a2g-agent", daemon=True).start()
        return await asyncio.wrap_future(outcome)
