"""Calls ``decide`` on this thread, under a deadline, and says what kind of failure a call was."""

import asyncio
import inspect
import sys
import threading
import time
import traceback
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from .._json import from_json, to_json
from .._model import Decision, FallbackError, read_answer
from .._strategy import Strategy
from .._user_thread import outcome_of

GRACE_SECONDS = 2.0
"""How long after its deadline a call that cannot be cancelled counts as hung."""

_CLIENT = Path(__file__).resolve().parents[1]


@dataclass(frozen=True)
class Failure:
    """Two are equal if they are of one kind, whatever their messages."""

    type: str
    """``exception``, ``exit``, ``timeout`` or ``refusal``."""
    code: str
    place: str
    message: str = field(compare=False)
    details: Mapping[str, Any] = field(default_factory=dict, compare=False)


@dataclass(frozen=True)
class Call:
    seconds: float
    answer: Any = None
    """As it would be sent. None is a pass."""
    failure: Failure | None = None


class Decider:
    def __init__(self, strategy: Strategy, loop: asyncio.AbstractEventLoop, timeout: float) -> None:
        self.timeout = timeout
        self._strategy = strategy
        self._loop = loop

    def call(self, decision: Decision, on_hang: Callable[[Call], None]) -> Call:
        """``on_hang`` runs on another thread, since this one may never come back."""
        began, thread = time.monotonic(), threading.get_ident()

        def give_up() -> None:
            frames = traceback.extract_stack(sys._current_frames()[thread])
            message = f"decide() had not returned after {self.timeout + GRACE_SECONDS:g} s"
            on_hang(Call(time.monotonic() - began, failure=Failure("timeout", "HUNG", self._place(frames), message)))

        watchdog = threading.Timer(self.timeout + GRACE_SECONDS, give_up)
        watchdog.daemon = True
        watchdog.start()
        try:
            value, failure = self._decide(decision), None
        except KeyboardInterrupt:
            raise
        except BaseException as error:  # noqa: BLE001 - the user's own code, and its sys.exit
            value, failure = None, self._raised(error)
        finally:
            watchdog.cancel()
        seconds = time.monotonic() - began
        if seconds >= self.timeout:
            failure = Failure("timeout", "TOO_SLOW", "", f"decide() took more than {self.timeout:g} s")
        if failure:
            return Call(seconds, failure=failure)
        try:
            return Call(seconds, from_json(to_json(read_answer(value)[0])))
        except (TypeError, ValueError, RecursionError) as error:
            return Call(seconds, failure=Failure("refusal", "MALFORMED_REQUEST", "", str(error)))

    def _decide(self, decision: Decision) -> Any:
        value = self._strategy.decide(decision)
        if inspect.isawaitable(value):
            value, error = self._loop.run_until_complete(asyncio.wait_for(outcome_of(value), self.timeout))
            if error:
                raise error
        return value

    def _raised(self, error: BaseException) -> Failure:
        frames = traceback.extract_tb(error.__traceback__)
        theirs = [frame for frame in frames if _CLIENT not in Path(frame.filename).resolve().parents]
        trace = "".join(traceback.format_list(theirs) + traceback.format_exception_only(error))
        is_exit = isinstance(error, SystemExit)
        message = f"sys.exit({error.code!r}) would end live play" if isinstance(error, SystemExit) else str(error)
        kind = "exit" if is_exit else "exception"
        code = "NO_ANSWER" if isinstance(error, FallbackError) else type(error).__name__
        return Failure(kind, code, self._place(theirs), message, {"traceback": trace})

    def _place(self, frames: list[traceback.FrameSummary]) -> str:
        """The innermost line of the strategy's file or its neighbours."""
        folder = self._strategy.path.resolve().parent
        own = [
            each for each in frames if Path(each.filename).is_file() and Path(each.filename).resolve().parent == folder
        ]
        return f"{Path(own[-1].filename).name}:{own[-1].lineno}" if own else ""
