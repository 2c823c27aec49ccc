"""Calls a file's functions on the thread that loaded it, each within a time limit."""

import asyncio
import inspect
import random
import signal
import sys
import time
import zlib
from collections.abc import Awaitable, Callable, Generator, Sequence
from importlib.machinery import ModuleSpec, PathFinder
from types import ModuleType
from typing import Any

NUDGE: int | None = getattr(signal, "SIGURG", None)
"""The parent sends it to a process that has long been silent. Programs seldom use it, and ignore it by default."""


class TooSlow(BaseException):
    """Raised in a function that has used up its time. ``except Exception`` in a file does not swallow it."""


class Calls:
    def __init__(self, timeout: float) -> None:
        self.timeout = timeout
        self._deadline = float("inf")
        # Before the file is loaded, as it may keep this loop's objects at its top level.
        self._loop = asyncio.new_event_loop()
        asyncio.set_event_loop(self._loop)
        if NUDGE:
            signal.signal(NUDGE, self._check_time)

    def call(self, function: Callable[[Any], Any], argument: object) -> Any:
        """Gives the function's value, or a running task if that is awaitable."""
        value = self._timed(function, argument)
        if isinstance(value, str | dict) or not inspect.isawaitable(value):
            return value
        return self._loop.create_task(self._limited(_Resumed(value, self._timed)))

    def finish(self, function: Callable[[Any], Any], argument: object) -> None:
        """Calls it, and waits for it."""
        if isinstance(task := self.call(function, argument), asyncio.Task):
            self._loop.run_until_complete(task)
            self.result(task)

    def wait(self, tasks: list[asyncio.Task[Any]], seconds: float) -> None:
        """Until one of them is done."""
        self._loop.run_until_complete(asyncio.wait(tasks, timeout=seconds, return_when=asyncio.FIRST_COMPLETED))

    @staticmethod
    def result(task: asyncio.Task[Any]) -> Any:
        value, error = task.result()
        if error:
            raise error
        return value

    def close(self) -> None:
        if tasks := asyncio.all_tasks(self._loop):
            for task in tasks:
                task.cancel()
            self._loop.run_until_complete(asyncio.wait(tasks, timeout=1))

    async def _limited(self, work: Awaitable[Any]) -> tuple[Any, BaseException | None]:
        """An exception is given and not raised, since a task's ``SystemExit`` would break out of the loop."""
        task, is_late = asyncio.current_task(), False

        def expire() -> None:
            nonlocal is_late
            is_late = bool(task and task.cancel())

        timer = self._loop.call_later(self.timeout, expire)
        try:
            return await work, None
        except BaseException as error:  # noqa: BLE001 - raised again by result()
            return None, TooSlow() if is_late else error
        finally:
            timer.cancel()

    def _timed(self, function: Callable[[Any], Any], argument: object) -> Any:
        self._deadline = time.monotonic() + self.timeout
        try:
            return function(argument)
        finally:
            self._deadline = float("inf")

    def _check_time(self, *_: object) -> None:
        if time.monotonic() > self._deadline:
            raise TooSlow


class _NumpySeeder:
    """An import hook. A file may draw as soon as it has imported numpy, and most files never import it."""

    seed = 0

    def find_spec(self, name: str, path: Sequence[str] | None, _: object = None) -> ModuleSpec | None:
        if name != "numpy.random" or not (spec := PathFinder.find_spec(name, path)) or not spec.loader:
            return None
        run = spec.loader.exec_module

        def run_and_seed(module: ModuleType) -> None:
            run(module)
            module.seed(self.seed)

        spec.loader.exec_module = run_and_seed  # type: ignore[method-assign]
        return spec


numpy_seeder = _NumpySeeder()


def seed_random(seed: str) -> None:
    """Seeds Python's and numpy's shared generators."""
    random.seed(seed)
    _seed_numpy(zlib.crc32(seed.encode()))


def _seed_numpy(seed: int) -> None:
    numpy_seeder.seed = seed
    if numpy := sys.modules.get("numpy.random"):
        numpy.seed(seed)


def _save_random() -> Callable[[], None]:
    """Gives a function that puts the shared generators back as they are now."""
    numpy, seed = sys.modules.get("numpy.random"), numpy_seeder.seed
    ours, theirs = random.getstate(), numpy and numpy.get_state()

    def restore() -> None:
        random.setstate(ours)
        if numpy:
            numpy.set_state(theirs)
        else:  # it may have been imported since
            _seed_numpy(seed)

    return restore


class _Resumed:
    """An awaitable that finds the shared generators as it left them, whichever others ran in between."""

    def __init__(self, work: Awaitable[Any], timed: Callable[[Callable[[Any], Any], Any], Any]) -> None:
        self._steps = work.__await__()
        self._timed = timed
        self._restore = _save_random()

    def __await__(self) -> Generator[Any, Any, Any]:
        resume: Callable[[Any], Any] = self._steps.send
        value: Any = None
        while True:
            self._restore()
            try:
                awaited = self._timed(resume, value)
            except StopIteration as end:
                return end.value
            self._restore = _save_random()
            try:
                resume, value = self._steps.send, (yield awaited)
            except BaseException as error:  # noqa: BLE001 - such as a cancellation, which is the work's to handle
                resume, value = self._steps.throw, error
