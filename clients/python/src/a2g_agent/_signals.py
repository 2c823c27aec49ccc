"""The first SIGTERM or Ctrl-C asks for a gentle stop. The second acts as usual."""

import contextlib
import os
import signal
import threading
from collections.abc import Callable, Iterator

_restorers: list[Callable[[], None]] = []


@contextlib.contextmanager
def on_first_signal(action: Callable[[], None]) -> Iterator[None]:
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
    _restorers.append(restore)
    try:
        yield
    finally:
        _restorers.remove(restore)
        restore()


def _restore_all() -> None:
    """A pool ends its forked workers with SIGTERM, and would wait for ever if they took it for a gentle stop."""
    for restore in reversed(_restorers):
        restore()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_restore_all)
