"""The arena's speed beside Gymnasium's own blackjack, and the sidecar's memory over a million deals.

After `./mvnw package` and `pip install './clients/python[gym]' psutil`: python src/test/bench/arena.py [speed] [memory]
"""

import contextlib
import os
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import gymnasium
import numpy as np
import psutil  # type: ignore[import-untyped]

import a2g_agent.gym  # noqa: F401
from a2g_agent import Arena

JAR = Path(__file__).resolve().parents[3] / "target" / "a2g-sidecar.jar"
STAND, FOLD = 0, 0
MAX_GROWTH_MIB = 2


@contextlib.contextmanager
def running_sidecar() -> Iterator[psutil.Process]:
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    for name in [name for name in os.environ if name.startswith("A2G_")]:
        del os.environ[name]
    os.environ["A2G_SIDECAR_URL"] = f"http://127.0.0.1:{port}"
    with tempfile.TemporaryDirectory() as state:
        settings = {"SERVER_PORT": str(port), "MANAGEMENT_SERVER_PORT": "0", "A2G_STATE_DIR": state}
        command = ["java", "-Xmx128m", "-jar", str(JAR)]
        with subprocess.Popen(command, env=os.environ | settings, stdout=subprocess.DEVNULL) as process:
            try:
                with Arena("blackjack") as arena:
                    arena.open()  # waits for the start
                yield psutil.Process(process.pid)
            finally:
                process.kill()


def one(name: str, action: int, rounds: int) -> int:
    with gymnasium.make(name) as env:
        env.reset(seed=1)
        for _ in range(rounds):
            while not env.step(action)[2]:
                pass
            env.reset()
    return rounds


def many(name: str, action: int, rounds: int, every_tenth: Callable[[int], None] = lambda _: None) -> int:
    with contextlib.closing(gymnasium.make_vec(name, 256)) as envs:
        envs.reset(seed=1)
        actions, played = np.full(256, action), 0
        for tenth in range(1, 11):
            while played < rounds * tenth // 10:
                played += int(envs.step(actions)[2].sum())
            every_tenth(played)
    return played


def with_decimals(rounds: int) -> int:
    arena = Arena("blackjack", seed=1, deals=rounds, lanes=256)
    bet = {"action": "place_bet", "amount": 5}
    return sum(1 for _ in arena.play(lambda decision: bet if decision.offer("place_bet") else "stand"))


def speed(sidecar: psutil.Process) -> None:
    def clocks() -> np.ndarray:
        return np.array([time.perf_counter(), time.process_time(), sum(sidecar.cpu_times()[:2])])

    print(f"{'':<36}{'rounds/s':>10}{'ratio':>8}{'Python µs':>12}{'Java µs':>10}  (CPU time for a round)")
    baseline = 0.0
    for title, work in {
        "Gymnasium's Blackjack-v1": partial(one, "Blackjack-v1", STAND, 20_000),
        "blackjack, 256 environments": partial(many, "a2g/Blackjack-v0", STAND, 100_000),
        "blackjack, one environment": partial(one, "a2g/Blackjack-v0", STAND, 8_000),
        "blackjack, Arena.play, 256 lanes": partial(with_decimals, 20_000),
        "hold'em, 256 environments": partial(many, "a2g/Holdem-v0", FOLD, 30_000),
    }.items():
        work()  # warms the JVM
        began = clocks()
        rounds = work()
        wall, python, java = (clocks() - began) / rounds
        baseline = baseline or wall
        print(
            f"{title:<36}{1 / wall:>10.0f}{baseline / wall:>8.2f}{python * 1e6:>12.1f}{java * 1e6:>10.1f}", flush=True
        )


def memory(sidecar: psutil.Process) -> None:
    heaps = []

    def measure(deals: int) -> None:
        # The histogram follows a full collection, and its last line has the sum.
        histogram = subprocess.check_output(["jcmd", str(sidecar.pid), "GC.class_histogram"], text=True)
        heaps.append(int(histogram.split()[-1]) / 2**20)
        java, python = (process.memory_info().rss / 2**20 for process in (sidecar, psutil.Process()))
        print(f"{deals:>10}{heaps[-1]:>12.1f}{java:>12.0f}{python:>12.0f}", flush=True)

    print(f"{'deals':>10}{'live heap':>12}{'Java RSS':>12}{'Python RSS':>12}  (MiB)")
    many("a2g/Blackjack-v0", STAND, 1_000_000, measure)
    if heaps[-1] - heaps[0] > MAX_GROWTH_MIB:
        sys.exit(f"The live heap grew by more than {MAX_GROWTH_MIB} MiB.")


if __name__ == "__main__":
    parts = {"speed": speed, "memory": memory}
    if not parts.keys() >= set(sys.argv[1:]):
        sys.exit(__doc__)
    with running_sidecar() as process:
        for part in sys.argv[1:] or parts:
            parts[part](process)
