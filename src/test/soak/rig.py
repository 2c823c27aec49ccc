"""The soak's processes, and the proxy between them. Everything listens on loopback."""

import contextlib
import os
import shutil
import socket
import subprocess
import threading
import time
from pathlib import Path


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def background(work, *args):
    threading.Thread(target=work, args=args, daemon=True).start()


def jdk_tool(name):
    home = os.environ.get("JAVA_HOME")
    found = shutil.which(name, path=str(Path(home, "bin")) if home else None)
    if found is None:
        raise SystemExit(f"The soak needs {name}. Put a JDK on PATH, or set JAVA_HOME.")
    return found


class Jvm:
    """One program that may be killed and started again. It sees none of the caller's own A2G settings."""

    def __init__(self, arguments, settings, log: Path):
        inherited = {k: v for k, v in os.environ.items() if not k.startswith(("A2G_", "SERVER_", "MANAGEMENT_"))}
        self.environment = inherited | {name: str(value) for name, value in settings.items()}
        self.arguments, self.log = arguments, log
        self.start()

    def start(self):
        with self.log.open("ab") as log:
            command = [jdk_tool("java"), *self.arguments]
            self.process = subprocess.Popen(command, env=self.environment, stdout=log, stderr=log)

    def kill(self):
        self.process.kill()
        self.process.wait()

    def stop(self):
        self.process.terminate()
        self.process.wait(60)

    def memory(self):
        """The heap that is live after a full collection, and the resident set, in MiB."""
        pid = str(self.process.pid)
        histogram = subprocess.check_output([jdk_tool("jcmd"), pid, "GC.class_histogram"], text=True)
        resident = subprocess.check_output(["ps", "-o", "rss=", "-p", pid], text=True)
        return int(histogram.split()[-1]) / 2**20, int(resident) / 2**10


class CuttingProxy:
    """Passes REST calls on untouched, and cuts the WebSocket when told."""

    def __init__(self, target_port):
        self.target_port = target_port
        self.listener = socket.create_server(("127.0.0.1", 0))
        self.port = self.listener.getsockname()[1]
        self.websocket = ()
        self.unheard = set()
        self.cuts = 0
        background(self.accept)

    def cut(self, dice):
        """First loses what one side or both send for a moment, so that some actions and turns are in doubt."""
        ends, self.websocket = self.websocket, ()
        if ends:
            self.unheard = set(dice.sample(ends, dice.randint(0, 2)))
            time.sleep(dice.uniform(0, 0.2))
            self.cuts += self.hang_up(ends)

    def accept(self):
        while True:
            background(self.serve, self.listener.accept()[0])

    def serve(self, client):
        with contextlib.suppress(OSError), client, socket.create_connection(("127.0.0.1", self.target_port)) as server:
            for end in (client, server):
                end.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            if client.recv(8, socket.MSG_PEEK | socket.MSG_WAITALL) == b"GET /ws ":
                self.websocket = (client, server)
            background(self.copy, server, client)
            self.copy(client, server)

    def copy(self, source, sink):
        losing = False
        with contextlib.suppress(OSError):
            while data := source.recv(65536):
                losing = losing or source in self.unheard
                if not losing:
                    sink.sendall(data)
        self.hang_up((source, sink))

    @staticmethod
    def hang_up(ends):
        """Says whether the connection was still open."""
        was_open = False
        for end in ends:
            with contextlib.suppress(OSError):
                end.shutdown(socket.SHUT_RDWR)
                was_open = True
        return was_open
