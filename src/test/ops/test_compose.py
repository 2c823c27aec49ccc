"""The Compose services as local processes, with a real Prometheus answering the dashboard's queries."""

import json
import math
import os
import random
import re

import pytest
import yaml
from meddler import Meddler
from programs import CHART, ROOT, SHORT_LIVED, Api, Programs, ask_prometheus, eventually, run

DASHBOARD = json.loads((CHART / "files/dashboard.json").read_text())
# Compose has no control file; test_fleet.py asks that panel.
PANELS = [panel for panel in DASHBOARD["panels"] if panel["title"] != "Control file"]
QUERIES = [(panel["title"], target["expr"]) for panel in PANELS for target in panel.get("targets", [])]
# Every other panel must show more than 0 after the faults that `stack` provokes.
MAY_BE_ZERO = {"Stopped", "Storage failing", "Event streams", "Open decisions", "Limit use", "Nearest loss limit"}
MAY_BE_ZERO |= {"Net", "Running net", "Net by pod", "Net by game", "At stake", "Rake"}
MAY_BE_ZERO |= {"At tables", "Held back by a limit"}


@pytest.fixture(scope="module")
def compose():
    return json.loads(run("docker-compose", "config", "--format=json", cwd=ROOT, env={"PATH": os.environ["PATH"]}))


class Stack:
    """Each service has a loopback address of its own, and so keeps its ports. The name `house` leads to a Meddler."""

    def __init__(self, compose, programs):
        self.compose, self.programs = compose, programs
        network = f"127.{random.randrange(1, 255)}.{random.randrange(256)}"
        self.addresses = {name: f"{network}.{number}" for number, name in enumerate(compose["services"], 1)}
        self.meddler = Meddler((f"{network}.100", 8090), (self.addresses["house"], 8090))
        self.names = self.addresses | {"house": f"{network}.100"}
        agent = self.environment("agent")
        self.api = Api(agent["A2G_SIDECAR_URL"], agent["A2G_API_TOKEN"])
        self.prometheus = self.local("grafana", yaml.safe_load(config(compose, "datasources"))["datasources"][0]["url"])

    def local(self, service, text):
        for mount in self.compose["services"][service].get("volumes", []):
            text = text.replace(mount["target"], mount["source"])
        text = re.sub(rf"\b({'|'.join(self.names)})(?=:\d)", lambda name: self.names[name[0]], text)
        return text.replace("0.0.0.0", self.addresses[service])

    def environment(self, service):
        return {
            name: self.local(service, value) for name, value in self.compose["services"][service]["environment"].items()
        }

    def start(self):
        for name in ("house", "sidecar", "agent"):
            service = self.compose["services"][name]
            command = [self.local(name, word) for word in service.get("command") or []]
            env = self.environment(name)
            if "build" in service:
                command.insert(0, "a2g-sidecar")
                env["JAVA_OPTS"] = f"{SHORT_LIVED} -XX:MaxRAM={service['mem_limit']}"
            self.programs.start(name, command, env)
        (self.programs.directory / "prometheus.yml").write_text(
            self.local("prometheus", config(self.compose, "prometheus"))
        )
        self.programs.start(
            "prometheus",
            [
                "prometheus",
                "--config.file=prometheus.yml",
                "--storage.tsdb.path=data",
                f"--web.listen-address={self.addresses['prometheus']}:9090",
            ],
        )

    def query(self, expression, instance=".+"):
        return ask_prometheus(self.prometheus, expression, instance)

    def provoke_faults(self):
        (table,) = self.api.get("/v1/tables")["tables"]
        where = {"gameType": table["gameType"], "tableId": table["tableId"]}
        self.meddler.cut()
        eventually("a resume", lambda: self.query("a2g_reconnects_total > 0 and a2g_connection_ready == 1"))
        self.meddler.say(type="error", code="INTERNAL_ERROR", message="Provoked")
        self.meddler.say(type="seed_commitment", handId="provoked", seedHash="0" * 64, **where)
        self.meddler.say(type="seed_reveal", handId="provoked", seed="another", algorithm="sha256", **where)
        self.meddler.say(type="game_state_update", gameType=table["gameType"], tableId="no-such-table", payload={})
        self.meddler.refuse_next_action = True
        eventually("an action to refuse", lambda: not self.meddler.refuse_next_action)

        other = next(
            room["tableId"] for room in self.api.get("/v1/lobby")["tables"] if room["tableId"] != table["tableId"]
        )
        # The house refuses the first, and the loss limit the second.
        assert self.api.post(f"/v1/tables/{other}/join", buyIn=1) >= 400
        assert self.api.post(f"/v1/tables/{other}/join", buyIn=10**12) == 403
        self.programs.started["agent"].kill()
        assert self.api.post(f"/v1/tables/{other}/join") == 200
        decision = eventually("a decision", lambda: self.api.get("/v1/decisions/next"))
        assert self.api.post(f"/v1/decisions/{decision['decisionId']}/action", action="dance") == 422
        assert self.api.post(f"/v1/tables/{other}/leave") == 200


def config(compose, name):
    return compose["configs"][name]["content"]


@pytest.fixture(scope="module")
def stack(compose, image, tmp_path_factory):
    with Programs(tmp_path_factory.mktemp("compose"), image) as programs:
        started = Stack(compose, programs)
        started.start()
        eventually("a scraped round", lambda: started.query("a2g_rounds_total > 0"))
        assert started.query('ALERTS{alertstate="firing"}') == [], "no alert fires in normal play"
        started.provoke_faults()
        yield started
        started.meddler.close()


def test_ports_are_published_on_loopback_only(compose):
    assert {port["host_ip"] for service in compose["services"].values() for port in service.get("ports", [])} == {
        "127.0.0.1"
    }


def for_a_server(**variables):
    env = {"A2G_SERVER_URL": "https://casino.example", "A2G_WALLET_PRIVATE_KEY": "1", "A2G_API_TOKEN": "own"}
    files = ("-f", "docker-compose.yml", "-f", "docker-compose.server.yml")
    env |= {"AGENT_IMAGE": "bot:1", "PATH": os.environ["PATH"], **variables}
    return json.loads(run("docker-compose", *files, "config", "--format=json", cwd=ROOT, env=env))


@pytest.mark.parametrize(
    "given", [{"A2G_LIMITS_DAILY_LOSS": "5"}, {"A2G_LIMITS_TOTAL_LOSS": "5"}, {"A2G_PLAY_WITHOUT_LOSS_LIMIT": "true"}]
)
def test_a_real_server_gets_nothing_of_the_play_money_set_up(compose, given):
    real = for_a_server(**given)
    sidecar, agent = real["services"]["sidecar"], real["services"]["agent"]
    unset = {"A2G_LIMITS_DAILY_LOSS": "", "A2G_HISTORY_MAX_SIZE": "", "A2G_API_TOKEN": "own"}
    unset |= dict.fromkeys(("A2G_WALLET_THROWAWAY", "A2G_SERVER_ALLOW_INSECURE"), "false")

    assert (unset | given).items() <= sidecar["environment"].items()
    assert "house" not in real["services"]
    assert (agent["image"], agent.get("command"), agent.get("volumes")) == ("bot:1", None, None)
    assert agent["environment"]["A2G_API_TOKEN"] == "own"
    assert real["volumes"]["state"]["name"] != compose["volumes"]["state"]["name"]


def test_a_real_server_needs_a_loss_limit_or_the_owners_word():
    with pytest.raises(AssertionError, match="Set A2G_LIMITS_DAILY_LOSS or"):
        for_a_server()


def test_grafana_is_given_the_charts_dashboard(compose):
    grafana = compose["services"]["grafana"]
    (mount,) = grafana["volumes"]
    (provider,) = yaml.safe_load(config(compose, "dashboards"))["providers"]
    assert mount["source"] == str(CHART / "files/dashboard.json")
    assert mount["target"].rpartition("/")[0] == provider["options"]["path"]
    assert mount["target"] == grafana["environment"]["GF_DASHBOARDS_DEFAULT_HOME_DASHBOARD_PATH"]
    assert {panel["datasource"]["uid"] for panel in DASHBOARD["panels"] if "targets" in panel} == {"${datasource}"}


@pytest.mark.parametrize(("title", "expression"), QUERIES, ids=[title for title, _ in QUERIES])
def test_a_panel_has_data_for_the_chosen_sidecar_alone(stack, title, expression):
    floor = -math.inf if title in MAY_BE_ZERO else 0
    for instance in (".+", f"{stack.addresses['sidecar']}:8081"):
        eventually(title, lambda chosen=instance: any(value > floor for value in stack.query(expression, chosen)), 30)
    assert stack.query(expression, "another-pod") == []


def test_every_series_that_an_alert_reads_exists(stack):
    rules = yaml.safe_load((CHART / "files/alerts.yaml").read_text())["groups"][0]["rules"]
    selectors = {
        selector for rule in rules for selector in re.findall(r"\b(?:a2g_\w+|disk_\w+|up)(?:\{.*?\})?", rule["expr"])
    }
    assert len(selectors) >= len(rules)
    assert [selector for selector in selectors if not stack.query(selector)] == []


@pytest.mark.parametrize("alert", ["A2GProtocolViolation", "A2GFairnessCheckFailed"])
def test_a_provoked_fault_fires_its_alert(stack, alert):
    eventually(alert, lambda: stack.query(f'ALERTS{{alertname="{alert}",alertstate="firing"}}'), 30)
