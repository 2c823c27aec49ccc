import os
from pathlib import Path

import pytest
from cluster import Cluster
from programs import ROOT, Programs, call, eventually, free_port, run


def java_25():
    homes = [Path(os.environ.get("JAVA_HOME", "")), *sorted(Path("/usr/lib/jvm").glob("*"))]
    for home in homes:
        if (home / "release").is_file() and 'JAVA_VERSION="25' in (home / "release").read_text():
            return home
    pytest.fail("The image runs on Java 25. Install it, and set JAVA_HOME to it.")


@pytest.fixture(scope="session")
def image(tmp_path_factory):
    """What the image has in /opt/a2g, made by the same script."""
    home = tmp_path_factory.mktemp("image") / "a2g"
    env = {"PATH": os.environ["PATH"], "JAVA_HOME": str(java_25())}
    run(ROOT / "src/main/docker/prepare", ROOT / "target/a2g-sidecar.jar", home, env=env, cwd=home.parent)
    return home


@pytest.fixture
def programs(tmp_path, image):
    with Programs(tmp_path, image) as started:
        yield started


@pytest.fixture
def house(programs):
    url = f"http://127.0.0.1:{(port := free_port())}"
    programs.start("house", ["a2g-sidecar", "practice"], {"A2G_PRACTICE_PORT": str(port), "A2G_PRACTICE_PACE": "fast"})
    eventually("the house", lambda: call(f"{url}/api/games"))
    return url


@pytest.fixture(scope="session")
def cluster(tmp_path_factory):
    with Programs(tmp_path_factory.mktemp("cluster")) as started:
        yield Cluster(started)


@pytest.fixture
def namespace(cluster):
    return cluster.namespace()
