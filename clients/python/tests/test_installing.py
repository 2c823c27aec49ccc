"""The client as pip installs it, away from the checkout."""

import shutil
import subprocess
import sys
import venv

import pytest

from harness import ROOT, TOKEN, clean_environment

AGENT = """
from importlib.resources import files
from a2g_agent import Agent

def decide(decision):
    return {"action": "place_bet", "amount": 5} if decision.offer("place_bet") else "stand"

print(files("a2g_agent") / "py.typed")
print(Agent(decide, "blackjack", rounds=100).run())
"""


def run(*command, directory, **settings):
    environment = clean_environment() | {"PYTHONPATH": ""} | settings
    done = subprocess.run(command, cwd=directory, env=environment, capture_output=True, text=True, timeout=300)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def wheel(directory):
    """Built from the source distribution, so that is tried too."""
    run(sys.executable, "-m", "build", "--no-isolation", "-o", ".", ROOT / "clients" / "python", directory=directory)
    [built] = directory.glob("*.whl")
    return built


def git_url(directory):
    """A repository of the files as they are now, committed or not."""
    repository = directory / "repository"
    shutil.copytree(ROOT / "clients", repository / "clients", ignore=shutil.ignore_patterns(".*", "__pycache__"))
    shutil.copy(ROOT / ".gitignore", repository)
    as_nobody = ["-c", "user.name=test", "-c", "user.email=test@example.invalid", "-c", "commit.gpgsign=false"]
    for command in (["init"], ["add", "."], [*as_nobody, "commit", "-m", "Add the client"]):
        run("git", *command, directory=repository)
    return f"git+{repository.as_uri()}#subdirectory=clients/python"


@pytest.mark.parametrize("source", [wheel, git_url])
def test_the_installed_client_plays_a_hundred_rounds(sidecar, tmp_path, source):
    environment = tmp_path / "environment"
    # The dependencies are this Python's own, so no package index is needed.
    venv.create(environment, system_site_packages=True, symlinks=True)
    python = environment / "bin" / "python"
    run(python, "-m", "pip", "install", "--no-index", "--no-build-isolation", source(tmp_path), directory=tmp_path)

    printed = run(python, "-c", AGENT, directory=tmp_path, A2G_SIDECAR_URL=sidecar.url, A2G_API_TOKEN=TOKEN)

    [marker] = environment.glob("lib/*/site-packages/a2g_agent/py.typed")
    assert printed.startswith(f"{marker}\nrounds 100, ")
    assert printed.endswith("timeouts 0, refusals 0, errors 0\n")

    (tmp_path / "agent.py").write_text(AGENT)
    command = [
        environment / "bin" / "a2g-agent",
        "compare",
        "agent.py",
        "agent.py",
        "--game",
        "blackjack",
        "--rounds",
        "9",
    ]
    printed = run(*command, directory=tmp_path, A2G_SIDECAR_URL=sidecar.url, A2G_API_TOKEN=TOKEN)
    assert "Undecided: every net was the same." in printed
