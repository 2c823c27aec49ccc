"""Plays one share of a run, with a fresh process for each of its files. This is the task that an executor is given."""

import contextlib
import os
import pickle
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any, Protocol

from .._arena import delete_arena
from .._transport import Address
from .calls import NUDGE
from .dealing import Dealer
from .plan import News, Orders, Report, RunError, Share
from .seat import Item, Moves
from .worker import Channel

_WATCH_SECONDS = 0.25
_EXIT_SECONDS = 30
"""How long a file's ``atexit`` handlers and threads may take."""
_INTERRUPT_SECONDS = 5

# The package is found where the parent found it. The working directory is not on the path, as under `python FILE`.
_START = (
    "import sys; sys.path[:] = sys.argv[1:] + [p for p in sys.path if p]; "
    "from a2g_agent._verdicts.worker import main; sys.path.append(sys.path.pop(0)); main()"
)
# Processes share the cores, so numerical libraries get one thread. A set's order must not depend on the process.
_DEFAULTS = {"OMP_NUM_THREADS": "1", "PYTHONHASHSEED": "0"}


class Listener(Protocol):
    @property
    def is_over(self) -> bool: ...
    def hear(self, share: Share, news: News) -> Orders: ...


listeners: dict[tuple[int, str], Listener] = {}
"""By process and run, as a forked process inherits a copy. A share that finds none gives its news when it ends."""


def play_share(share: Share) -> list[News]:
    listener, unheard = listeners.get((os.getpid(), share.run_id)), []

    def tell(news: News) -> Orders:
        if listener:
            return listener.hear(share, news)
        unheard.append(news)
        return Orders()

    with contextlib.ExitStack() as stack:
        workers = [
            stack.enter_context(contextlib.closing(_Worker(share, number, lambda: bool(listener and listener.is_over))))
            for number in range(len(share.entrants))
        ]
        if len(workers) == 1:
            workers[0].relay(tell)
        else:
            Dealer(share, workers, tell).play()
    return unheard


class _Worker:
    def __init__(self, share: Share, number: int, is_over: Callable[[], bool]) -> None:
        self._share = share
        self._label = share.entrants[number].label
        self._process = subprocess.Popen(
            [sys.executable, "-c", _START, str(Path(__file__).parents[2])],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=_DEFAULTS | os.environ,
            start_new_session=True,  # Ctrl-C is for the parent, and the group is for ending what the file starts
        )
        assert self._process.stdin and self._process.stdout  # noqa: PT018
        self._pipes = self._process.stdin, self._process.stdout
        self._channel = Channel(self._process.stdout, self._process.stdin)
        self._waiting_since: float | None = None
        self._closed = threading.Event()
        self._arena_id = ""
        self._report = Report()
        self._elsewhere: Mapping[str, float] = {}
        self._send((share, number))
        threading.Thread(target=self._watch, args=[is_over], daemon=True).start()

    def relay(self, tell: Callable[[News], Orders]) -> None:
        """For a worker that deals for itself."""
        while news := self._receive():
            self._arena_id = news.arena_id
            self._send(tell(news))

    @property
    def wants_to_stop(self) -> bool:
        return self._report.stop_reason is not None

    def take(self, items: Sequence[Item]) -> None:
        self._send((items, self._elsewhere))

    def moves(self) -> Moves:
        moves: Moves
        moves, report = self._receive()
        self._report.rows |= report.rows
        self._report.complaints |= report.complaints
        self._report.unscored |= report.unscored
        self._report.helpers |= report.helpers
        self._report.exchanges += report.exchanges
        self._report.counters, self._report.stop_reason = report.counters, report.stop_reason
        return moves

    def report(self) -> Report:
        report = self._report
        self._report = Report(counters=report.counters, stop_reason=report.stop_reason)
        return report

    def hear(self, elsewhere: Mapping[str, float]) -> None:
        self._elsewhere = elsewhere

    def close(self) -> None:
        """Lets the process end as it would under ``python``, and then ends whatever is left of it."""
        self._closed.set()
        for pipe in self._pipes:
            with contextlib.suppress(OSError):
                pipe.close()
        with contextlib.suppress(subprocess.TimeoutExpired):
            self._process.wait(_EXIT_SECONDS)
        self._kill()
        self._process.wait()
        if self._arena_id:
            delete_arena(Address(self._share.options.url, self._share.options.token), self._arena_id)

    def _send(self, message: object) -> None:
        with contextlib.suppress(OSError):  # the next receive says what became of it
            self._channel.send(message)

    def _receive(self) -> Any:
        self._waiting_since = time.monotonic()
        try:
            message = self._channel.receive()
        except (EOFError, pickle.UnpicklingError):
            raise RunError(f"The process of {self._label} ended with status {self._process.wait()}.") from None
        finally:
            self._waiting_since = None
        if isinstance(message, Exception):
            raise message
        return message

    def _watch(self, is_over: Callable[[], bool]) -> None:
        """Deals with a file that does not return: when its time is up, and when the run is over."""
        while not self._closed.wait(_WATCH_SECONDS):
            since = self._waiting_since
            silence = 0 if since is None else time.monotonic() - since
            if is_over() and silence > 1:
                self._process.send_signal(signal.SIGINT if os.name == "posix" else signal.SIGTERM)
                if not self._closed.wait(_INTERRUPT_SECONDS):
                    self._kill()
            elif NUDGE and silence > self._share.options.timeout:
                self._process.send_signal(NUDGE)

    def _kill(self) -> None:
        if os.name == "posix":
            with contextlib.suppress(ProcessLookupError, PermissionError):
                os.killpg(self._process.pid, signal.SIGKILL)
        self._process.kill()
