"""Playing two strategies on the same rounds."""

import asyncio
import functools
import inspect
import random
import sys
from collections import Counter
from collections.abc import Callable, Coroutine
from dataclasses import dataclass
from decimal import Decimal
from pathlib import Path
from typing import Any

import click

from .._agent import Agent
from .._callbacks import DECISION_WAIT_SECONDS, Callbacks
from .._calls import Caller
from .._errors import SidecarError
from .._lobby import wait_until_ready
from .._model import Decision, Noted, Result, read_answer
from .._sidecar import Sidecar
from .._signals import on_first_signal
from .._summary import Summary
from .._transport import Event
from .._user_thread import UserThread
from .comparison import Comparison, Side
from .strategy import MAX_NAME, Strategy, without_sitting_out

Run = Callable[[Callable[[Sidecar], Coroutine[Any, Any, None]]], None]
"""Connects to the sidecar, and runs some work to its end."""

_HOLDEM = "texas-holdem"
_HOLDEM_STACK, _OTHER_STACK = Decimal(200), Decimal(2000)


@dataclass(frozen=True, kw_only=True)
class Match:
    game: str
    rounds: int
    seed: int
    buy_in: Decimal | None
    head_to_head: bool

    @property
    def rounds_played(self) -> int:
        """Over all seats."""
        return self.rounds * (4 if self.head_to_head else 2)

    def play(self, a: Path, b: Path, run: Run, advance: Callable[[], None]) -> Comparison:
        """Each pass loads its files anew, so that no strategy remembers the cards, or shares a module with another."""
        if self.head_to_head and self.game != _HOLDEM:
            raise click.UsageError(f"--head-to-head needs --game {_HOLDEM}: in the others the players do not meet.")
        run(_require_practice)
        names = a.stem[:MAX_NAME], b.stem[:MAX_NAME]
        first, second = map(Side, names if names[0] != names[1] else (f"{names[0][:60]} ({key})" for key in "ab"))
        if self.head_to_head:
            passes = [[(a, first), (b, second)], [(b, second), (a, first)]]
        else:
            Strategy.load(b)  # a broken file should not wait for the other's rounds
            passes = [[(a, first)], [(b, second)]]
        for seats in passes:
            run(functools.partial(self._pass, [(Strategy.load(path), side) for path, side in seats], advance))
        return Comparison(self.game, self.seed, self.head_to_head, first, second)

    async def _pass(self, seats: list[tuple[Strategy, Side]], advance: Callable[[], None], sidecar: Sidecar) -> None:
        table = await (self._open(sidecar, selfPlay=True, rake=False) if self.head_to_head else self._open(sidecar))
        ids = (table["tableId"], table.get("rivalTableId"))
        agents: list[Agent] = []

        def stop() -> None:
            for agent in agents:
                agent.stop()

        with on_first_signal(stop):
            await _together(*(self._seat(*seat, at, advance, agents) for seat, at in zip(seats, ids, strict=False)))

    async def _open(self, sidecar: Sidecar, **more: bool) -> Any:
        options = {"seed": self.seed, "resetStacks": True, "pace": "fast", "rounds": self.rounds, "sitOut": True}
        return await sidecar.create_table(self.game, **options, **more)

    async def _seat(
        self, strategy: Strategy, side: Side, table_id: str, advance: Callable[[], None], agents: list[Agent]
    ) -> None:
        player = _Player(strategy, self.seed, advance)
        agent = Agent(
            player.decide_async if inspect.iscoroutinefunction(strategy.decide) else player.decide,
            tables=table_id,
            name=side.name,
            rounds=self.rounds,
            buy_in=self.buy_in or (_HOLDEM_STACK if self.game == _HOLDEM else _OTHER_STACK),
            rejoin=False,
            on_result=player.on_result,
            on_event=player.on_event,
            patience=10,
        )
        agents.append(agent)
        running = asyncio.create_task(agent.run_async(handle_signals=False))
        try:
            either: list[asyncio.Future[Any]] = [running, player.broken]
            await asyncio.wait(either, return_when=asyncio.FIRST_COMPLETED)
        finally:
            running.cancel()
            await asyncio.wait([running])
            player.callbacks.close()
        if not player.broken.done():
            running.result()
        if len(player.results) < self.rounds:
            why = player.broken.result() if player.broken.done() else "it was stopped, or its callbacks did not finish"
            raise click.ClickException(f"{side.name} played {len(player.results)} of {self.rounds} rounds: {why}.")
        side.add(player.results, agent.summary)
        side.errors += player.callback_faults.errors


class _Player:
    """A strategy at one seat."""

    def __init__(self, strategy: Strategy, seed: int, advance: Callable[[], None]) -> None:
        self.results: list[tuple[str, Decimal]] = []
        self.broken: asyncio.Future[str] = asyncio.get_running_loop().create_future()
        self.callback_faults = Summary()
        self.callbacks = Callbacks(strategy.name, self.callback_faults, Caller(UserThread(), 1))
        """The strategy's own, apart from ours, so that one which hangs loses no round."""
        self._strategy = strategy
        self._seed = seed
        self._advance = advance
        self._asks: Counter[str] = Counter()

    def decide(self, decision: Decision) -> Any:
        answer = self._strategy.decide(self._prepare(decision))
        return self._await(decision, answer) if inspect.isawaitable(answer) else _with_no_more_bets(decision, answer)

    async def decide_async(self, decision: Decision) -> Any:
        return await self.decide(decision)

    async def on_result(self, result: Result) -> None:
        self.results.append((result.round_id, result.net or Decimal(0)))
        self._advance()
        await self._call("on_result", self._strategy.on_result, result)

    async def on_event(self, event: Event) -> None:
        if not self.broken.done():
            if event.name == "gap":
                self.broken.set_result("events were missed, or the sidecar restarted")
            elif event.name == "table_left":
                self.broken.set_result(f"the table was left ({event.data['reason']})")
            elif event.name == "status" and (stop := event.data.get("stoppedBy")):
                self.broken.set_result(f"the sidecar's play is stopped ({stop})")

        await self._call("on_event", self._strategy.on_event, event)

    async def _call(self, name: str, function: Callable[[Any], object] | None, argument: object) -> None:
        self.callbacks.add(name, function, argument)
        await self.callbacks.catch_up(DECISION_WAIT_SECONDS)

    def _prepare(self, decision: Decision) -> Decision:
        """Seeds Python's and numpy's shared generators by the round and the place in it."""
        number = decision.state["handId"].rpartition("-")[2]
        self._asks = Counter({number: self._asks[number] + 1})
        random.seed(f"{self._seed}:{number}:{self._asks[number]}:{decision.table_id.endswith('rival')}")
        if numpy := sys.modules.get("numpy"):
            numpy.random.seed(random.getrandbits(32))
        return without_sitting_out(decision)

    async def _await(self, decision: Decision, answer: Any) -> Any:
        return _with_no_more_bets(decision, await answer)


def _with_no_more_bets(decision: Decision, answer: Any) -> Any:
    """Tells a window that these bets are all, so that it closes at once."""
    if decision.kind != "window":
        return answer
    body, note = read_answer(answer)
    given = [body] if isinstance(body, dict) else body or []
    bets = [bet for bet in given if not isinstance(bet, dict) or bet.get("action") != decision.default_action]
    return Noted(bets and [*bets, {"action": decision.default_action}], note)


async def _together(*seats: Any) -> None:
    """One seat's failure ends the other, which would else wait for its rival for ever."""
    tasks = [asyncio.create_task(seat) for seat in seats]
    try:
        await asyncio.gather(*tasks)
    finally:
        for task in tasks:
            task.cancel()
        await asyncio.wait(tasks)


async def _require_practice(sidecar: Sidecar) -> None:
    status = await sidecar.status()
    if status["practice"]:
        await wait_until_ready(sidecar)
    elif status["state"] != "READY" or not await _says_practice(sidecar):
        raise click.ClickException(
            f"compare plays only at a practice house, and the sidecar at {sidecar.url} is not signed in to one. "
            "Start a sidecar with no A2G_SERVER_URL, and point A2G_SIDECAR_URL at it."
        )


async def _says_practice(sidecar: Sidecar) -> bool:
    """A practice house that runs alone says so."""
    try:
        config = await asyncio.wait_for(sidecar.wallet_config(), 2)
    except (SidecarError, asyncio.TimeoutError):
        return False
    return isinstance(config, dict) and config.get("practiceHouse") is True
