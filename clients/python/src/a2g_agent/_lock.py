"""Lock files between the runs on one machine. The system unlocks them however a process ends."""

import contextlib
import hashlib
import sqlite3
import tempfile
from pathlib import Path

from ._errors import log


class LockedError(Exception):
    """Another run holds the lock."""


def lock(until: contextlib.ExitStack, kind: str, name: str) -> bool:
    """Holds the lock until the stack closes. Says whether its last holder crashed."""
    has_crashed = False
    try:
        path = Path(tempfile.gettempdir(), f"a2g-{kind}-{hashlib.sha256(name.encode()).hexdigest()[:32]}.lock")
        has_crashed = path.exists()
        # SQLite has the standard library's only file lock that works on every system, and between threads.
        file = until.enter_context(contextlib.closing(sqlite3.connect(path, timeout=0)))
        file.executescript("PRAGMA journal_mode = OFF; BEGIN IMMEDIATE")
        until.callback(_remove, path)
    except (OSError, sqlite3.Error) as error:
        if "is locked" in str(error):
            raise LockedError from None
        log.warning("Could not lock this %s against other runs. Set TMPDIR to a writable folder", kind)
    return has_crashed


def _remove(path: Path) -> None:
    with contextlib.suppress(OSError):
        path.unlink()
