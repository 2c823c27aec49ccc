"""The user's functions run on the thread that started the agent. The client's own work runs beside it."""

import asyncio
import contextlib
import contextvars
import decimal
import queue
import signal
import threading
import time
from collections.abc import Awaitable, Callable, Coroutine, Iterator
from concurrent.futures import Future
from dataclasses import dataclass, field
from typing import Any, TypeAlias

from ._errors import log
from ._summary import EXACT

HUNG_SECONDS = 20.0

Outcome: TypeAlias = tuple[Any, BaseException | None]
"""What a call returned, or what it raised."""

_INTERRUPT = getattr(signal, "SIGURG", None)  # few programs use it, and Windows has none


class _Abandoned(BaseException):
    """Ends a call that still hangs when the run is over."""


@dataclass
class Call:
    function: Callable[[Any], Any]
    argument: object
    is_decision: bool
    outcome: Future[Outcome] = field(default_factory=Future)
    began: float = 0.0
    is_awaited: bool = True
    is_hung: bool = False


class UserThread:
    """For one run. It must be made on the user's thread."""

    def __init__(self) -> None:
        self.context = contextvars.copy_context()
        self.stopping = asyncio.Event()
        self.exit: SystemExit | None = None
        """What the user's code ended the run with. None of it is called after that."""
        self.running: Call | None = None
        self.decided_at = 0.0
        """When a plain ``decide`` last had the thread. It is infinite while one has it."""
        self.has_warned = False
        self._calls: queue.SimpleQueue[Call | None] = queue.SimpleQueue()
        self._client_loop = self._user_loop = asyncio.new_event_loop()
        self._wake: Callable[[], object] = lambda: None

    def run(self, work: Coroutine[Any, Any, None]) -> None:
        """Serves calls until the work ends. A plain one runs outside the loop, so it may use ``asyncio.run``."""
        with contextlib.ExitStack() as stack:
            is_loop_free = not _is_loop_running()  # in a notebook it is not, so async functions run on the client's
            if is_loop_free:
                loop = self._user_loop = stack.enter_context(closing_loop(asyncio.new_event_loop()))
                self._wake = lambda: loop.call_soon_threadsafe(loop.stop)
            stack.enter_context(self._interruptible())
            task, thread, ended = self._start(work)
            try:
                while not ended.done():
                    if is_loop_free:
                        self._user_loop.run_forever()
                        self._serve_waiting()
                    else:
                        self._serve(self._calls.get())
            finally:
                self._tell_client(task.cancel)
                thread.join()
        self._raise_end(task)

    async def run_async(self, work: Coroutine[Any, Any, None]) -> None:
        loop = self._user_loop = asyncio.get_running_loop()
        self._wake = lambda: loop.call_soon_threadsafe(self._serve_waiting, context=self.context)
        with self._interruptible():
            task, _, ended = self._start(work)
            waiting = asyncio.wrap_future(ended)
            try:
                await asyncio.shield(waiting)
            finally:
                self._tell_client(task.cancel)
                await asyncio.wait([waiting])
        self._raise_end(task)

    def stop(self) -> None:
        self._tell_client(self.stopping.set)

    def end_with(self, error: SystemExit) -> None:
        self.exit = self.exit or error
        self.stop()

    def submit(self, call: Call | None) -> None:
        self._calls.put(call)
        with contextlib.suppress(RuntimeError):  # the user's loop has closed
            self._wake()

    async def wait_for(self, awaitable: Awaitable[Any], *, is_held: bool) -> Outcome:
        """Awaits it on the user's loop, unless a hung call holds that loop's thread."""
        loop = self._client_loop if is_held else self._user_loop
        running = self.context.copy().run(asyncio.run_coroutine_threadsafe, outcome_of(awaitable), loop)
        return await asyncio.wrap_future(running)

    def _start(self, work: Coroutine[Any, Any, None]) -> tuple[asyncio.Task[None], threading.Thread, Future[None]]:
        context = contextvars.Context()
        context.run(decimal.setcontext, EXACT.copy())
        task = context.run(self._client_loop.create_task, work)
        ended: Future[None] = Future()

        def run() -> None:
            try:
                with closing_loop(self._client_loop) as loop:
                    loop.run_until_complete(asyncio.wait([task]))
                self._end_hung_call()
            finally:
                ended.set_result(None)
                self.submit(None)

        thread = threading.Thread(target=run, name="a2g-agent client", daemon=True)
        thread.start()
        return task, thread, ended

    def _tell_client(self, action: Callable[[], object]) -> None:
        with contextlib.suppress(RuntimeError):  # its loop has closed
            self._client_loop.call_soon_threadsafe(action)

    def _raise_end(self, task: asyncio.Task[None]) -> None:
        task.result()
        if self.exit:
            raise self.exit

    def _serve_waiting(self) -> None:
        for _ in range(self._calls.qsize()):
            self._serve(self._calls.get())

    def _serve(self, call: Call | None) -> None:
        if call is None or not call.outcome.set_running_or_notify_cancel():
            return
        call.began = time.monotonic()
        if call.is_decision:
            self.decided_at = float("inf")
        try:
            self.running = call
            value = None if self.exit else call.function(call.argument)
            self.running = None
        except KeyboardInterrupt:
            raise
        except BaseException as error:  # noqa: BLE001 - raised again where the outcome is awaited
            if isinstance(error, SystemExit):
                self.end_with(error)  # here too, since nobody may await this call any longer
            call.outcome.set_result((None, error))
        else:
            call.outcome.set_result((value, None))
        finally:
            self.running = None
            if call.is_decision:
                self.decided_at = time.monotonic()

    def _end_hung_call(self) -> None:
        if call := self.running:
            while self.running is call and time.monotonic() - call.began < HUNG_SECONDS:
                time.sleep(0.02)
            if self.running is call:
                log.warning("Play is over and the seats are left, but a call has not returned")
                if _INTERRUPT and signal.getsignal(_INTERRUPT) == self._interrupt:
                    signal.pthread_kill(threading.main_thread().ident or 0, _INTERRUPT)

    def _interrupt(self, *_: object) -> None:
        if self.running and self._client_loop.is_closed():
            raise _Abandoned

    @contextlib.contextmanager
    def _interruptible(self) -> Iterator[None]:
        """Only a signal reaches a call that sleeps or waits, and only on the main thread."""
        is_main = threading.current_thread() is threading.main_thread()
        if not (_INTERRUPT and is_main and signal.getsignal(_INTERRUPT) == signal.SIG_DFL):
            yield
            return
        signal.signal(_INTERRUPT, self._interrupt)
        try:
            yield
        finally:
            signal.signal(_INTERRUPT, signal.SIG_DFL)


@contextlib.contextmanager
def closing_loop(loop: asyncio.AbstractEventLoop) -> Iterator[asyncio.AbstractEventLoop]:
    """Ends the loop as ``asyncio.run`` would. ``asyncio.Runner`` needs Python 3.11."""

    async def finish() -> None:
        tasks = asyncio.all_tasks() - {asyncio.current_task()}
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)
        await loop.shutdown_asyncgens()

    try:
        yield loop
    finally:
        with contextlib.closing(loop):
            loop.stop()
            loop.run_forever()  # once round, since a stop may still be queued
            loop.run_until_complete(finish())


async def outcome_of(awaitable: Awaitable[Any]) -> Outcome:
    """A SystemExit that left a task would break off its whole loop."""
    try:
        return await awaitable, None
    except (Exception, SystemExit) as error:  # noqa: BLE001 - raised again where the outcome is awaited
        return None, error


def _is_loop_running() -> bool:
    try:
        asyncio.get_running_loop()
    except RuntimeError:
        return False
    return True
