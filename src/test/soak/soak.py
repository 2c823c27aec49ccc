"""Plays many practice tables while the socket is cut and the sidecar is killed, then audits actions and money."""

import argparse
import contextlib
import random
import secrets
import shutil
import signal
import sys
import tempfile
import threading
import time
from pathlib import Path

from audit import audit
from player import OUTAGE, Player, call
from rig import CuttingProxy, Jvm, background, free_port

GAMES = ("texas-holdem", "blackjack", "european-roulette")
# Short stacks are soon topped up.
BUY_INS = (500, 50)
SECONDS_BETWEEN_CUTS = (2, 5)
# The kills come first, so that the last process lives long enough to show a leak.
SHARE_WITH_KILLS = 0.35
MEMORY_SAMPLES = 8
OPENING_BALANCE = 100_000_000
# Until the sidecar's bounded memory of closed decisions is full, its heap is meant to grow.
DECISIONS_TO_FILL = 20_000
HEAP_GROWTH_MIB, RESIDENT_GROWTH_MIB = 2, 24
# Figures whose name starts with one of these fail the run.
FAULTS = (
    "history violation",
    "history table_left session_lost",
    "history fairness False",
    "history server_error",
    "reply 422",
    "reply 5",
)


def ask(player, method, path, body=None):
    with contextlib.closing(player.connect()) as connection:
        status, reply = call(connection, method, path, body)
    if status >= 300:
        sys.exit(f"FAILED: {method} {path} gave {status}: {reply}")
    return reply


def await_ready(player):
    for _ in range(600):
        with contextlib.suppress(*OUTAGE):
            if ask(player, "GET", "/status")["state"] == "READY":
                return
        time.sleep(0.2)
    sys.exit("FAILED: the sidecar was not READY within two minutes")


def start(options, work, cleanup):
    # A copy, so that a build during the run cannot change what is restarted.
    jar = shutil.copy(options.jar, work / "soak.jar")
    house_port, api_port = free_port(), free_port()
    house_settings = {
        "A2G_PRACTICE_PORT": house_port,
        "A2G_PRACTICE_PACE": "fast",
        "A2G_PRACTICE_SEED": options.seed,
        "A2G_PRACTICE_BALANCE": OPENING_BALANCE,
        "A2G_PRACTICE_LEDGER_FILE": work / "ledger.jsonl",
    }
    house = Jvm(["-Xmx512m", "-jar", jar, "practice"], house_settings, work / "house.log")
    cleanup.callback(house.kill)
    proxy = CuttingProxy(house_port)
    settings = {
        "A2G_SERVER_URL": f"http://127.0.0.1:{proxy.port}",
        "A2G_WALLET_PRIVATE_KEY": secrets.token_hex(32),
        "A2G_STATE_DIR": work / "state",
        "A2G_PLAY_WITHOUT_LOSS_LIMIT": "true",
        "SERVER_PORT": api_port,
        "MANAGEMENT_SERVER_PORT": 0,
    }
    sidecar = Jvm(["-Xmx128m", "-XX:+ExitOnOutOfMemoryError", "-jar", jar], settings, work / "sidecar.log")
    cleanup.callback(sidecar.kill)
    return house, proxy, sidecar, Player(api_port, options.seed)


def play(options, proxy, sidecar, player):
    """Gives the last process's memory as (answers so far, heap, resident set)."""
    seconds, began, over = options.minutes * 60, time.monotonic(), threading.Event()

    def until(share):
        time.sleep(max(0, began + seconds * share - time.monotonic()))
        if sidecar.process.poll() is not None:
            sys.exit(f"FAILED: the sidecar exited by itself with {sidecar.process.returncode}")

    def keep_cutting(dice):
        while not over.wait(dice.uniform(*SECONDS_BETWEEN_CUTS)):
            proxy.cut(dice)

    background(keep_cutting, random.Random(options.seed))
    for kill in range(1, options.kills + 1):
        until(SHARE_WITH_KILLS * kill / options.kills)
        with player.reseating:
            sidecar.kill()
            sidecar.start()
            await_ready(player)
        print(f"{time.monotonic() - began:4.0f} s: READY again after kill {kill}", flush=True)
    before, samples = len(player.accepted), []
    for sample in range(1, MEMORY_SAMPLES + 1):
        until(SHARE_WITH_KILLS + (1 - SHARE_WITH_KILLS) * sample / MEMORY_SAMPLES)
        answers, (heap, resident) = len(player.accepted) - before, sidecar.memory()
        samples.append((answers, heap, resident))
        elapsed = time.monotonic() - began
        print(f"{elapsed:4.0f} s: {answers} answers, heap {heap:.1f} MiB, resident {resident:.0f} MiB", flush=True)
    over.set()
    return samples


def memory_faults(samples):
    settled = [sample for sample in samples if sample[0] >= DECISIONS_TO_FILL]
    if len(settled) < 2:
        print(f"Memory is not judged: that takes two samples after {DECISIONS_TO_FILL} answers. Run for longer.")
        return
    (first, *early), (last, *late) = settled[0], settled[-1]
    limits = (("heap", HEAP_GROWTH_MIB), ("resident set", RESIDENT_GROWTH_MIB))
    for (name, allowed), was, now in zip(limits, early, late, strict=True):
        print(f"The {name} went from {was:.1f} to {now:.1f} MiB over {last - first} answers")
        if now - was > allowed:
            yield f"the {name} grew by more than {allowed} MiB"


def money_faults(player):
    """Leaves every table, and holds the report against the house's own figures once both have settled."""
    ask(player, "POST", "/drain")
    for _ in range(30):
        time.sleep(2)
        wallet, report = ask(player, "GET", "/wallet/balance"), ask(player, "GET", "/report?by=game")
        ours = {group["key"]: group["net"] for group in report["groups"]} | {"all": report["net"]}
        theirs = wallet["netByGame"] | {"all": wallet["balance"] - OPENING_BALANCE}
        if ours == theirs and ask(player, "GET", "/status")["balance"] == wallet["balance"]:
            nets = ", ".join(f"{game} {net}" for game, net in ours.items())
            print(f"The books and the house agree over {report['rounds']} rounds: {nets}")
            return []
    return [f"the books say {ours}, and the house {theirs}; or the status has another balance"]


def soak(options, work):
    with contextlib.ExitStack() as cleanup:
        house, proxy, sidecar, player = start(options, work, cleanup)
        await_ready(player)
        player.start()
        for number in range(options.tables):
            table = ask(player, "POST", "/lobby", {"gameType": GAMES[number % len(GAMES)]})["tableId"]
            player.buy_ins[table] = BUY_INS[number % len(BUY_INS)]
            ask(player, "POST", f"/tables/{table}/join", {"buyIn": player.buy_ins[table]})
        samples = play(options, proxy, sidecar, player)
        with player.reseating:
            player.may_leave = False
        time.sleep(1)  # a cut that has begun
        await_ready(player)
        seats = len(ask(player, "GET", "/tables")["tables"])
        money = money_faults(player)
        sidecar.stop()
        house.stop()

    figures, faults = audit(work / "ledger.jsonl", work / "state" / "history", player.accepted)
    figures.update(player.replies)
    figures.update({"socket cuts": proxy.cuts, "kills": options.kills, "seats lost": options.tables - seats})
    for name, count in sorted(figures.items()):
        print(f"{count:9} {name}")
    faults += [f"{count} of {name}" for name, count in figures.items() if name.startswith(FAULTS)]
    log = (work / "sidecar.log").read_text().splitlines()
    faults += [f"the log says: {line}" for line in log if " ERROR " in line or "Exception" in line]
    if not seats == figures["tables that played"] == options.tables:
        faults.append(f"of {options.tables} tables, {figures['tables that played']} played and {seats} were kept")
    return faults + money + list(memory_faults(samples))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--minutes", type=float, default=10)
    parser.add_argument("--tables", type=int, default=100)
    parser.add_argument("--kills", type=int, default=5)
    parser.add_argument("--seed", type=int, default=1, help="for the cards, the amounts and the cuts")
    parser.add_argument("--jar", type=Path, default=Path(__file__).resolve().parents[3] / "target/a2g-sidecar.jar")
    parser.add_argument("--keep", action="store_true", help="keep the ledger, history and logs of a run that passes")
    options = parser.parse_args()
    if options.minutes <= 0 or options.tables < 1 or options.kills < 0:
        parser.error("--minutes and --tables must be above 0, and --kills 0 or more")
    if not options.jar.is_file():
        parser.error(f"{options.jar} is missing. Build it with ./mvnw -DskipTests package")
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    work = Path(tempfile.mkdtemp(prefix="a2g-soak-"))
    print(f"The ledger, history and logs are in {work}", flush=True)
    if faults := soak(options, work):
        sys.exit("\n".join(f"FAILED: {fault}" for fault in faults[:50]))
    if not options.keep:
        shutil.rmtree(work)
    print("PASSED: the ledger and the history agree on every action, and the books on the money")


if __name__ == "__main__":
    main()
