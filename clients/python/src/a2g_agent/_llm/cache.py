"""Replies kept in a SQLite file, which several processes may share."""

import contextlib
import hashlib
import json
import os
import sqlite3
from collections.abc import Iterator
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

from .._errors import SettingError, log
from .provider import Prompt, Provider, Reply, Usage

_TABLE = "replies_v1"


class ReplyCache:
    def __init__(self, path: str | os.PathLike[str], provider: Provider) -> None:
        self._model = [type(provider).__name__, provider.model, provider.base_url, dict(provider.options)]
        self._path = Path(path).absolute()
        self._has_warned = False
        try:
            self._path.parent.mkdir(parents=True, exist_ok=True)
            with self._open() as database:
                database.execute(f"CREATE TABLE IF NOT EXISTS {_TABLE} (request TEXT PRIMARY KEY, reply TEXT)")
        except (OSError, sqlite3.Error) as error:
            raise SettingError(f"The cache {path} cannot be used: {error}. Name another file.") from None

    def get(self, prompt: Prompt) -> Reply | None:
        row = self._run(f"SELECT reply FROM {_TABLE} WHERE request = ?", self._digest(prompt))
        return Reply(usage=Usage(), **json.loads(row[0])) if row else None

    def put(self, prompt: Prompt, reply: Reply) -> Reply:
        """Gives the first reply to this prompt. Playing a later one would lead a repeated run to new prompts."""
        kept = json.dumps({"calls": reply.calls, "reasoning": reply.reasoning, "ending": reply.ending})
        self._run(f"INSERT OR IGNORE INTO {_TABLE} VALUES (?, ?)", self._digest(prompt), kept)
        return replace(self.get(prompt) or reply, usage=reply.usage)

    def _digest(self, prompt: Prompt) -> str:
        request = json.dumps([self._model, asdict(prompt)], sort_keys=True, default=str)
        return hashlib.sha256(request.encode()).hexdigest()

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
            database.execute("PRAGMA synchronous = OFF")  # every call in flight would wait for the disk
            yield database
