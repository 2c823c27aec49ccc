"""The sidecar's HTTP API: calls that are repeated only where that is safe, and a stream that resumes."""

import asyncio
import os
import time
import uuid
from collections.abc import AsyncGenerator, Mapping
from dataclasses import dataclass
from typing import Any
from urllib.parse import quote

import httpx
from httpx_sse import aconnect_sse

from ._errors import NO_REPLY, UNREACHABLE, SidecarError, log
from ._json import from_json, to_json

DEFAULT_URL = "http://127.0.0.1:8080"
DEFAULT_PATIENCE = 120.0

_CALL_TIMEOUT = httpx.Timeout(60, connect=5)
_STREAM_TIMEOUT = httpx.Timeout(15, connect=5)  # the sidecar writes at least every 3 s
_NOT_CARRIED_OUT = frozenset({UNREACHABLE, "NOT_CONNECTED", "RATE_LIMITED"})
_PASSING = _NOT_CARRIED_OUT | {NO_REPLY, "UPSTREAM_ERROR"}


@dataclass(frozen=True)
class Event:
    """One event of the sidecar's stream."""

    name: str
    data: Mapping[str, Any]


class Sidecar:
    """An async connection to a sidecar, for use in ``async with``. A failed call raises :class:`SidecarError`.

    ``url`` and ``token`` default to A2G_SIDECAR_URL and A2G_API_TOKEN. ``patience`` is how many seconds a call or
    the stream goes on trying while the sidecar is away.
    """

    def __init__(self, url: str | None = None, token: str | None = None, patience: float = DEFAULT_PATIENCE) -> None:
        self.url = _checked_url(url or os.environ.get("A2G_SIDECAR_URL") or DEFAULT_URL)
        self._patience = patience
        self._http = httpx.AsyncClient(
            base_url=f"{self.url}/v1",
            headers=_authorization(token or os.environ.get("A2G_API_TOKEN", "")),
            # With a transport of our own httpx ignores HTTP_PROXY, which must see neither the token nor the cards.
            transport=httpx.AsyncHTTPTransport(limits=httpx.Limits(max_connections=None)),
        )

    async def __aenter__(self) -> "Sidecar":
        return self

    async def __aexit__(self, *_: object) -> None:
        await self._http.aclose()

    async def status(self) -> Any:
        return await self._call("GET", "/status")

    async def lobby(self) -> Any:
        """The tables that the server lists."""
        return (await self._call("GET", "/lobby"))["tables"]

    async def tables(self) -> Any:
        """The tables that we sit at."""
        return (await self._call("GET", "/tables"))["tables"]

    async def rules(self, game_type: str) -> str:
        """The game's spec, in Markdown."""
        return str(await self._call("GET", _path("games", game_type, "spec")))

    async def tools(self, decision_id: str) -> Any:
        """``{name, description, inputSchema}`` for each offered action."""
        return (await self._call("GET", _path("decisions", decision_id, "tools")))["tools"]

    async def join(self, table_id: str, buy_in: object = None) -> None:
        """Buys in. A join that may have been carried out is never sent again."""
        body = to_json({} if buy_in is None else {"buyIn": buy_in})
        await self._call("POST", _path("tables", table_id, "join"), body, repeat_on=_NOT_CARRIED_OUT)

    async def leave(self, table_id: str) -> None:
        """Gives up the seat, if we still have it."""
        try:
            await self._call("POST", _path("tables", table_id, "leave"))
        except SidecarError as error:
            if error.code != "TABLE_NOT_FOUND":
                raise

    async def act(self, decision_id: str, action: object) -> None:
        """Sends an action, or a list of bets. Every try bears the same idempotency key, so it is played once."""
        headers = {"Idempotency-Key": str(uuid.uuid4())}
        await self._call("POST", _path("decisions", decision_id, "action"), to_json(action), headers=headers)

    async def pass_(self, decision_id: str) -> None:
        """Ends the decision now, as its timeout would."""
        await self._call("POST", _path("decisions", decision_id, "pass"))

    async def drain(self) -> None:
        """Returns once every table is left. The sidecar's drain timeout bounds the wait."""
        await self._send("POST", "/drain", timeout=httpx.Timeout(None, connect=5))

    async def end_drain(self) -> None:
        """Allows joins again."""
        await self._send("DELETE", "/drain", timeout=_CALL_TIMEOUT)

    async def events(self, table_id: str | None = None) -> AsyncGenerator[Event, None]:
        """The event stream, resumed after each break. A ``gap`` event marks where events may have been lost."""
        params = {} if table_id is None else {"tableId": table_id}
        last_id, has_read, backoff = "", False, _Backoff(self._patience)
        while True:
            headers = {"Last-Event-ID": last_id} if last_id else {}
            unmarked_gap = has_read and not last_id
            try:
                async with aconnect_sse(
                    self._http, "GET", "/events", params=params, headers=headers, timeout=_STREAM_TIMEOUT
                ) as source:
                    await self._check(source.response)
                    async for message in source.aiter_sse():
                        if not message.data:  # httpx-sse reports a keep-alive comment as an empty event
                            continue
                        last_id, has_read, backoff = message.id or last_id, True, _Backoff(self._patience)
                        yield Event(message.event, from_json(message.data))
                        if unmarked_gap:
                            unmarked_gap = False
                            yield Event("gap", {})
                failure = SidecarError(NO_REPLY, f"The sidecar at {self.url} ended the event stream.")
            except httpx.TransportError as error:
                failure = self._failure(error)
            await backoff.wait_or_raise(failure)

    async def _call(
        self,
        method: str,
        path: str,
        body: str | None = None,
        *,
        headers: Mapping[str, str] | None = None,
        repeat_on: frozenset[str] = _PASSING,
    ) -> Any:
        backoff = _Backoff(self._patience)
        headers = {"Content-Type": "application/json", **(headers or {})}
        while True:
            try:
                return await self._send(method, path, content=body, headers=headers, timeout=_CALL_TIMEOUT)
            except SidecarError as error:
                if error.code not in repeat_on:
                    raise
                await backoff.wait_or_raise(error)

    async def _send(self, method: str, path: str, **options: Any) -> Any:
        try:
            response = await self._http.request(method, path, **options)
        except httpx.TransportError as error:
            raise self._failure(error) from None
        await self._check(response)
        return from_json(response.content) if _is_json(response) else response.text

    async def _check(self, response: httpx.Response) -> None:
        if response.is_success:
            return
        await response.aread()
        problem = from_json(response.content) if _is_json(response) else None
        if isinstance(problem, dict) and "code" in problem:
            raise SidecarError(problem["code"], problem.get("detail", ""), problem)
        raise SidecarError(
            "UNEXPECTED_REPLY",
            f"{response.url} answered HTTP {response.status_code}. Is A2G_SIDECAR_URL the sidecar's agent API?",
        )

    def _failure(self, error: httpx.TransportError) -> SidecarError:
        if isinstance(error, httpx.ConnectError | httpx.ConnectTimeout):
            return SidecarError(UNREACHABLE, f"No sidecar answers at {self.url}. Start it, or set A2G_SIDECAR_URL.")
        return SidecarError(NO_REPLY, f"The connection to the sidecar at {self.url} broke: {error!r}.")


class _Backoff:
    """The pauses between tries of one call."""

    def __init__(self, patience: float) -> None:
        self._patience = patience
        self._give_up_at: float | None = None
        self._pause = 0.02

    async def wait_or_raise(self, failure: SidecarError) -> None:
        is_first = self._give_up_at is None
        self._give_up_at = self._give_up_at or time.monotonic() + self._patience
        if time.monotonic() >= self._give_up_at:
            raise failure
        if is_first:
            log.warning("%s Trying again for up to %g s.", failure.detail, self._patience)
        await asyncio.sleep(self._pause)
        self._pause = min(2 * self._pause, 5 if failure.code in ("RATE_LIMITED", "UPSTREAM_ERROR") else 0.5)


def _path(*segments: str) -> str:
    # Dots too: a table named ".." must not climb to another route.
    return "".join("/" + quote(segment, safe="").replace(".", "%2E") for segment in segments)


def _is_json(response: httpx.Response) -> bool:
    return bool(response.content) and "json" in response.headers.get("Content-Type", "")


def _checked_url(url: str) -> str:
    url = url.strip().rstrip("/")
    try:
        parsed = httpx.URL(url)
        if parsed.scheme in ("http", "https") and parsed.host and not parsed.userinfo:
            return url
    except httpx.InvalidURL:
        pass
    raise ValueError(f"The sidecar's URL (A2G_SIDECAR_URL) must look like {DEFAULT_URL}")


def _authorization(token: str) -> dict[str, str]:
    token = token.strip()
    if not (token.isascii() and token.isprintable()):  # the HTTP library's own complaint would show the token
        raise ValueError("The sidecar's token (A2G_API_TOKEN) must be one line of ASCII")
    return {"Authorization": f"Bearer {token}"} if token else {}
