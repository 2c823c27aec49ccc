"""Replies kept in a SQLite file, which several processes may share."""

import contextlib
import hashlib
import json
import os
import sqlite3
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

from .._errors import log
from .provider import Reply, Usage

_TABLE = "replies_v1"


class ReplyCache:
    def __init__(self, path: str | os.PathLike[str]) -> None:
        self._path = Path(path).absolute()
        self._has_warned = False
        try:
            self._path.parent.mkdir(parents=True, exist_ok=True)
            with self._open() as database:
                database.execute(f"CREATE TABLE IF NOT EXISTS {_TABLE} (request TEXT PRIMARY KEY, reply TEXT)")
        except (OSError, sqlite3.Error) as error:
            raise ValueError(f"The cache {path} cannot be used: {error}. Name another file.") from None

    def get(self, request: str) -> Reply | None:
        row = self._run(f"SELECT reply FROM {_TABLE} WHERE request = ?", _digest(request))
        return Reply(usage=Usage(), **json.loads(row[0])) if row else None

    def put(self, request: str, reply: Reply) -> Reply:
        """Gives the first reply to this request. Playing a later one would lead a repeated run to new requests."""
        kept = json.dumps({"calls": reply.calls, "reasoning": reply.reasoning, "ending": reply.ending})
        self._run(f"INSERT OR IGNORE INTO {_TABLE} VALUES (?, ?)", _digest(request), kept)
        return replace(self.get(request) or reply, usage=reply.usage)

    def _run(self, statement: str, *values: str) -> Any:
        """Gives the first row. A cache that fails, as on a full disk, must not cost a hand."""
        try:
            with self._open() as database:
                return database.execute(statement, values).fetchone()
        except sqlite3.Error as error:
            if not self._has_warned:
                self._has_warned = True
                log.warning("The cache %s failed, so replies may be paid for again: %s", self._path, error)
            return None

    @contextlib.contextmanager
    def _open(self) -> Iterator[sqlite3.Connection]:
        with contextlib.closing(sqlite3.connect(self._path)) as database, database:
            yield database


def _digest(request: str) -> str:
    return hashlib.sha256(request.encode()).hexdigest()
