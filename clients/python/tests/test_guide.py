"""The guide shows only code that is run."""

import re
import subprocess
import sys

import pytest

from a2g_agent import Agent
from harness import BLACKJACK, PATIENCE, ROOT, SidecarProcess, cheapest

GUIDE = ROOT / "docs" / "writing-an-agent.md"


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```$", page.read_text(encoding="utf-8"), re.MULTILINE | re.DOTALL)


@pytest.mark.parametrize("page", [GUIDE, ROOT / "clients" / "python" / "README.md"], ids=lambda page: page.name)
def test_every_python_block_is_a_whole_example(page):
    examples = {example.read_text() for example in (ROOT / "examples").glob("*.py")}
    shown = blocks(page, "python")
    assert shown
    assert [block for block in shown if block not in examples] == []


def test_every_file_that_the_guide_names_is_there():
    text = GUIDE.read_text(encoding="utf-8")
    named = [ROOT / name for name in re.findall(r"examples/\w+\.py", text)]
    linked = [GUIDE.parent / target for target in re.findall(r"\]\((?!http)([^)#]+)", text)]
    assert [path for path in named + linked if not path.exists()] == []


def test_the_analysis_pages_run_on_a_finished_practice_run(tmp_path):
    with SidecarProcess(tmp_path, A2G_API_TOKEN="", A2G_STATE_DIR=str(tmp_path / "a2g-state")) as sidecar:
        Agent(cheapest, BLACKJACK, rounds=30, url=sidecar.url).run()
        worst = min(each["net"] for each in sidecar.call("GET", "/rounds")["rounds"])
        printed = ""
        for page in ("books.md", "state.md"):
            [code] = blocks(ROOT / "docs" / page, "python")
            command = [sys.executable, "-c", code.replace("http://127.0.0.1:8080", sidecar.url)]
            printed += subprocess.check_output(command, cwd=tmp_path, text=True, timeout=PATIENCE)
    assert f"The worst hand: {worst}\n" in printed
    assert "action {'action': 'place_bet'" in printed
    assert "answered" in printed
    assert (tmp_path / "net.png").read_bytes().startswith(b"\x89PNG")


def test_the_curl_commands_play_a_bet(tmp_path):
    [commands] = [block for block in blocks(ROOT / "docs" / "api.md", "sh") if "/join" in block]
    with SidecarProcess(tmp_path, A2G_API_TOKEN="") as sidecar:
        script = commands.replace("http://127.0.0.1:8080", sidecar.url)
        printed = subprocess.check_output(["bash", "-euo", "pipefail", "-c", script], text=True, timeout=PATIENCE)
        assert '"sent"' in printed
        assert sidecar.seats() == []
