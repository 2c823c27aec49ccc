"""The image's launcher, without the image. `.ci/ops/image` builds the image itself."""

import subprocess

from programs import ROOT, run


def test_the_aot_cache_fits_whatever_memory_the_container_has(image):
    for memory in ("256m", "512g"):
        # AOTMode=on makes a cache that does not fit an error.
        env = {"JAVA_OPTS": f"-XX:AOTMode=on -XX:MaxRAM={memory} -Xlog:class+load"}
        assert "a2g.sidecar.Main source: shared objects file" in run(image / "bin/a2g-sidecar", "--version", env=env)


def test_prepare_overwrites_nothing(image):
    command = [ROOT / "src/main/docker/prepare", ROOT / "target/a2g-sidecar.jar", image]
    refused = subprocess.run(command, capture_output=True, text=True, check=False)
    assert refused.returncode == 1
    assert "is not empty" in refused.stderr
