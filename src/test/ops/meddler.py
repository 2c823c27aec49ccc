"""A proxy in front of the practice house that can cut the link, and speak on the socket in the house's name."""

import contextlib
import itertools
import json
import socket
import struct
import threading


def read_exactly(stream, count):
    data = stream.read(count)
    if len(data) < count:
        raise ConnectionError("closed")
    return data


def read_frame(stream):
    """One WebSocket frame's bytes, and its unmasked payload."""
    head = read_exactly(stream, 2)
    extended = read_exactly(stream, {126: 2, 127: 8}.get(head[1] & 0x7F, 0))
    mask = read_exactly(stream, 4 if head[1] & 0x80 else 0)
    body = read_exactly(stream, int.from_bytes(extended) if extended else head[1] & 0x7F)
    return head + extended + mask + body, bytes(a ^ b for a, b in zip(body, itertools.cycle(mask or b"\0")))


class Meddler:
    def __init__(self, address, house):
        self.house = house
        self.listener = socket.create_server(address)
        self.sending = threading.Lock()
        self.sidecar = None
        self.refuse_next_action = False
        threading.Thread(target=self.accept, daemon=True).start()

    def say(self, **message):
        text = json.dumps(message).encode()
        length = bytes([len(text)]) if len(text) < 126 else struct.pack("!BH", 126, len(text))
        with self.sending:
            self.sidecar.sendall(b"\x81" + length + text)

    def cut(self):
        self.sidecar.shutdown(socket.SHUT_RDWR)

    def close(self):
        self.listener.shutdown(socket.SHUT_RDWR)
        self.listener.close()

    def accept(self):
        with contextlib.suppress(OSError):  # Closed.
            while True:
                threading.Thread(target=self.connect, args=self.listener.accept()[:1], daemon=True).start()

    def connect(self, sidecar):
        # The house may not be up yet; the sidecar tries again.
        with contextlib.suppress(OSError), sidecar, socket.create_connection(self.house) as house:
            framed = sidecar.recv(7, socket.MSG_PEEK | socket.MSG_WAITALL) == b"GET /ws"
            if framed:
                self.sidecar = sidecar
            threading.Thread(target=self.relay, args=(house, sidecar, framed), daemon=True).start()
            self.relay(sidecar, house, framed)

    def relay(self, source, target, framed):
        with contextlib.suppress(OSError), source.makefile("rb") as stream:  # Either end may close.
            if framed:
                self.relay_frames(stream, target)
            while data := stream.read1():
                target.sendall(data)
        with contextlib.suppress(OSError):
            target.shutdown(socket.SHUT_RDWR)

    def relay_frames(self, stream, target):
        for line in stream:
            target.sendall(line)
            if line == b"\r\n":
                break
        while True:
            frame, payload = read_frame(stream)
            if self.refuse_next_action and b'"submit_action"' in payload:
                self.refuse_next_action = False
                action = json.loads(payload)
                table = {"gameType": action["gameType"], "tableId": action["tableId"]}
                self.say(
                    type="game_error",
                    code="INVALID_ACTION",
                    message="No",
                    relatedMessageId=action["messageId"],
                    **table,
                )
            else:
                with self.sending:
                    target.sendall(frame)
