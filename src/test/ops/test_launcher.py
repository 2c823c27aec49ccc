"""The image's launcher, without the image. The script `image` builds the image itself."""

import subprocess
from pathlib import Path

from programs import ROOT, Api, free_port, run


def test_the_aot_cache_fits_whatever_memory_the_container_has(image):
    for memory in ("256m", "512g"):
        # AOTMode=on makes a cache that does not fit an error.
        env = {"JAVA_OPTS": f"-XX:AOTMode=on -XX:MaxRAM={memory} -Xlog:class+load"}
        loaded = run(image / "bin/a2g-sidecar", "--version", env=env)
        assert "a2g.sidecar.app.Main source: shared objects file" in loaded


def test_the_books_open_with_no_library_unpacked_at_the_start(programs, image, tmp_path):
    port = free_port()
    # Nothing can be written under /proc, so this is harsher than a noexec temporary directory.
    env = {"JAVA_OPTS": "-Djava.io.tmpdir=/proc", "SERVER_PORT": str(port), "MANAGEMENT_SERVER_PORT": "0"}
    sidecar = programs.start("sidecar", ["a2g-sidecar"], env)
    api = Api(f"http://127.0.0.1:{port}")
    api.reaches("READY")
    assert api.get("/v1/report")["complete"]
    loaded = Path(f"/proc/{sidecar.pid}/maps").read_text()
    assert f"{image}/lib/libsqlitejdbc.so" in loaded
    assert f"{image}/lib/libnetty_transport_native_epoll" in loaded


def test_the_aot_cache_holds_no_code_for_one_cpu(image):
    log = run(image / "bin/a2g-sidecar", "--version", env={"JAVA_OPTS": "-XX:+AOTAdapterCaching -Xlog:aot*=debug"})
    assert "AOT Code Cache is empty" in log


def test_the_native_transport_is_there_for_both_architectures(image):
    jars = {jar.name.rpartition("linux-")[2] for jar in (image / "app/lib").glob("netty-transport-native-epoll-*")}
    assert jars == {"x86_64.jar", "aarch_64.jar"}


def test_prepare_overwrites_nothing(image):
    command = [ROOT / "src/main/docker/prepare", ROOT / "target/a2g-sidecar.jar", image]
    refused = subprocess.run(command, capture_output=True, text=True, check=False)
    assert refused.returncode == 1
    assert "is not empty" in refused.stderr
