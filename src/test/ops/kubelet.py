"""Runs an admitted Pod's containers as local processes, as far as possible as a kubelet would."""

import re
import tempfile
from pathlib import Path

from programs import Api, call, eventually, run

INDEX = "metadata.labels['apps.kubernetes.io/pod-index']"
MEBIBYTES = re.compile(r"(\d+)Mi")


class LocalPod:
    """A mount becomes a path in a scratch directory, 0.0.0.0 becomes loopback, the memory limit becomes MaxRAM."""

    def __init__(self, pod, secrets, programs, config_maps=()):
        self.pod, self.secrets, self.programs = pod, secrets, programs
        self.config_maps = config_maps
        self.mounted = {}
        (self.sidecar,) = pod["spec"]["initContainers"]
        (self.agent,) = pod["spec"]["containers"]
        self.files = {}
        self.env = self.environment(self.sidecar)
        agent_env = self.environment(self.agent)
        self.api = Api(agent_env["A2G_SIDECAR_URL"], agent_env.get("A2G_API_TOKEN", "").strip())

    def start_sidecar(self):
        limit = MEBIBYTES.fullmatch(self.sidecar["resources"]["limits"]["memory"])[1]
        command = ["a2g-sidecar", *self.sidecar.get("args", [])]
        process = self.programs.start("sidecar", command, {**self.env, "JAVA_OPTS": f"-XX:MaxRAM={limit}m"})
        eventually("the startup probe", lambda: process.poll() is not None or self.probe("startupProbe") == 200)
        assert process.poll() is None, self.programs.log("sidecar")
        return process

    def start_agent(self):
        command = self.agent["command"] + self.agent.get("args", [])
        return self.programs.start("agent", command, self.environment(self.agent))

    def probe(self, name):
        assert self.declared(self.sidecar)["MANAGEMENT_SERVER_ADDRESS"] == "0.0.0.0", "probes cannot reach loopback"
        request = self.sidecar[name]["httpGet"]
        return call(f"http://127.0.0.1:{request['port']}{request['path']}")[0]

    def pre_stop(self, **env):
        run(
            *self.sidecar["lifecycle"]["preStop"]["exec"]["command"],
            env={"PATH": self.programs.path, **self.env, **env},
        )

    def exec(self, *command):
        return run(*command, env={"PATH": self.programs.path, **self.env})

    def sync(self, config_maps):
        for config_map in config_maps:
            if folder := self.mounted.get(config_map["metadata"]["name"]):
                project(folder, config_map["data"])

    def declared(self, container):
        env = {}
        for variable in container["env"]:
            source = variable.get("valueFrom", {})
            if "fieldRef" in source:
                assert source["fieldRef"]["fieldPath"] == INDEX
                env[variable["name"]] = self.pod["metadata"]["labels"]["apps.kubernetes.io/pod-index"]
            elif reference := source.get("secretKeyRef"):
                secret = self.secrets[reference["name"]]
                if reference["key"] in secret or not reference.get("optional"):
                    env[variable["name"]] = secret[reference["key"]]
            else:
                env[variable["name"]] = expand(variable["value"], env)
        return env

    def environment(self, container):
        env = self.declared(container)
        root = self.programs.directory / container["name"]
        volumes = {volume["name"]: volume for volume in self.pod["spec"]["volumes"]}
        mounts = container.get("volumeMounts", [])
        self.files[container["name"]] = []
        for mount in mounts:
            path = root / mount["mountPath"].lstrip("/")
            if secret := volumes[mount["name"]].get("secret"):
                entry = mount.get("subPath") or expand(mount["subPathExpr"], env)
                path.parent.mkdir(parents=True, exist_ok=True)
                path.write_text(self.secrets[secret["secretName"]][entry])
                self.files[container["name"]].append(entry)
            else:
                path.mkdir(parents=True, exist_ok=True)
            if config_map := volumes[mount["name"]].get("configMap"):
                assert "subPath" not in mount, "it would never change"
                self.mounted[config_map["name"]] = path
        self.sync(self.config_maps)

        def local(value):
            if not value.startswith("/"):
                return value.replace("0.0.0.0", "127.0.0.1")
            assert any(f"{value}/".startswith(mount["mountPath"] + "/") for mount in mounts), f"{value} is on no volume"
            return f"{root}{value}"

        return {name: local(value) for name, value in env.items()}


def project(folder, entries):
    """Writes a ConfigMap's entries as a kubelet does: into a new folder, to which one link is then swapped."""
    version = Path(tempfile.mkdtemp(prefix="..", dir=folder))
    for name, text in entries.items():
        (version / name).write_text(text)
        if not (folder / name).is_symlink():
            (folder / name).symlink_to(f"..data/{name}")
    (folder / "..next").symlink_to(version.name)
    (folder / "..next").replace(folder / "..data")


def expand(text, env):
    return re.sub(r"\$\((\w+)\)", lambda reference: env.get(reference[1], reference[0]), text)
