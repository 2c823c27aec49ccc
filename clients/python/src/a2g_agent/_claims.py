"""Which tables are this agent's to play. A sidecar has one seat at a table, and does not know who answers there."""

import asyncio
import contextlib
import time
from datetime import datetime
from typing import Any

from ._errors import log
from ._lock import LockedError, lock
from ._sidecar import Sidecar

LEAST_WATCH_SECONDS = 2.0
MOST_WATCH_SECONDS = 60.0
_POLL_SECONDS = 0.1
_RECENT_DECISIONS = 20


class Claims(contextlib.ExitStack):
    """One run's tables, each held by a lock file."""

    def __init__(self, sidecar: Sidecar) -> None:
        super().__init__()
        self._sidecar = sidecar

    async def take(self, table_id: str) -> bool:
        """False if another agent plays the table."""
        url = self._sidecar.url.replace("//localhost", "//127.0.0.1")
        with contextlib.ExitStack() as held:
            try:
                has_crashed = lock(held, "seat", f"{url} {table_id}")
            except LockedError:
                return False
            if await self._sidecar.table(table_id) and await _is_answered(self._sidecar, table_id, has_crashed):
                return False
            self.enter_context(held.pop_all())
            return True


async def _is_answered(sidecar: Sidecar, table_id: str, has_crashed: bool) -> bool:
    """Watches a seat for a player that holds no lock, such as an MCP host. A seat that shows nothing is left alone."""
    earlier = await _answers(sidecar, table_id)
    asked = _times(await sidecar.history(table_id, "decision", _RECENT_DECISIONS))
    delays = [] if has_crashed else [earlier[each] - asked[each] for each in earlier.keys() & asked.keys()]
    patience = max(LEAST_WATCH_SECONDS, 2 * max(delays, default=0))
    began = time.monotonic()
    free_at = float("inf") if delays else began + patience
    log.warning("The sidecar sits at %r already. Watching whether anyone answers there", table_id)
    while (await _answers(sidecar, table_id)).keys() <= earlier.keys():
        now = time.monotonic()
        if now >= free_at or not await sidecar.table(table_id):
            return False
        if decision := await sidecar.next_decision(table_id):
            free_at = min(free_at, now + patience, now + float(decision["timeoutSeconds"]) / 2)
        elif now >= began + MOST_WATCH_SECONDS:
            break
        await asyncio.sleep(_POLL_SECONDS)
    return True


async def _answers(sidecar: Sidecar, table_id: str) -> dict[str, float]:
    """When the latest decisions got an action or a pass."""
    actions = await sidecar.history(table_id, "action", _RECENT_DECISIONS)
    closes = await sidecar.history(table_id, "decision_closed", _RECENT_DECISIONS)
    passes = [each for each in closes if each["reason"] == "passed"]
    return _times([each for each in actions if not each.get("automatic")] + passes)


def _times(entries: list[Any]) -> dict[str, float]:
    return {
        each["decisionId"]: datetime.fromisoformat(each["at"].replace("Z", "+00:00")).timestamp() for each in entries
    }
