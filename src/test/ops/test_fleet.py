"""Three sidecars at one house, with one control file and a real Prometheus."""

import contextlib
import hashlib
import json
import shutil
import sqlite3
import subprocess

import pytest
from kubelet import project
from programs import CHART, ROOT, Api, ask_prometheus, eventually, free_port, panel_query, run

GAMES = ("blackjack", "texas-holdem", "european-roulette")


class Member:
    def __init__(self, programs, house, number, **env):
        self.programs, self.name, self.game = programs, f"sidecar-{number}", GAMES[number]
        self.state = programs.directory / self.name
        self.env = {
            "A2G_SERVER_URL": house,
            "A2G_WALLET_PRIVATE_KEY": f"{number + 1:064x}",
            "A2G_PLAY_WITHOUT_LOSS_LIMIT": "true",
            "A2G_STATE_DIR": str(self.state),
            "SERVER_PORT": str(free_port()),
            "MANAGEMENT_SERVER_PORT": str(free_port()),
            **env,
        }
        self.api = Api(f"http://127.0.0.1:{self.env['SERVER_PORT']}", env.get("A2G_API_TOKEN"))

    def start(self, stdout=None):
        self.process = self.programs.start(self.name, ["a2g-sidecar"], self.env, stdout)
        return self

    def kill(self):
        self.process.kill()
        self.process.wait()

    def play(self, rounds):
        self.api.reaches("READY")
        env = {"PATH": self.programs.path, "A2G_SIDECAR_URL": self.api.url}
        run("python", ROOT / "examples/agent.py", self.game, f"--rounds={rounds}", env=env)

    def report(self):
        return self.api.get("/v1/report")

    def control(self, *arguments, **env):
        return json.loads(run("a2g-ctl", *arguments, env={"PATH": self.programs.path, **self.env, **env}))


def start_prometheus(programs, members):
    targets = [f"127.0.0.1:{member.env['MANAGEMENT_SERVER_PORT']}" for member in members]
    job = {"job_name": "a2g-sidecar", "metrics_path": "/actuator/prometheus", "static_configs": [{"targets": targets}]}
    config = {"global": {"scrape_interval": "1s"}, "scrape_configs": [job]}
    (programs.directory / "prometheus.yml").write_text(json.dumps(config))
    address = f"127.0.0.1:{free_port()}"
    programs.start(
        "prometheus",
        ["prometheus", "--config.file=prometheus.yml", "--storage.tsdb.path=data", f"--web.listen-address={address}"],
    )
    return f"http://{address}"


def test_the_dashboard_sums_the_reports_and_one_file_stops_all(programs, house, tmp_path):
    (folder := tmp_path / "control").mkdir()
    project(folder, {"control.yaml": "paused: false\n"})
    members = [Member(programs, house, n, A2G_CONTROL_FILE=str(folder / "control.yaml")).start() for n in range(3)]
    prometheus = start_prometheus(programs, members)

    def shows(title, expected):
        def agrees():
            return sorted(ask_prometheus(prometheus, panel_query(title))) == pytest.approx(sorted(expected()))

        eventually(f"the panel {title} to agree", agrees)

    def total(figure):
        return [sum(member.report()[figure] for member in members)]

    for member in members:
        member.play(25)
    shows("Net", lambda: total("net"))
    before = total("net")
    assert all(member.report()["rounds"] >= 25 for member in members)

    members[0].kill()
    eventually("a failed scrape", lambda: ask_prometheus(prometheus, "up == 0"))
    shows("Net", lambda: before)
    members[0].start().play(25)
    assert members[0].report()["rounds"] >= 50
    shows("Net", lambda: total("net"))
    shows("Rake", lambda: total("rake"))
    for title in ("Net by pod", "Net by game"):
        shows(title, lambda: [member.report()["net"] for member in members])

    for number, member in enumerate(members):
        assert member.api.post("/v1/tables/roulette-1/join") == 200, number
    project(folder, {"control.yaml": "paused: true\n"})
    version = hashlib.sha256(b"paused: true\n").hexdigest()[:12]
    eventually(
        "the version", lambda: len(ask_prometheus(prometheus, f'a2g_control_file_version{{version="{version}"}}')) == 3
    )
    shows("Control file", lambda: [3])
    shows("Stopped", lambda: [3, 0, 0, 0, 0])
    for member in members:
        assert member.api.post("/v1/tables/blackjack-1/join") == 403
        assert len(member.api.get("/v1/tables")["tables"]) == 1


def test_the_net_leaves_out_what_came_before_the_chosen_time(tmp_path):
    # One sample a minute. The chosen time is the last 10 minutes of 60.
    series = {
        'instance="steady",game="a"': "0+1x60",
        'instance="down at the start of the time",game="a"': "500x20 stale _x32 520x5",
        'instance="down now",game="a"': "-100x52 -400 stale",
        'instance="steady",game="new"': "_x55 4000x5",
    }
    query = panel_query("Net").replace("$instance", ".+").replace("$__range", "10m")
    test = {
        "interval": "1m",
        "input_series": [{"series": f"a2g_net{{{labels}}}", "values": values} for labels, values in series.items()],
        "promql_expr_test": [{"expr": query, "eval_time": "60m", "exp_samples": [{"value": 10 + 20 - 300 + 4000}]}],
    }
    (tmp_path / "test.yaml").write_text(json.dumps({"rule_files": [str(CHART / "files/alerts.yaml")], "tests": [test]}))
    assert "SUCCESS" in run("promtool", "test", "rules", tmp_path / "test.yaml")


def test_the_history_on_standard_output_is_whole_though_its_reader_stalls(programs, house):
    member = Member(programs, house, 0, A2G_HISTORY_STDOUT="true").start(subprocess.PIPE)
    member.play(200)
    member.kill()
    printed = member.process.stdout.read().split(b"\n")[:-1]
    (history,) = (member.state / "history").iterdir()
    written = history.read_bytes().split(b"\n")[:-1]
    assert 0 < len(printed) < len(written), "the pipe was full while play went on"

    member.start(subprocess.PIPE)
    while printed[-1] != written[-1]:
        printed.append(member.process.stdout.readline().rstrip(b"\n"))

    assert set(printed) == set(written)
    member.api.reaches("READY")
    assert "plays on" in programs.log(member.name), "the log is on standard error"


def test_books_that_are_restored_catch_up_with_the_history(programs, house, tmp_path):
    member = Member(programs, house, 0).start()
    member.play(20)
    books, backup = member.state / "books", tmp_path / "backup"
    shutil.copytree(books, backup, ignore=shutil.ignore_patterns("*.sqlite*"))
    (live,) = books.glob("*.sqlite")
    with contextlib.closing(sqlite3.connect(live)) as database:
        database.execute("VACUUM INTO ?", [str(backup / live.name)])
    member.play(20)
    report = eventually("settled books", lambda: (found := member.report())["estimatedRounds"] == 0 and found)
    member.kill()

    shutil.rmtree(books)
    shutil.copytree(backup, books)
    member.start()

    eventually("the same report", lambda: member.report() == report)
    assert member.api.get("/v1/status")["books"] == {"error": None, "notice": None}


def test_a2g_ctl_finds_the_token_that_was_made_and_the_hook_does_not_use_it(programs, house):
    member = Member(programs, house, 0, A2G_API_TOKEN="the-agents-token").start()
    member.api.reaches("READY")

    assert member.control("pause")["paused"]
    with pytest.raises(AssertionError, match=r"answered 403.*owner\.token"):
        member.control("--as-agent", "resume")
    assert not member.control("resume")["paused"]
    run("a2g-drain", env={"PATH": programs.path, **member.env})
    assert member.control("--as-agent", "undrain")["state"] == "READY"


def test_a2g_ctl_acts_as_the_owner(programs, house, tmp_path):
    (token := tmp_path / "token").write_text("the owner's token\r\n")
    member = Member(programs, house, 0, A2G_API_TOKEN="the-agents-token", A2G_OWNER_TOKEN_FILE=str(token)).start()
    member.api.reaches("READY")

    assert member.control("pause")["paused"]
    with pytest.raises(AssertionError, match=r"answered 403.*OWNER_ONLY"):
        member.control("resume", A2G_OWNER_TOKEN_FILE="")
    assert not member.control("resume")["paused"]
    assert member.control("drain")["state"] == "DRAINING"
    assert member.control("undrain")["state"] == "READY"
    assert member.control("report", "agent=Zoë & co\r\nHost: x", "by=game")["rounds"] == 0
    with pytest.raises(AssertionError, match="answered 400"):
        member.control("report", "by=colour")
    with pytest.raises(AssertionError, match="Usage"):
        member.control("stop")
    with pytest.raises(AssertionError, match="nothing listens"):
        member.control("status", SERVER_PORT=str(free_port()))
