"""A real Kubernetes control plane on loopback. It has no nodes, so pods are admitted and never run."""

import itertools
import json
import os
import secrets
import subprocess
from pathlib import Path

from programs import CHART, eventually, free_port, run


class Cluster:
    def __init__(self, programs):
        home = programs.directory
        etcd, peers, port = f"http://127.0.0.1:{free_port()}", f"http://127.0.0.1:{free_port()}", free_port()
        token, config = secrets.token_hex(), home / "kubeconfig"
        (home / "tokens").write_text(f"{token},admin,admin,system:masters\n")
        run("openssl", "genrsa", "-out", home / "accounts.key", "2048")
        server = {"server": f"https://127.0.0.1:{port}", "certificate-authority": f"{home}/apiserver.crt"}
        kubeconfig = {
            "clusters": [{"name": "local", "cluster": server}],
            "users": [{"name": "admin", "user": {"token": token}}],
            "contexts": [{"name": "local", "context": {"cluster": "local", "user": "admin"}}],
            "current-context": "local",
        }
        config.touch(0o600)
        config.write_text(json.dumps(kubeconfig))
        self.env = {"PATH": os.environ["PATH"], "HOME": str(home), "KUBECONFIG": str(config)}
        self.numbers = itertools.count()

        programs.start(
            "etcd",
            ["etcd", f"--listen-client-urls={etcd}", f"--advertise-client-urls={etcd}", f"--listen-peer-urls={peers}"],
        )
        programs.start(
            "kube-apiserver",
            [
                "kube-apiserver",
                f"--etcd-servers={etcd}",
                "--bind-address=127.0.0.1",
                "--advertise-address=127.0.0.1",
                "--endpoint-reconciler-type=none",
                f"--secure-port={port}",
                f"--cert-dir={home}",
                "--token-auth-file=tokens",
                "--authorization-mode=RBAC",
                "--service-cluster-ip-range=10.0.0.0/24",
                "--service-account-issuer=local",
                "--service-account-key-file=accounts.key",
                "--service-account-signing-key-file=accounts.key",
            ],
        )
        eventually("kube-apiserver", lambda: self._succeeds("get", "--raw=/readyz"))
        programs.start(
            "kube-controller-manager",
            [
                "kube-controller-manager",
                f"--kubeconfig={config}",
                "--controllers=statefulset,serviceaccount",
                "--leader-elect=false",
                "--secure-port=0",
            ],
        )
        crds = Path(__file__).with_name("crds.yaml")
        run("kubectl", "apply", "-f", crds, env=self.env)
        # The wait fails at once while a definition has no conditions yet.
        eventually("the definitions", lambda: self._succeeds("wait", "--for=condition=Established", "-f", crds))

    def _succeeds(self, *arguments):
        return subprocess.run(["kubectl", *arguments], env=self.env, capture_output=True, check=False).returncode == 0

    def namespace(self):
        return Namespace(f"check-{next(self.numbers)}", self.env)


class Namespace:
    """Enforces the restricted Pod Security level, and warns of it on whatever would make such a pod."""

    def __init__(self, name, env):
        self.name, self.env = name, env
        labels = {f"pod-security.kubernetes.io/{mode}": "restricted" for mode in ("enforce", "warn")}
        self.apply(json.dumps({"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": name, "labels": labels}}))
        eventually("the default service account", lambda: self.all("serviceaccounts"))

    def kubectl(self, *arguments, **options):
        return run("kubectl", "--namespace", self.name, *arguments, env=self.env, **options)

    def helm(self, *arguments, values, release="bot"):
        command = ["helm", "--namespace", self.name, *arguments, release, CHART, "--values=-"]
        return run(*command, env=self.env, input=json.dumps(values))

    def apply(self, manifests, *options):
        self.kubectl("apply", "--validate=strict", "--warnings-as-errors", *options, "-f", "-", input=manifests)

    def all(self, kind):
        return json.loads(self.kubectl("get", kind, "--output=json"))["items"]

    def install(self, values, release="bot"):
        """Installs or upgrades the chart, and returns the pods that the StatefulSet controller made of it."""
        self.apply(self.helm("template", values=values, release=release), "--dry-run=server", "--server-side")
        self.helm("upgrade", "--install", values=values, release=release)
        eventually("a pod for each replica", lambda: len(self.all("pods")) == values.get("replicas", 1))
        return self.all("pods")
