"""Before play: waiting for the sidecar and its limits, and choosing the tables."""

import asyncio
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from typing import Any

from ._errors import SidecarError, log
from ._sidecar import Sidecar

_POLL_SECONDS = 0.25


@dataclass(frozen=True)
class Table:
    id: str
    buy_in: object
    least_buy_in: Decimal | None = None
    """Set if the buy-in may shrink to what a loss limit leaves."""


def is_ready(status: Mapping[str, Any]) -> bool:
    """Whether joins can work now. Raises if they never will."""
    if status["state"] == "FAILED":
        error = status.get("lastError") or {}
        raise SidecarError(error.get("code", "FAILED"), f"The sidecar has given up: {error.get('message')}")
    return bool(status["state"] == "READY")


async def wait_until_ready(sidecar: Sidecar) -> Mapping[str, Any]:
    reported = None
    refused_at = None
    while not is_ready(status := await sidecar.status()):
        state = (status["state"], (status.get("lastError") or {}).get("message"))
        if state != reported:
            reported = state
            log.warning("Waiting for the sidecar, which is %s%s", state[0], f": {state[1]!r}" if state[1] else "")
        held = (status["state"], status.get("controlFile"))
        if status["state"] == "DRAINING" and held != refused_at:  # left so by an agent that was killed as it stopped
            try:
                await sidecar.end_drain()
            except SidecarError as error:  # the sidecar itself is stopping, or its owner drains it
                log.debug("The drain goes on: %s", error)
                if error.code == "OWNER_ONLY":  # each try goes into the owner's record
                    refused_at = held
        await asyncio.sleep(_POLL_SECONDS)
    return dict(status)


async def choose_tables(
    sidecar: Sidecar, games: Sequence[str], table_ids: Sequence[str], buy_in: object, may_shrink: bool
) -> list[Table]:
    """The named tables, and one more for each game. Seats that an earlier run left behind come first."""
    status = await wait_until_ready(sidecar)
    if not games and buy_in is not None and not may_shrink:
        return [Table(name, buy_in) for name in dict.fromkeys(table_ids)]
    lobby = {table["tableId"]: table for table in await sidecar.lobby()}
    # A practice table with options is someone's experiment, so it comes last.
    candidates = [*await sidecar.tables(), *sorted(lobby.values(), key=lambda t: (_is_full(t), "options" in t))]
    chosen = list(dict.fromkeys(table_ids))
    for game in games:
        table = next((t for t in candidates if t["gameType"] == game and t["tableId"] not in chosen), None)
        if table is None:
            known = ", ".join(status["supportedGames"])
            raise SidecarError("TABLE_NOT_FOUND", f"The lobby has no table left for {game!r}. The games are: {known}.")
        chosen.append(table["tableId"])
    least = {name: lobby.get(name, {}).get("minBuyin") for name in chosen}
    if may_shrink:
        return [Table(name, buy_in, least[name] or Decimal(0)) for name in chosen]
    return [Table(name, least[name] if buy_in is None else buy_in) for name in chosen]


async def wait_for_left_tables(sidecar: Sidecar, seconds: float) -> None:
    """Their chips count for that long at most, and usually for far less."""
    give_up_at = time.monotonic() + seconds
    while True:
        await asyncio.sleep(_POLL_SECONDS)
        if time.monotonic() >= give_up_at or not (await sidecar.status())["atLeftTables"]:
            return


def _is_full(table: Mapping[str, Any]) -> bool:
    seats = table.get("maxPlayers")
    return seats is not None and table.get("playerCount") == seats
