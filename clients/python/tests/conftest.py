import asyncio
import signal
import textwrap

import pytest

from a2g_agent import Agent
from harness import PATIENCE, TOKEN, SidecarProcess
from mock_providers import MockProviders
from relay import Relay

# A shell starts a background job with Ctrl-C ignored, which the programs under test would inherit.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(scope="session")
def shared_sidecar(tmp_path_factory):
    with SidecarProcess(tmp_path_factory.mktemp("sidecar")) as process:
        yield process


@pytest.fixture
def sidecar(shared_sidecar):
    """The shared sidecar. Whatever a test does, it must leave no seat behind."""
    yield shared_sidecar
    left_behind = shared_sidecar.seats()
    for table_id in left_behind:
        shared_sidecar.call("POST", f"/tables/{table_id}/leave")
    assert left_behind == []


@pytest.fixture
def write(tmp_path):
    def file(name, source):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(textwrap.dedent(source))
        return tmp_path / name

    return file


@pytest.fixture
def providers(monkeypatch):
    """Every SDK is pointed at the mock, in this process and in its children."""
    with MockProviders() as server:
        for name, value in server.environment.items():
            monkeypatch.setenv(name, value)
        yield server
        server.shutdown()


@pytest.fixture
def relay(sidecar):
    relay = Relay(sidecar.port)
    yield relay
    relay.close()


@pytest.fixture
def play(sidecar):
    """Runs an agent to its end, by default on the shared sidecar."""

    def run(*arguments, **options):
        agent = Agent(*arguments, **{"url": sidecar.url, "token": TOKEN, **options})
        return asyncio.run(asyncio.wait_for(agent.run_async(), PATIENCE))

    return run
