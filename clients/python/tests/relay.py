"""A TCP relay between an agent and the sidecar, which loses what a test tells it to."""

import contextlib
import socket
import threading


class Relay:
    def __init__(self, target_port):
        self._target = ("127.0.0.1", target_port)
        self._server = socket.create_server(("127.0.0.1", 0))
        self.url = f"http://127.0.0.1:{self._server.getsockname()[1]}"
        self.sent = b""
        self.rewrite = lambda data: data
        self.streams_pass = threading.Event()
        """While clear, a request for the event stream is held back."""
        self.streams_pass.set()
        self._lose_reply_to = None
        self._streams = []
        threading.Thread(target=self._accept, daemon=True).start()

    def lose_next_reply_to(self, text):
        """The next request that holds the text is carried out, and its connection closed in place of the reply."""
        self._lose_reply_to = text.encode()

    def cut_streams(self):
        streams, self._streams = self._streams, []
        for stream in streams:
            _cut(stream)

    def close(self):
        self.streams_pass.set()
        _cut(self._server)
        self._server.close()

    def _accept(self):
        with contextlib.suppress(OSError):
            while True:
                threading.Thread(target=self._relay, args=(self._server.accept()[0],), daemon=True).start()

    def _relay(self, agent):
        with agent, socket.create_connection(self._target) as sidecar:
            for side in (agent, sidecar):
                side.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            lose_reply = threading.Event()
            threading.Thread(target=_relay_replies, args=(sidecar, agent, lose_reply), daemon=True).start()
            with contextlib.suppress(OSError):
                while data := agent.recv(65536):
                    self.sent += data
                    if self._lose_reply_to and self._lose_reply_to in data:
                        self._lose_reply_to = None
                        lose_reply.set()
                    if data.startswith(b"GET /v1/events"):
                        self.streams_pass.wait()
                        self._streams.append(agent)
                    sidecar.sendall(self.rewrite(data))
            _cut(sidecar)


def _relay_replies(sidecar, agent, lose_reply):
    with contextlib.suppress(OSError):
        while (data := sidecar.recv(65536)) and not lose_reply.is_set():
            agent.sendall(data)
    _cut(agent)


def _cut(connection):
    with contextlib.suppress(OSError):
        connection.shutdown(socket.SHUT_RDWR)
