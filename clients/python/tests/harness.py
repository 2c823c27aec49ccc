"""The real jar as a process, and programs run against it."""

import contextlib
import os
import re
import socket
import subprocess
import sys
import time
from pathlib import Path

import httpx

from a2g_agent import from_json

ROOT = Path(__file__).resolve().parents[3]
JAR = ROOT / "target" / "a2g-sidecar.jar"
TOKEN = "a-token-for-tests-only"
HOLDEM, BLACKJACK, ROULETTE = GAMES = ("texas-holdem", "blackjack", "european-roulette")
PATIENCE = 120  # how long a wait may last before it counts as a hang
# Below the range that the system hands out, so that nothing takes a port before its program binds it.
# Each suite has its own range, since they run side by side.
PORTS = iter(range(11_000 + os.getpid() % 2000, 14_000))


def free_port():
    for port in PORTS:
        with contextlib.suppress(OSError), socket.create_server(("127.0.0.1", port)):
            return port
    raise AssertionError("No port is free")


def until(what, condition):
    deadline = time.monotonic() + PATIENCE
    while not (value := condition()):
        assert time.monotonic() < deadline, f"Waited {PATIENCE} s for {what}"
        time.sleep(0.02)
    return value


def clean_environment():
    return {name: value for name, value in os.environ.items() if not name.startswith(("A2G_", "OPENAI_"))}


class SidecarProcess:
    """A sidecar with its practice house, at the fast pace and with a balance that lasts."""

    def __init__(self, directory, until_state="READY", **settings):
        self._until_state = until_state
        self.port, self._management_port = free_port(), free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self._log = directory / "sidecar.log"
        self._settings = {
            "SERVER_PORT": str(self.port),
            "MANAGEMENT_SERVER_PORT": str(self._management_port),
            "A2G_STATE_DIR": str(directory / "state"),
            "A2G_API_TOKEN": TOKEN,
            "A2G_PRACTICE_PACE": "fast",
            "A2G_PRACTICE_SEED": "7",
            "A2G_PRACTICE_BALANCE": "1000000",
            **settings,
        }
        self._http = httpx.Client(
            headers={"Authorization": f"Bearer {TOKEN}", "Connection": "close"}, trust_env=False, timeout=PATIENCE
        )
        self._process = None

    def __enter__(self):
        try:
            self.start()
        except BaseException:
            self.kill()
            raise
        return self

    def __exit__(self, *_):
        self.kill()

    def start(self):
        assert JAR.exists(), f"Build {JAR} first: ./mvnw package"
        with self._log.open("ab") as log:
            command = ["java", "-XX:TieredStopAtLevel=1", "-jar", JAR]
            self._process = subprocess.Popen(command, env=clean_environment() | self._settings, stdout=log, stderr=log)
        until("the sidecar to be ready", self._is_ready)

    def _is_ready(self):
        assert self._process.poll() is None, self._log.read_text()
        try:
            return self.call("GET", "/status")["state"] == self._until_state
        except httpx.TransportError:
            return False

    def kill(self):
        if self._process:
            self._process.kill()
            self._process.wait()

    def terminate(self):
        self._process.terminate()
        self._process.wait(PATIENCE)

    def call(self, method, path, body=None, headers=None):
        reply = self._http.request(method, f"{self.url}/v1{path}", json=body, headers=headers).raise_for_status()
        return from_json(reply.content) if reply.content else None

    def seats(self):
        return [table["tableId"] for table in self.call("GET", "/tables")["tables"]]

    def metric(self, name, label=""):
        """The sum of the series of that name whose labels hold the text."""
        text = self._http.get(f"http://127.0.0.1:{self._management_port}/actuator/prometheus").raise_for_status().text
        series = re.findall(rf"^{name}(\{{.*\}})? (\S+)$", text, re.MULTILINE)
        return sum(float(value) for labels, value in series if label in labels)

    def start_program(self, script, *arguments, **settings):
        return self._start_python(ROOT / script, *arguments, **settings)

    def start_command(self, *arguments, **settings):
        return self._start_python("-m", "a2g_agent", *arguments, **settings)

    def _start_python(self, *arguments, **settings):
        """As a user would. Its proxy is a closed port, so any use of it fails."""
        environment = {name: value for name, value in clean_environment().items() if "proxy" not in name.lower()} | {
            "A2G_SIDECAR_URL": self.url,
            "A2G_API_TOKEN": TOKEN,
            "HTTP_PROXY": f"http://127.0.0.1:{free_port()}",
            "PYTHONPATH": str(ROOT / "clients" / "python" / "src"),
            **settings,
        }
        return subprocess.Popen(
            [sys.executable, "-u", *arguments],
            env=environment,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
        )

    def run_program(self, script, *arguments, **settings):
        return finish(self.start_program(script, *arguments, **settings))


def finish(process, status=0, may_trace=False, patience=PATIENCE):
    """The output of a program that ends with that status: what it printed, or its complaint if it failed."""
    try:
        printed, complaints = process.communicate(timeout=patience)
    finally:
        process.kill()
    assert process.returncode == status, printed + complaints
    assert may_trace or "Traceback" not in complaints, complaints
    return complaints if status else printed


def cheapest(decision):
    """Plays any practice game for the smallest stakes."""
    if bet := decision.offer("place_bet"):
        return {"action": "place_bet", "amount": bet["minBet"]} | ({"betType": "red"} if "betTypes" in bet else {})
    return "check" if decision.offer("check") else decision.default_action


def our_bets(result):
    """The amounts of the bets in a roulette result."""
    return [bet["amount"] for bet in result.payload["bets"]]
