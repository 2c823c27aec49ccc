"""Before play: waiting for the sidecar and its limits, and choosing the tables."""

import asyncio
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from typing import Any

from ._claims import Claims
from ._errors import SidecarError, log
from ._json import to_json
from ._sidecar import Sidecar

DRAINING = "The sidecar is draining, so it joins no table. Waiting until its owner lifts the drain, or it restarts"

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
    while not is_ready(status := await sidecar.status()):
        state = (status["state"], (status.get("lastError") or {}).get("message"))
        if state != reported:
            reported = state
            why = f": {state[1]!r}" if state[1] else ""
            log.warning(
                "%s", DRAINING if state[0] == "DRAINING" else f"Waiting for the sidecar, which is {state[0]}{why}"
            )
        await asyncio.sleep(_POLL_SECONDS)
    return dict(status)


async def choose_tables(
    sidecar: Sidecar, claims: Claims, games: Sequence[str], table_ids: Sequence[str], buy_in: object, may_shrink: bool
) -> list[Table]:
    """The named tables, and one more for each game. Seats that an earlier run left behind come first."""
    status = await wait_until_ready(sidecar)
    chosen = list(dict.fromkeys(table_ids))
    for name, is_ours in zip(chosen, await asyncio.gather(*map(claims.take, chosen)), strict=True):
        if not is_ours:
            raise SidecarError("SEAT_IN_USE", f"Another agent plays {name!r}. Stop it, or name another table.")
    if not games and buy_in is not None and not may_shrink:
        return [Table(name, buy_in) for name in chosen]
    lobby = {table["tableId"]: table for table in await sidecar.lobby()}
    # A practice table with options is someone's experiment, so it comes last.
    candidates = [*await sidecar.tables(), *sorted(lobby.values(), key=lambda t: (_is_full(t), "options" in t))]
    candidates = [t for t in candidates if not _has_an_end(lobby.get(t["tableId"], {}))]
    for game in games:
        names = dict.fromkeys(t["tableId"] for t in candidates if t["gameType"] == game and t["tableId"] not in chosen)
        if not names:
            known = ", ".join(status["supportedGames"])
            raise SidecarError("TABLE_NOT_FOUND", f"The lobby has no table left for {game!r}. The games are: {known}.")
        for name in names:
            if await claims.take(name):
                chosen.append(name)
                break
        else:
            cure = f"Stop one, or open a table: POST /v1/lobby {to_json({'gameType': game})}"
            raise SidecarError("SEAT_IN_USE", f"Other agents play every table of {game!r}. {cure}")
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


def _has_an_end(table: Mapping[str, Any]) -> bool:
    """A practice table that deals a set number of rounds, as for ``compare``, and then rests for good."""
    options = table.get("options")
    return isinstance(options, Mapping) and options.get("rounds") is not None


def _is_full(table: Mapping[str, Any]) -> bool:
    seats = table.get("maxPlayers")
    return seats is not None and table.get("playerCount") == seats
