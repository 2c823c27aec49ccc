"""The sidecar's routes."""

import contextlib
import uuid
import weakref
from collections.abc import AsyncGenerator, Mapping, Sequence
from typing import Any

from ._errors import SidecarError
from ._json import to_json
from ._model import Decision
from ._transport import NO_TIMEOUT, NOT_CARRIED_OUT, Event, Transport, route

DEFAULT_PATIENCE = 120.0

_MAX_PAGE = 1000

offline_decisions: weakref.WeakValueDictionary[str, Decision] = weakref.WeakValueDictionary()
"""Decisions that a strategy is given though no table has them open, by id. Their tools are made from their offers."""

posted_specs: dict[str, str] = {}
"""The spec under rehearsal, by its game type. It stands in for the server's, which may not have that game."""


class Sidecar:
    """An async connection to a sidecar, for use in ``async with``. A failed call raises :class:`SidecarError`.

    ``url`` and ``token`` default to A2G_SIDECAR_URL and A2G_API_TOKEN. ``patience`` is how many seconds a call or
    the stream goes on trying while the sidecar is away.
    """

    def __init__(self, url: str | None = None, token: str | None = None, patience: float = DEFAULT_PATIENCE) -> None:
        self._http = Transport(url, token, patience)
        self.url = self._http.url

    async def __aenter__(self) -> "Sidecar":
        return self

    async def __aexit__(self, *_: object) -> None:
        await self._http.close()

    async def status(self) -> Any:
        return await self._get("status")

    async def wallet_config(self) -> Any:
        return await self._get("wallet", "config")

    async def lobby(self) -> Any:
        """The tables that the server lists."""
        return (await self._get("lobby"))["tables"]

    async def create_table(self, game_type: str, **options: object) -> Any:
        body = to_json({"gameType": game_type, **options})
        return (await self._http.call("POST", "/lobby", body, repeat_on=NOT_CARRIED_OUT)).body

    async def tables(self) -> Any:
        """The tables that we sit at."""
        return (await self._get("tables"))["tables"]

    async def table(self, table_id: str) -> Any:
        """None unless we sit there."""
        return await self._find("TABLE_NOT_FOUND", "tables", table_id)

    async def game(self, game_type: str) -> Any:
        """The game's ``sections`` by title, and its ``schemas``."""
        if spec := posted_specs.get(game_type):
            return (await self.rehearsal({"spec": spec}))["game"]
        return await self._get("games", game_type)

    async def rules(self, game_type: str) -> str:
        """The game's spec, in Markdown."""
        return posted_specs.get(game_type) or str(await self._get("games", game_type, "spec"))

    async def next_decision(self, table_id: str) -> Any:
        """The table's decision that waits for an answer, or None."""
        return await self._get("decisions", "next", query={"tableId": table_id, "wait": 0}) or None

    async def history(self, table_id: str, entry_type: str, limit: int = 100) -> Any:
        """The table's latest entries of that type, newest first."""
        return (await self._get("history", query={"tableId": table_id, "type": entry_type, "limit": limit}))["entries"]

    async def tools(self, decision_id: str, provider: str | None = None) -> Any:
        """``{name, description, inputSchema}`` for each offered action; with a provider, also ``action``."""
        if decision := offline_decisions.get(decision_id):
            return await self.offer_tools(decision.game_type, decision.offers, provider)
        return (await self._get("decisions", decision_id, "tools", query={"for": provider}))["tools"]

    async def offer_tools(
        self, game_type: str, offers: Sequence[Mapping[str, Any]], provider: str | None = None
    ) -> Any:
        """As :meth:`tools`, for any offers in that game."""
        if spec := posted_specs.get(game_type):
            body = {"spec": spec, "availableActions": offers}
            return (await self._rehearse(route("rehearsal", "tools", query={"for": provider}), body))["tools"]
        path = route("games", game_type, "tools", query={"for": provider})
        return (await self._http.call("POST", path, to_json({"availableActions": offers}))).body["tools"]

    async def rehearsal(self, source: Mapping[str, str]) -> Any:
        """What requests can be made from. ``source`` has a ``spec``, or a ``gameType`` at the server."""
        return await self._rehearse("/rehearsal", source)

    async def check_cases(self, source: Mapping[str, str], cases: Sequence[Mapping[str, Any]]) -> Any:
        """Checks each made-up request, and judges and prices its answer if it has one. Nothing is sent."""
        return await self._rehearse("/rehearsal/check", {**source, "cases": cases})

    async def round(self, round_id: str) -> Any:
        """A round with its steps. None if it is unknown, or we only watched it."""
        return await self._find("ROUND_NOT_FOUND", "rounds", round_id)

    async def rounds(self, limit: int = 100, filters: Mapping[str, object] | None = None) -> list[Any]:
        """Past rounds, newest first. The filters are those of ``GET /v1/rounds``."""
        found: list[Any] = []
        query = dict(filters or {})
        while len(found) < limit:
            page = await self._get("rounds", query=query | {"limit": min(_MAX_PAGE, limit - len(found))})
            found += page["rounds"]
            query["before"] = page["next"]
            if page["next"] is None:
                break
        return found

    async def report(self, filters: Mapping[str, object] | None = None) -> Any:
        """The books' sums. The filters, and ``by``, are those of ``GET /v1/report``."""
        return await self._get("report", query=filters)

    async def join(self, table_id: str, buy_in: object = None, name: str | None = None) -> None:
        """Buys in, or only names a seat that we hold. A join that may have been carried out is never sent again."""
        body = {"$agent": name} | ({} if buy_in is None else {"buyIn": buy_in})
        await self._http.call("POST", route("tables", table_id, "join"), to_json(body), repeat_on=NOT_CARRIED_OUT)

    async def leave(self, table_id: str, *, after_round: bool = False) -> None:
        """Gives up the seat, if we still have it. With ``after_round``, someone must decide until this returns."""
        path = route("tables", table_id, "leave")
        try:
            if after_round:  # the sidecar's drain timeout bounds the wait
                await self._http.call("POST", path, '{"afterRound":true}', repeat_on=frozenset(), timeout=NO_TIMEOUT)
            else:
                await self._http.call("POST", path)
        except SidecarError as error:
            if error.code != "TABLE_NOT_FOUND":
                raise

    async def act(self, decision_id: str, action: object, key: str | None = None) -> bool:
        """Sends an action, or a list of bets. Every try bears the same idempotency key, so it is played once.

        Gives False if another caller had sent it under this key already.
        """
        headers = {"Idempotency-Key": key or str(uuid.uuid4())}
        path = route("decisions", decision_id, "action")
        return not (await self._http.call("POST", path, to_json(action), headers=headers)).is_replayed

    async def pass_(self, decision_id: str, note: object = None) -> None:
        """Ends the decision now, as its timeout would."""
        body = None if note is None else to_json({"$note": note})
        await self._http.call("POST", route("decisions", decision_id, "pass"), body)

    async def events(self, table_id: str | None = None) -> AsyncGenerator[Event, None]:
        """The event stream, resumed after each break. A ``gap`` event marks where events may have been lost."""
        async with contextlib.aclosing(self._http.stream(route("events", query={"tableId": table_id}))) as batches:
            async for batch in batches:
                for event in batch:
                    yield event

    async def _rehearse(self, path: str, body: Mapping[str, object]) -> Any:
        return (await self._http.call("POST", path, to_json(body), repeat_on=NOT_CARRIED_OUT | {"TOO_MANY"})).body

    async def _get(self, *segments: str, query: Mapping[str, object] | None = None) -> Any:
        return (await self._http.call("GET", route(*segments, query=query))).body

    async def _find(self, absent: str, *segments: str) -> Any:
        try:
            return await self._get(*segments)
        except SidecarError as error:
            if error.code != absent:
                raise
            return None
