"""Runs programs on loopback, and asks them things."""

import contextlib
import json
import os
import socket
import subprocess
import time
import urllib.error
import urllib.parse
import urllib.request
from pathlib import Path

ROOT = Path(__file__).resolve().parents[3]
CHART = ROOT / "helm/a2g-sidecar"
HTTP = urllib.request.build_opener(urllib.request.ProxyHandler({}))
# Below the range that the system hands out, so that nothing takes a port before its program binds it.
# Each suite has its own range, since they run side by side.
PORTS = iter(range(17_000 + os.getpid() % 2000, 20_000))
# A JVM that lives for seconds gains nothing from the optimizing compiler. Pods set their own JAVA_OPTS, and so keep it.
SHORT_LIVED = "-XX:TieredStopAtLevel=1"


def run(*command, **options):
    """A command's output. A failure shows everything that it printed."""
    done = subprocess.run(command, capture_output=True, text=True, timeout=300, check=False, **options)
    assert done.returncode == 0, f"{command} exited with {done.returncode}:\n{done.stdout}{done.stderr}"
    return done.stdout


def free_port():
    for port in PORTS:
        with contextlib.suppress(OSError), socket.create_server(("127.0.0.1", port)):
            return port
    raise AssertionError("No port is free")


def eventually(what, probe, seconds=90):
    """The probe's first true answer. A connection that fails counts as not yet."""
    deadline = time.monotonic() + seconds
    while True:
        try:
            answer = probe()
        except OSError as error:
            answer = error
        else:
            if answer:
                return answer
        assert time.monotonic() < deadline, f"waited {seconds} s for {what}; the last answer was {answer!r}"
        time.sleep(0.2)


def call(url, body=None, token=None):
    """The status and body of a GET, or of a POST if there is a body."""
    data = None if body is None else json.dumps(body).encode()
    request = urllib.request.Request(url, data, {"Authorization": f"Bearer {token}"} if token else {})
    try:
        reply = HTTP.open(request, timeout=30)
    except urllib.error.HTTPError as refusal:
        reply = refusal
    with reply:
        text = reply.read().decode()
        return reply.status, json.loads(text) if "json" in reply.headers.get("Content-Type", "") else text


def panel_query(title):
    panels = json.loads((CHART / "files/dashboard.json").read_text())["panels"]
    return next(panel["targets"][0]["expr"] for panel in panels if panel["title"] == title)


def ask_prometheus(url, expression, instance=".+", span="10m"):
    """The values of a query, with Grafana's variables filled in."""
    expression = expression.replace("$instance", instance).replace("$__rate_interval", span).replace("$__range", span)
    status, body = call(f"{url}/api/v1/query?{urllib.parse.urlencode({'query': expression})}")
    if status == 503:
        raise ConnectionError("Prometheus is starting")
    assert status == 200, body
    return [float(sample["value"][1]) for sample in body["data"]["result"]]


class Api:
    """The sidecar's agent API."""

    def __init__(self, url, token=None):
        self.url, self.token = url, token

    def get(self, path):
        status, body = call(self.url + path, token=self.token)
        assert status in (200, 204), body
        return body

    def post(self, path, **body):
        return call(self.url + path, body, self.token)[0]

    def reaches(self, state):
        eventually(f"the state {state}", lambda: self.get("/v1/status")["state"] == state)
        return self.get("/v1/status")

    def results(self):
        return self.get("/v1/history?type=result&limit=1000")["entries"]


class Programs:
    """Starts programs with no environment but their own, and on exit ends them and prints their logs."""

    def __init__(self, directory, image=None):
        self.directory = directory
        self.path = f"{image}/bin:{os.environ['PATH']}" if image else os.environ["PATH"]
        self.started = {}

    def start(self, name, command, env=None, stdout=None):
        with (self.directory / f"{name}.log").open("w") as log:
            env = {"PATH": self.path, "JAVA_OPTS": SHORT_LIVED, **(env or {})}
            self.started[name] = subprocess.Popen(
                command, env=env, cwd=self.directory, stdout=stdout or log, stderr=log
            )
        return self.started[name]

    def log(self, name):
        return (self.directory / f"{name}.log").read_text()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        for name, process in reversed(self.started.items()):
            process.kill()
            process.wait()
            print(f"--- {name}\n{self.log(name)[-3000:]}")
