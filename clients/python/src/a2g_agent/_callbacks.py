"""The user's callbacks, one at a time and in order. One that hangs is reported, and play goes on without it."""

import asyncio
import time
from collections import deque
from collections.abc import Callable
from typing import Any

from ._calls import Caller
from ._errors import log
from ._summary import Summary
from ._user_thread import HUNG_SECONDS

MAX_WAITING = 10_000
DECISION_WAIT_SECONDS = 4.0


class Callbacks:
    def __init__(self, place: str, summary: Summary, caller: Caller) -> None:
        self._place = place
        self._summary = summary
        self._caller = caller
        self._waiting: deque[tuple[str, Callable[[Any], object], object]] = deque()
        self._task: asyncio.Task[None] | None = None
        self._name = ""
        self._began = 0.0
        self._is_hung = False
        self._has_dropped = False

    def add(self, name: str, function: Callable[[Any], object] | None, argument: object) -> None:
        if function is None:
            return
        if len(self._waiting) < MAX_WAITING:
            self._waiting.append((name, function, argument))
        elif not self._has_dropped:
            self._has_dropped = True
            self._summary.errors += 1
            log.error("%d callbacks are waiting at %r, so later ones are dropped", MAX_WAITING, self._place)
        if self._task is None:
            self._name, self._began = name, time.monotonic()
            self._task = asyncio.create_task(self._run())

    async def catch_up(self, seconds_left: float) -> None:
        """Lets a decision see what the callbacks did, unless that would take too much of its time."""
        began, seconds = time.monotonic(), min(DECISION_WAIT_SECONDS, seconds_left / 2)
        is_late = self._task and not self._is_hung and await _outlasts(self._task, seconds)
        if is_late and not self._caller.has_decided_since(began):
            self._report()

    async def finish(self) -> None:
        """Waits for the last of them, which may be saving its work. One that play has left behind gets a bound."""
        while self._task and not (self._is_hung and time.monotonic() - self._began > HUNG_SECONDS):
            if await _outlasts(self._task, DECISION_WAIT_SECONDS):
                log.warning("Play is over at %r, and waits for %s() to return", self._place, self._name)

    def close(self) -> None:
        if self._task:
            self._task.cancel()
        self._caller.close()

    def _report(self) -> None:
        if not self._is_hung:
            self._is_hung = True
            self._summary.errors += 1
            seconds = time.monotonic() - self._began
            log.error("%s() has not returned at %r after %.1f s", self._name, self._place, seconds)

    async def _run(self) -> None:
        try:
            while self._waiting:
                self._name, function, argument = self._waiting.popleft()
                self._began = time.monotonic()
                try:
                    await self._caller.call(function, argument)
                except Exception:
                    self._summary.errors += 1
                    log.exception("%s() failed at %r", self._name, self._place)
        finally:
            self._task, self._is_hung = None, False


async def _outlasts(task: asyncio.Task[None], seconds: float) -> bool:
    """Asks about this task alone, since a later event may have started another by the time that the wait ends."""
    await asyncio.wait([task], timeout=seconds)
    return not task.done()
