"""The client as pip installs it, away from the checkout."""

import json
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


def install(source, directory, extras=""):
    environment = directory / "environment"
    # The dependencies are this Python's own, so no package index is needed.
    venv.create(environment, system_site_packages=True, symlinks=True)
    python = environment / "bin" / "python"
    package = f"{source(directory)}{extras}"
    run(python, "-m", "pip", "install", "--no-index", "--no-build-isolation", package, directory=directory)
    return environment


def test_the_installed_client_compares_two_prompts_within_a_budget_through_rate_limits(sidecar, providers, tmp_path):
    providers.status = lambda number: 200 if number % 3 else 429
    for name in ("bold", "careful"):
        settings = 'max_total_tokens=100_000, prices={"input": 1, "output": 5}'
        source = f'from a2g_agent import LLM\ndecide = LLM("openai/m", prompt="Be {name}.", {settings})'
        (tmp_path / f"{name}.py").write_text(source)
    command = [install(wheel, tmp_path, "[llm]") / "bin" / "a2g-agent", "compare", "bold.py", "careful.py"]
    command += ["--game", "texas-holdem", "--seed", "1", "--jobs", "2", "--out", "run"]
    settings = providers.environment | {"A2G_SIDECAR_URL": sidecar.url, "A2G_API_TOKEN": TOKEN}

    printed = run(*command, directory=tmp_path, **settings)

    assert "the cap of 100,000 tokens" in printed
    assert "Warning" not in printed
    header, *rows = printed.splitlines()
    assert " ".join(header.split()).endswith("tokens cost s a decision net after cost")
    for name, row in zip(("bold", "careful"), rows, strict=False):
        billed = sum(tokens for system, tokens in providers.billed if f"Be {name}." in system)
        assert 0 < billed <= 100_000
        assert f"{billed:,}" in row
    exchanges = [json.loads(line) for line in (tmp_path / "run" / "prompts.jsonl").read_text().splitlines()]
    assert len(exchanges) == len(providers.billed) < len(providers.requests)
    assert {each["reply"]["calls"][0][0] for each in exchanges} <= {"check", "call", "all_in"}
    assert {(each["entrant"], each["deal"]) for each in exchanges} >= {("a", 1), ("b", 1)}


@pytest.mark.parametrize("source", [wheel, git_url])
def test_the_installed_client_plays_a_hundred_rounds(sidecar, tmp_path, source):
    environment = install(source, tmp_path)
    python = environment / "bin" / "python"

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
