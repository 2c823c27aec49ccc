"""HTTP to the sidecar without an event loop, for calls that may all be repeated."""

import contextlib
import http.client
import time
from typing import NoReturn

from yarl import URL

from ._errors import NO_REPLY, UNREACHABLE, SidecarError
from ._json import from_json
from ._transport import Address, Backoff, refusal

_CONNECT_SECONDS = 5


class Connection:
    """One kept connection. ``http.client`` ignores HTTP_PROXY, which must see neither the token nor the cards."""

    def __init__(self, address: Address, patience: float, timeout: float = 60) -> None:
        base = URL(address.base, encoded=True)
        kind = http.client.HTTPSConnection if base.scheme == "https" else http.client.HTTPConnection
        self._http = kind(str(base.raw_host), base.port, timeout=_CONNECT_SECONDS)
        self._prefix = base.raw_path
        self._address = address
        self._patience = patience
        self._timeout = timeout
        self._sent: tuple[str, str, bytes | None] | None = None

    def close(self) -> None:
        self._sent = None
        self._http.close()

    def send_ahead(self, method: str, path: str, body: bytes) -> None:
        """Starts a call, and does not wait. The same ``call`` then reads its reply, or sends it again if need be."""
        with contextlib.suppress(SidecarError):
            self._send(method, path, body)

    def call(self, method: str, path: str, body: bytes | None = None) -> bytes:
        backoff = Backoff(self._patience)
        while True:
            was_open = self._http.sock is not None
            try:
                return self._exchange(method, path, body)
            except SidecarError as failure:
                is_busy = failure.code == "TOO_MANY" and "remaining" not in failure.problem
                if not (is_busy or failure.code in (UNREACHABLE, NO_REPLY)):
                    raise
                if is_busy or not was_open:  # a connection that was idle may have been closed, which is no news
                    time.sleep(backoff.pause_or_raise(failure))

    def _exchange(self, method: str, path: str, body: bytes | None) -> bytes:
        if self._sent != (method, path, body):
            self._send(method, path, body)
        try:
            self._sent = None
            response = self._http.getresponse()
            content = response.read()
        except BaseException as error:  # noqa: BLE001 - raised again
            self._fail(error)
        is_json = "json" in response.headers.get("Content-Type", "")
        if response.status // 100 == 2 and is_json:
            return content
        raise refusal(self._address.base + path, response.status, from_json(content) if is_json and content else None)

    def _send(self, method: str, path: str, body: bytes | None) -> None:
        if self._sent:  # its reply was never read
            self.close()
        if self._http.sock is None:
            self._connect()
        try:
            self._http.request(method, self._prefix + path, body, self._address.headers)
            self._sent = method, path, body
        except BaseException as error:  # noqa: BLE001 - raised again
            self._fail(error)

    def _fail(self, error: BaseException) -> NoReturn:
        self.close()  # after Ctrl-C too, since half a message may be left in it
        if isinstance(error, OSError | http.client.HTTPException):
            raise self._address.broke(error) from None
        raise error

    def _connect(self) -> None:
        try:
            self._http.connect()
        except OSError:
            self.close()
            raise self._address.unreachable() from None
        self._http.sock.settimeout(self._timeout)
