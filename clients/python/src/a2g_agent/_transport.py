"""HTTP to the sidecar: calls that are repeated only where that is safe, and a stream that resumes."""

import asyncio
import os
import time
from collections.abc import AsyncGenerator, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any
from urllib.parse import quote, urlencode

from yarl import URL

from ._errors import NO_REPLY, UNREACHABLE, SidecarError, log
from ._json import from_json

if TYPE_CHECKING:  # it is slow to import and the arena needs none of it, so it is imported where it is used
    import aiohttp

DEFAULT_URL = "http://127.0.0.1:8080"
CALL_TIMEOUT = {"total": 60, "sock_connect": 5}
NO_TIMEOUT = {"sock_connect": 5}
NOT_CARRIED_OUT = frozenset({UNREACHABLE, "NOT_CONNECTED", "RATE_LIMITED"})

_PASSING = NOT_CARRIED_OUT | {NO_REPLY, "UPSTREAM_ERROR"}
_STREAM_TIMEOUT = {"sock_read": 15, "sock_connect": 5}  # the sidecar writes at least every 3 s


@dataclass(frozen=True)
class Event:
    """One event of the sidecar's stream."""

    name: str
    data: Mapping[str, Any]


@dataclass
class Reply:
    body: Any
    is_replayed: bool
    """Another caller had used this idempotency key already."""


class Address:
    """Where the sidecar is, and what every request to it bears."""

    def __init__(self, url: str | None, token: str | None) -> None:
        self.url = _checked_url(url or os.environ.get("A2G_SIDECAR_URL") or DEFAULT_URL)
        self.base = f"{URL(self.url)}".rstrip("/") + "/v1"
        token = token or os.environ.get("A2G_API_TOKEN", "")
        self.headers = {"Content-Type": "application/json", **_authorization(token)}

    def unreachable(self) -> SidecarError:
        return SidecarError(UNREACHABLE, f"No sidecar answers at {self.url}. Start it, or set A2G_SIDECAR_URL.")

    def broke(self, error: Exception) -> SidecarError:
        # Only the class is named, since some of these errors print the request's headers.
        return SidecarError(NO_REPLY, f"The connection to the sidecar at {self.url} broke: {type(error).__name__}.")


class Transport:
    def __init__(self, url: str | None, token: str | None, patience: float) -> None:
        self._address = Address(url, token)
        self.url = self._address.url
        self._patience = patience
        self._session: aiohttp.ClientSession | None = None

    async def close(self) -> None:
        if self._session:
            await self._session.close()

    async def call(
        self,
        method: str,
        path: str,
        body: str | None = None,
        *,
        headers: Mapping[str, str] | None = None,
        repeat_on: frozenset[str] = _PASSING,
        timeout: Mapping[str, Any] = CALL_TIMEOUT,
    ) -> Reply:
        backoff, may_have_arrived = Backoff(self._patience), False
        while True:
            try:
                async with self._request(method, path, body, headers, timeout) as response:
                    await _check(response)
                    is_replayed = "Idempotent-Replayed" in response.headers and not may_have_arrived
                    return Reply(await _read(response), is_replayed)
            except _breaks() as error:
                failure = self._failure(error)
            except SidecarError as error:
                failure = error
            if failure.code not in repeat_on:
                raise failure
            may_have_arrived |= failure.code not in NOT_CARRIED_OUT
            await asyncio.sleep(backoff.pause_or_raise(failure))

    async def stream(self, path: str) -> AsyncGenerator[list[Event], None]:
        """The events, as many at a time as have arrived."""
        last_id, has_read, backoff = "", False, Backoff(self._patience)
        while True:
            headers = {"Last-Event-ID": last_id} if last_id else {}
            unmarked_gap, rest = has_read and not last_id, ""
            try:
                async with self._request("GET", path, None, headers, _STREAM_TIMEOUT) as response:
                    await _check(response)
                    async for chunk in response.content.iter_any():
                        *frames, rest = (rest + chunk.decode("ascii")).split("\n\n")
                        events = []
                        # The sidecar writes a comment, or exactly these three lines.
                        for id_line, name, data in (frame.split("\n") for frame in frames if frame[0] != ":"):
                            last_id = id_line.removeprefix("id: ")
                            events.append(Event(name.removeprefix("event: "), from_json(data.removeprefix("data: "))))
                        if events:
                            if unmarked_gap:
                                events.insert(1, Event("gap", {}))
                            has_read, unmarked_gap, backoff = True, False, Backoff(self._patience)
                            yield events
                failure = SidecarError(NO_REPLY, f"The sidecar at {self.url} ended the event stream.")
            except _breaks() as error:
                failure = self._failure(error)
            await asyncio.sleep(backoff.pause_or_raise(failure))

    def _request(
        self,
        method: str,
        path: str,
        body: str | None,
        headers: Mapping[str, str] | None,
        timeout: Mapping[str, Any],
    ) -> Any:
        import aiohttp

        if self._session is None:  # it needs a running loop
            # aiohttp ignores HTTP_PROXY, which must see neither the token nor the cards.
            self._session = aiohttp.ClientSession(
                headers=self._address.headers,
                connector=aiohttp.TCPConnector(limit=0, keepalive_timeout=5),
                cookie_jar=aiohttp.DummyCookieJar(),
            )
        url, data = URL(self._address.base + path, encoded=True), None if body is None else body.encode()
        limits = aiohttp.ClientTimeout(**timeout)
        return self._session.request(method, url, data=data, headers=headers, timeout=limits, allow_redirects=False)

    def _failure(self, error: Exception) -> SidecarError:
        import aiohttp

        if isinstance(error, aiohttp.ClientConnectorError | aiohttp.ConnectionTimeoutError):
            return self._address.unreachable()
        return self._address.broke(error)


class Backoff:
    """The pauses between tries of one call."""

    def __init__(self, patience: float) -> None:
        self._patience = patience
        self._give_up_at: float | None = None
        self._pause = 0.02

    def pause_or_raise(self, failure: SidecarError) -> float:
        is_first = self._give_up_at is None
        self._give_up_at = self._give_up_at or time.monotonic() + self._patience
        if time.monotonic() >= self._give_up_at:
            raise failure
        if is_first:
            log.warning("%s Trying again for up to %g s.", failure.detail, self._patience)
        pause = self._pause
        self._pause = min(2 * pause, 5 if failure.code in ("RATE_LIMITED", "UPSTREAM_ERROR") else 0.5)
        return pause


def route(*segments: str, query: Mapping[str, object] | None = None) -> str:
    """A path and its query. A parameter that is None is left out."""
    # Dots too: a table named ".." must not climb to another route.
    path = "".join("/" + quote(segment, safe="").replace(".", "%2E") for segment in segments)
    given = {name: value for name, value in (query or {}).items() if value is not None}
    return f"{path}?{urlencode(given, quote_via=quote)}" if given else path


def _breaks() -> tuple[type[Exception], ...]:
    import aiohttp

    return aiohttp.ClientError, asyncio.TimeoutError


async def _read(response: "aiohttp.ClientResponse") -> Any:
    text = (await response.read()).decode(errors="replace")
    return from_json(text) if text and "json" in response.headers.get("Content-Type", "") else text


async def _check(response: "aiohttp.ClientResponse") -> None:
    if response.status // 100 != 2:
        raise refusal(str(response.url), response.status, await _read(response))


def refusal(url: str, status: int, problem: object) -> SidecarError:
    if isinstance(problem, dict) and "code" in problem:
        return SidecarError(problem["code"], problem.get("detail", ""), problem)
    return SidecarError(
        "UNEXPECTED_REPLY", f"{url} answered HTTP {status}. Is A2G_SIDECAR_URL the sidecar's agent API?"
    )


def _checked_url(url: str) -> str:
    url = url.strip().rstrip("/")
    try:
        parsed = URL(url)
        if parsed.scheme in ("http", "https") and parsed.host and not (parsed.user or parsed.password):
            return url
    except ValueError:
        pass
    raise ValueError(f"The sidecar's URL (A2G_SIDECAR_URL) must look like {DEFAULT_URL}")


def _authorization(token: str) -> dict[str, str]:
    token = token.strip()
    if not (token.isascii() and token.isprintable()):  # the HTTP library's own complaint would show the token
        raise ValueError("The sidecar's token (A2G_API_TOKEN) must be one line of ASCII")
    return {"Authorization": f"Bearer {token}"} if token else {}
