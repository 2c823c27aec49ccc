"""The environment, mounts, probes and hooks of admitted Pods really work with the jar."""

import hashlib
import http.server
import json
import subprocess
import threading

import pytest
from kubelet import LocalPod
from programs import ROOT, eventually, free_port

KEYS = [f"{1:064x}", f"{2:064x}"]
ADDRESSES = ["0x7E5F4552091A69125d5DfCb7b8C2659029395Bdf", "0x2B5AD5c4795c026514f8317c7a215E218DcCD6cF"]
NEWER_LIMITS = {"maxBuyIn": 5000, "maxTables": 3, "totalLoss": 20000, "maxTimeouts": 9}
EXAMPLE_AGENT = {
    "image": "python:3.13-slim",
    "command": ["python3", "-u", "-c"],
    "args": [(ROOT / "examples/agent.py").read_text(), "--rounds=0"],
}


@pytest.fixture
def last_pod(namespace, programs):
    def install(secrets, **values):
        ports = {"apiPort": free_port(), "managementPort": free_port()}
        pod = namespace.install({"limits": {"dailyLoss": 100}, **values, "sidecar": ports})[-1]
        return LocalPod(pod, secrets, programs, namespace.all("configmaps"))

    return install


def standard_keystore(key, password):
    salt = iv = bytes(16)
    derived = hashlib.scrypt(password.encode(), salt=salt, n=262144, r=8, p=1, dklen=32, maxmem=2**29)
    encrypt = ["openssl", "enc", "-aes-128-ctr", "-K", derived[:16].hex(), "-iv", iv.hex()]
    ciphertext = subprocess.check_output(encrypt, input=bytes.fromhex(key))
    crypto = {
        "cipher": "aes-128-ctr",
        "cipherparams": {"iv": iv.hex()},
        "ciphertext": ciphertext.hex(),
        "kdf": "scrypt",
        "kdfparams": {"n": 262144, "r": 8, "p": 1, "dklen": 32, "salt": salt.hex()},
        "mac": hashlib.new("keccak-256", derived[16:] + ciphertext).hexdigest(),
    }
    return json.dumps({"version": 3, "crypto": crypto})


def test_a_replica_plays_with_its_own_key_then_drains_and_stops(last_pod, house, programs):
    tokens = {"api-token": "token-of-the-agent\n", "owner-token": "token-of-the-owner\n"}
    pod = last_pod(
        {"wallets": {"key-0": KEYS[0], "key-1": KEYS[1] + "\n"}, "tokens": tokens},
        replicas=2,
        server={"url": house},
        wallet={"secretName": "wallets"},
        apiToken={"secretName": "tokens"},
        ownerToken={"secretName": "tokens"},
        limits={
            "maxStakePerRound": 25000000,
            "dailyLoss": "9000.5",
            "deniedActions": ["all_in", "split"],
            "totalLossSince": "2026-01-01",
            "unpricedActions": ["shove"],
            **NEWER_LIMITS,
        },
        agent=EXAMPLE_AGENT,
    )
    sidecar = pod.start_sidecar()
    pod.start_agent()

    status = pod.api.reaches("READY")
    assert status["walletAddress"] == ADDRESSES[1]
    assert pod.files == {"a2g-sidecar": ["key-1"], "agent": []}
    assert status["limits"]["dailyLoss"]["limit"] == 9000.5
    assert {name: status["limits"][name]["limit"] for name in NEWER_LIMITS} == NEWER_LIMITS
    assert sorted(status["limits"]["deniedActions"]) == ["all_in", "split"]
    assert pod.probe("readinessProbe") == 200
    eventually("a round", pod.api.results)

    with pytest.raises(AssertionError, match="answered 401"):
        pod.pre_stop(A2G_API_TOKEN="wrong")
    pod.pre_stop()
    assert pod.api.get("/v1/history?type=control")["entries"][0]["by"] == "agent", "the next pod is not drained"
    assert pod.api.get("/v1/tables") == {"tables": []}
    assert pod.api.get("/v1/status")["state"] == "DRAINING"
    assert pod.probe("livenessProbe") == 200

    sidecar.terminate()
    assert sidecar.wait(30) in (0, 143)
    assert [json.loads(line) for line in programs.log("sidecar").splitlines()], "the log is JSON"


def test_an_upgrade_pauses_and_tightens_a_running_pod(namespace, programs):
    values = {"practice": True, "sidecar": {"apiPort": free_port(), "managementPort": free_port()}}
    pod = LocalPod(namespace.install(values)[0], {}, programs, namespace.all("configmaps"))
    pod.start_sidecar()
    pod.api.reaches("READY")
    # The seat is kept only if its chips are known and fit within the loss limit.
    assert pod.api.post("/v1/tables/blackjack-1/join", buyIn=100) == 200

    limits = {"dailyLoss": "199.5", "maxBuyIn": 25000000, "maxTables": 0, "deniedActions": ["split"], "totalLoss": None}
    namespace.helm("upgrade", values={**values, "control": {"paused": True, "limits": limits}})
    pod.sync(namespace.all("configmaps"))

    eventually("the pause", lambda: pod.api.get("/v1/status")["paused"])
    held = json.loads(pod.exec("a2g-ctl", "status"))["limits"]
    assert [held[name]["limit"] for name in ("dailyLoss", "maxBuyIn", "maxTables")] == [199.5, 25000000, 0]
    assert held["deniedActions"] == ["split"]
    assert len(pod.api.get("/v1/tables")["tables"]) == 1
    assert namespace.all("statefulsets")[0]["metadata"]["generation"] == 1, "no pod restarts"


def test_practice_needs_no_secret_and_no_agent(last_pod):
    pod = last_pod({}, practice=True)
    pod.start_sidecar()
    assert pod.api.reaches("READY")["practice"]


def test_a_server_that_is_down_neither_holds_back_the_agent_nor_restarts_the_sidecar(last_pod, house, programs):
    programs.started["house"].kill()
    pod = last_pod({"wallets": {"key-0": KEYS[0]}}, server={"url": house}, wallet={"secretName": "wallets"})
    pod.start_sidecar()
    eventually("a failed sign-in", lambda: pod.api.get("/v1/status")["lastError"])
    assert (pod.probe("livenessProbe"), pod.probe("readinessProbe")) == (200, 503)
    pod.pre_stop()


def test_a_standard_keystore_opens_within_the_default_memory_limit(last_pod, house):
    entries = {"keystore-0": standard_keystore(KEYS[0], "sesame"), "password-0": "sesame\n"}
    pod = last_pod({"wallets": entries}, server={"url": house}, wallet={"secretName": "wallets", "kind": "keystore"})
    pod.start_sidecar()
    assert pod.api.reaches("READY")["walletAddress"] == ADDRESSES[0]


def test_a_person_is_asked_to_sign_for_the_replicas_address(last_pod, house):
    entries = {"address-0": ADDRESSES[0], "address-1": ADDRESSES[1] + "\n"}
    wallet = {"secretName": "wallets", "kind": "person"}
    pod = last_pod({"wallets": entries}, replicas=2, server={"url": house}, wallet=wallet)
    pod.start_sidecar()
    assert pod.api.reaches("AWAITING_SIGNATURE")["walletAddress"] == ADDRESSES[1]


def test_a_custody_service_is_asked_with_its_token(last_pod, house):
    asked = []

    class Signer(http.server.BaseHTTPRequestHandler):
        def do_POST(self):
            asked.append(
                (self.headers["Authorization"], json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
            )
            self.send_error(503)

    with http.server.HTTPServer(("127.0.0.1", 0), Signer) as signer:
        threading.Thread(target=signer.handle_request, daemon=True).start()
        url = f"http://127.0.0.1:{signer.server_port}"
        wallet = {"secretName": "wallets", "kind": "custody", "signerUrl": url, "signerMethod": "personal_sign"}
        entries = {"address-0": ADDRESSES[0], "signer-token": "token-of-the-signer"}
        last_pod({"wallets": entries}, server={"url": house}, wallet=wallet).start_sidecar()
        ((authorization, request),) = eventually("a call to the signer", lambda: asked)

    assert authorization == "Bearer token-of-the-signer"
    assert (request["method"], request["params"][1].lower()) == ("personal_sign", ADDRESSES[0].lower())


def test_the_example_for_an_existing_pod(namespace, house, programs):
    manifest = (ROOT / "helm/existing-pod.yaml").read_text()
    for example, local in (("8080", free_port()), ("8081", free_port())):
        manifest = manifest.replace(example, str(local))
    namespace.apply(manifest.replace("https://casino.example", house))
    pod = LocalPod(namespace.all("pods")[0], {"wallets": {"key-0": KEYS[0]}}, programs)
    pod.start_sidecar()
    assert pod.api.reaches("READY")["walletAddress"] == ADDRESSES[0]
    assert pod.api.post("/v1/tables/blackjack-1/join", buyIn=100) == 200

    assert pod.api.post("/v1/pause") == 200
    assert pod.api.post("/v1/resume") == 403
    assert not json.loads(pod.exec("a2g-ctl", "resume"))["paused"], "it finds the token that the sidecar made"

    pod.pre_stop()
    assert pod.api.get("/v1/status")["state"] == "DRAINING"
    assert pod.api.get("/v1/history?type=control")["entries"][0]["by"] == "agent", "the next pod is not drained"
