"""What a real API server and StatefulSet controller make of the chart."""

import json
import xml.etree.ElementTree as ET

import pytest
import yaml
from programs import CHART, ROOT, run

PRACTICE = {"practice": True}
UNLIMITED = {"server": {"url": "https://casino.example"}, "wallet": {"secretName": "wallets"}}
REAL = {**UNLIMITED, "limits": {"dailyLoss": 100}, "agent": {"image": "bot:1"}}
PEER = {"namespaceSelector": {"matchLabels": {"kubernetes.io/metadata.name": "monitoring"}}}
EVERYTHING = {
    **REAL,
    "replicas": 3,
    "drainSeconds": 60,
    "limits": {"maxStakePerRound": 50, "dailyLoss": "99.50", "allowedGames": ["a", "b"], "deniedActions": ["all_in"]},
    "apiToken": {"secretName": "tokens"},
    "ownerToken": {"secretName": "tokens"},
    "notifyUrl": {"secretName": "tokens"},
    "agent": {
        "image": "bot:1",
        "command": ["bot"],
        "args": ["--name", "two\n\n  lines: 'quoted'\n"],
        "env": [{"name": "MODEL", "value": "large"}],
        "envFrom": [{"secretRef": {"name": "model"}}],
        "volumeMounts": [{"name": "scratch", "mountPath": "/tmp"}],
        "resources": {"limits": {"memory": "1Gi"}},
    },
    "sidecar": {
        "image": {"repository": "images.example/a2g", "tag": "7"},
        "historyMaxSize": "1GB",
        "env": [{"name": "A2G_SERVER_PROXY", "value": "none"}],
        "volumeMounts": [{"name": "scratch", "mountPath": "/scratch"}],
    },
    "state": {"size": "2Gi", "storageClassName": "fast"},
    "pod": {
        "labels": {"team": "7"},
        "annotations": {"note": "true"},
        "volumes": [{"name": "scratch", "emptyDir": {}}],
        "imagePullSecrets": [{"name": "pull"}],
        "nodeSelector": {"disk": "ssd"},
        "tolerations": [{"key": "spot", "operator": "Exists"}],
    },
    "serviceAccount": {"name": "default"},
    "podMonitor": {"enabled": True, "labels": {"release": "prometheus"}},
    "prometheusRule": {"enabled": True, "labels": {"release": "prometheus"}},
    "dashboard": {"enabled": True},
    "networkPolicy": {"enabled": True, "metricsFrom": [PEER], "egress": [{"ports": [{"port": 443}]}]},
}


def wallet(**fields):
    return {**REAL, "wallet": {"secretName": "wallets", **fields}}


def render(values):
    return run("helm", "template", "bot", CHART, "--values=-", input=json.dumps(values))


@pytest.mark.parametrize(
    ("release", "values"),
    [
        ("practice", PRACTICE),
        ("no-volume", {**PRACTICE, "state": {"persistent": False}, "networkPolicy": {"enabled": True}}),
        ("keystore", {**wallet(kind="keystore"), "replicas": 2}),
        ("custody", wallet(kind="custody", signerUrl="https://signer.example")),
        ("person", wallet(kind="person")),
        ("7.longest-name-that-helm-allows-a-release-to-have-xyz", REAL),
    ],
)
def test_its_pods_are_admitted_at_the_restricted_level(namespace, release, values):
    for pod in namespace.install(values, release):
        assert pod["spec"]["initContainers"][0]["restartPolicy"] == "Always"


@pytest.mark.parametrize(
    ("agent", "refusal"),
    [
        ({"securityContext": {"allowPrivilegeEscalation": True}}, "violate PodSecurity"),
        ({"resources": {"limit": {"memory": "1Gi"}}}, "resources.limit"),
    ],
)
def test_the_cluster_can_refuse(namespace, agent, refusal):
    with pytest.raises(AssertionError, match=refusal):
        namespace.install({**PRACTICE, "agent": agent})


def test_every_option_at_once(namespace):
    pod = namespace.install(EVERYTHING)[0]
    (sidecar,), (agent,) = pod["spec"]["initContainers"], pod["spec"]["containers"]

    assert agent["args"] == EVERYTHING["agent"]["args"]
    assert [mount["name"] for mount in agent["volumeMounts"]] == ["scratch"]
    assert {variable["name"] for variable in agent["env"]} == {"A2G_SIDECAR_URL", "A2G_API_TOKEN", "MODEL"}
    assert 60 < agent["lifecycle"]["preStop"]["sleep"]["seconds"] < pod["spec"]["terminationGracePeriodSeconds"] - 10
    assert len(namespace.all("persistentvolumeclaims")) == 3
    assert {"name": "A2G_HISTORY_MAX_SIZE", "value": "1GB"} in sidecar["env"]
    webhook = {"secretKeyRef": {"name": "tokens", "key": "notify-url"}}
    assert {"name": "A2G_NOTIFY_URL", "valueFrom": webhook} in sidecar["env"]

    (monitor,), (rule,), (dashboard, _) = (
        namespace.all(kind) for kind in ("podmonitors", "prometheusrules", "configmaps")
    )
    (policy,) = namespace.all("networkpolicies")
    (port,) = sidecar["ports"]
    assert monitor["spec"]["selector"]["matchLabels"].items() <= pod["metadata"]["labels"].items()
    assert monitor["spec"]["podMetricsEndpoints"][0]["port"] == port["name"]
    assert policy["spec"]["ingress"] == [
        {"from": [PEER], "ports": [{"protocol": "TCP", "port": port["containerPort"]}]}
    ]
    assert rule["spec"] == yaml.safe_load((CHART / "files/alerts.yaml").read_text())
    assert dashboard["data"]["a2g-sidecar.json"] == (CHART / "files/dashboard.json").read_text()


def test_what_charts_usually_have(namespace):
    confined = {"allowPrivilegeEscalation": False, "capabilities": {"drop": ["ALL"]}}
    probe, digest = {"tcpSocket": {"port": "http"}}, "sha256:" + "ab" * 32
    spread = {"maxSkew": 1, "topologyKey": "zone", "whenUnsatisfiable": "ScheduleAnyway"}
    theirs = {**spread, "topologyKey": "rack", "labelSelector": {"matchLabels": {"team": "7"}}}
    probes = ("startupProbe", "livenessProbe", "readinessProbe")
    (pod,) = namespace.install(
        {
            **REAL,
            "fullnameOverride": "fleet",
            "updateStrategy": {"type": "RollingUpdate", "rollingUpdate": {"partition": 1}},
            "control": {"existingConfigMap": "shared"},
            "agent": {
                "image": "bot:1",
                "ports": [{"name": "http", "containerPort": 9000}],
                **dict.fromkeys(probes, probe),
            },
            "sidecar": {"image": {"digest": digest}, "historyToStdout": True},
            "pod": {
                "initContainers": [{"name": "fetch", "image": "fetch:1", "securityContext": confined}],
                "extraContainers": [{"name": "model", "image": "model:1", "securityContext": confined}],
                "topologySpreadConstraints": [spread, theirs],
            },
            "serviceAccount": {"create": True, "annotations": {"role": "player"}},
            "podDisruptionBudget": {"enabled": True},
            "prometheusRule": {"enabled": True, "runbookUrl": "https://wiki.example/a2g"},
        }
    )
    spec = pod["spec"]
    (fetch, sidecar), (agent, model) = spec["initContainers"], spec["containers"]
    (budget,), (rules,) = namespace.all("poddisruptionbudgets"), namespace.all("prometheusrules")
    ours, given = (constraint["labelSelector"] for constraint in spec["topologySpreadConstraints"])

    assert (pod["metadata"]["name"], fetch["name"], model["name"]) == ("fleet-0", "fetch", "model")
    assert namespace.all("statefulsets")[0]["spec"]["updateStrategy"]["rollingUpdate"]["partition"] == 1
    assert sidecar["image"].endswith("@" + digest)
    assert {"name": "A2G_HISTORY_STDOUT", "value": "true"} in sidecar["env"]
    assert [agent[name]["tcpSocket"]["port"] for name in probes] == [agent["ports"][0]["name"]] * 3
    assert ours == budget["spec"]["selector"]
    assert ours["matchLabels"].items() <= pod["metadata"]["labels"].items()
    assert given == theirs["labelSelector"]
    assert budget["spec"]["maxUnavailable"] == 1
    assert spec["serviceAccountName"] == "fleet"
    assert namespace.all("serviceaccounts")[1]["metadata"]["annotations"]["role"] == "player"
    assert [volume["configMap"]["name"] for volume in spec["volumes"] if "configMap" in volume] == ["shared"]
    assert namespace.all("configmaps") == []
    for rule in rules["spec"]["groups"][0]["rules"]:
        assert rule["annotations"]["runbook_url"] == "https://wiki.example/a2g#" + rule["alert"].lower()


@pytest.mark.parametrize("budget", [{"minAvailable": "50%"}, {"minAvailable": 0}, {"maxUnavailable": 0}])
def test_a_budget_has_the_one_bound_that_is_given(namespace, budget):
    namespace.install(
        {
            **PRACTICE,
            "podDisruptionBudget": {"enabled": True, **budget},
            "serviceAccount": {"create": True, "name": "own"},
        }
    )
    spec = namespace.all("poddisruptionbudgets")[0]["spec"]
    assert {name: value for name, value in spec.items() if name.endswith("vailable")} == budget
    assert namespace.all("pods")[0]["spec"]["serviceAccountName"] == "own"


def test_prices_reach_the_control_file_as_they_are_spelt(namespace):
    prices = {"Slots.v2": {"max-Spin": "amount * lines + 0.5", "off": 0, "buy: #1": 25000000}}
    namespace.install({**PRACTICE, "control": {"prices": prices}})
    assert yaml.safe_load(namespace.all("configmaps")[0]["data"]["control.yaml"])["prices"] == prices


@pytest.mark.parametrize(
    "values",
    [
        {"limits": {"dailyLoss": 0}},
        {"control": {"limits": {"totalLoss": 5}}},
        {"control": {"existingConfigMap": "own"}},
        {"sidecar": {"env": [{"name": "A2G_LIMITS_TOTAL_LOSS", "value": "5"}]}},
        {"playWithoutLossLimit": True},
    ],
)
def test_a_real_wallet_has_a_loss_limit_or_the_owners_word_and_keeps_its_history(values):
    rendered = render({**UNLIMITED, **values})
    assert ("A2G_PLAY_WITHOUT_LOSS_LIMIT" in rendered) == ("playWithoutLossLimit" in values)
    assert "A2G_HISTORY_MAX_SIZE" not in rendered


def test_an_upgrade_does_not_silently_undo_an_edited_pause(namespace):
    namespace.install(PRACTICE)
    patch = json.dumps({"data": {"control.yaml": "paused: true\n"}})
    namespace.kubectl("patch", "configmap", "bot-a2g-control", "--field-manager=kubectl-edit", "--patch", patch)
    with pytest.raises(AssertionError, match="conflict"):
        namespace.helm("upgrade", values=PRACTICE)
    namespace.helm("upgrade", "--force-conflicts", values=PRACTICE)
    assert "paused: false" in namespace.all("configmaps")[0]["data"]["control.yaml"]


def test_an_upgrade_from_practice_to_a_fleet_changes_no_immutable_field(namespace):
    namespace.install(PRACTICE)
    namespace.helm("upgrade", values={**REAL, "replicas": 2})
    assert namespace.all("statefulsets")[0]["spec"]["replicas"] == 2


def test_adding_a_replica_restarts_no_other():
    one, two = (list(yaml.safe_load_all(render({**REAL, "replicas": count})))[-1] for count in (1, 2))
    assert one["spec"]["template"] == two["spec"]["template"]


@pytest.mark.parametrize(("amount", "text"), [(0, "0"), (25000000, "25000000"), (0.5, "0.5"), ("0.10", "0.10")])
def test_a_limit_keeps_its_digits(amount, text):
    assert f'A2G_LIMITS_DAILY_LOSS, value: "{text}"' in render({**PRACTICE, "limits": {"dailyLoss": amount}})


@pytest.mark.parametrize(
    ("values", "refusal"),
    [
        ({}, "or set practice=true"),
        ({"server": REAL["server"]}, "or set practice=true"),
        ({"wallet": REAL["wallet"]}, "or set practice=true"),
        (UNLIMITED, "Set limits.dailyLoss or limits.totalLoss, or set playWithoutLossLimit=true"),
        ({**UNLIMITED, "limits": {"maxBuyIn": 5}, "control": {"limits": {"dailyLoss": None}}}, "needs a loss limit"),
        ({**PRACTICE, "sidecar": {"historyMaxSize": "1Gi"}}, "sidecar/historyMaxSize"),
        ({**REAL, **PRACTICE}, "uses no server and no wallet"),
        (wallet(kind="custody"), "go together"),
        (wallet(signerUrl="https://signer.example"), "go together"),
        ({**REAL, "server": {"url": "casino.example"}}, "server/url"),
        ({**PRACTICE, "limits": {"dailyLos": 5}}, "dailyLos"),
        ({**PRACTICE, "limits": {"dailyLoss": -5}}, "limits/dailyLoss"),
        ({**PRACTICE, "control": {"limits": {"dailyLos": 5}}}, "dailyLos"),
        ({**PRACTICE, "control": {"limits": {"totalLossSince": "2026-01-01"}}}, "Set limits.totalLossSince"),
        ({**PRACTICE, "control": {"existingConfigMap": "own", "paused": True}}, "would do nothing"),
        ({**PRACTICE, "control": {"existingConfigMap": "own", "prices": {"dice": {"roll": 0}}}}, "would do nothing"),
        ({**PRACTICE, "control": {"prices": {"dice": {"roll": "chips - 1"}}}}, "prices.dice.roll"),
        ({**PRACTICE, "control": {"prices": {"dice": {"roll": -1}}}}, "prices.dice.roll"),
        ({**PRACTICE, "pod": {"serviceAccountName": "own"}}, "'serviceAccountName' not allowed"),
        ({**PRACTICE, "control": None}, "missing property 'control'"),
        ({**PRACTICE, "sidecar": {"image": {"digest": "latest"}}}, "image/digest"),
        ({**PRACTICE, "sidecar": {"apiPort": 99999}}, "sidecar/apiPort"),
        ({**PRACTICE, "sidecar": {"apiPort": 8081}}, "must differ"),
        ({**PRACTICE, "agent": {"command": ["bot"]}}, "need agent.image"),
        ({**REAL, "agent": {"volumeMounts": [{"name": "a2g-wallet", "mountPath": "/key"}]}}, "the sidecar's alone"),
    ],
)
def test_bad_values_are_refused(values, refusal):
    with pytest.raises(AssertionError, match=refusal):
        render(values)


def test_the_chart_names_the_version_that_is_built():
    built = ET.parse(ROOT / "pom.xml").find("{*}version").text
    assert yaml.safe_load((CHART / "Chart.yaml").read_text())["appVersion"] == built
