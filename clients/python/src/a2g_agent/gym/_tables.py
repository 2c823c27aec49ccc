"""Two ways to step an arena for the policy's seat: a quick one, and one that gives what live play gives."""

import asyncio
import inspect
from collections.abc import Callable, Mapping, Sequence
from typing import Any, Generic, TypeAlias, TypeVar, cast

import msgspec

from .._arena import Arena, Step
from .._model import MAX_ASKS, Answer, Decision
from ._opponents import Opponent, load_opponent

News: TypeAlias = tuple[list[tuple[int, Decision]], list[tuple[int, float, float]]]
"""Each new decision with its deal, and each deal that has ended with its net and luck."""


_State = TypeVar("_State")


class _Decision(msgspec.Struct, Generic[_State], rename="camel", gc=False):
    """Enough of a Decision for an encoding that has a ``quick_state``."""

    deal: int
    player_id: str
    default_action: str
    id: str = msgspec.field(name="decisionId")
    state: _State = msgspec.field(name="gameState")
    offers: list[dict[str, Any]] = msgspec.field(name="availableActions")

    def offer(self, action: str) -> Mapping[str, Any] | None:
        for offer in self.offers:
            if offer["type"] == action:
                return offer
        return None


class _Result(msgspec.Struct, gc=False):
    deal: int
    net: float
    luck: float = 0


class _Reply(msgspec.Struct, Generic[_State]):
    decisions: list[_Decision[_State]]
    results: list[_Result]
    refusals: list[dict[str, Any]]


_encode = msgspec.json.Encoder(decimal_format="number").encode


class QuickTables:
    """Makes no Decimal, and skips each result's payload and what the type ``state`` leaves out."""

    def __init__(self, arena: Arena, state: Any) -> None:
        self._arena = arena
        self._decode: Callable[[bytes], _Reply[Any]] = msgspec.json.Decoder(cast("Any", _Reply)[state]).decode

    def open(self, seed: int) -> News:
        return self._read(self._arena.open_raw(seed=seed), {})

    def send(self, answers: Mapping[str, Answer]) -> Callable[[], News]:
        """Gives the function that waits for the reply."""
        entries = [
            {"decisionId": decision_id, "action": {"action": answer} if isinstance(answer, str) else answer}
            for decision_id, answer in answers.items()
        ]
        body = _encode({"answers": entries})
        self._arena.send_ahead(body)
        return lambda: self._read(self._arena.step_raw(body), answers)

    def _read(self, content: bytes, answers: Mapping[str, Answer]) -> News:
        reply = self._decode(content)
        for refusal in reply.refusals:
            raise _refused(answers[refusal["decisionId"]], refusal["detail"])
        decisions = cast("list[tuple[int, Decision]]", [(decision.deal, decision) for decision in reply.decisions])
        return decisions, [(result.deal, result.net, result.luck) for result in reply.results]


class FullTables:
    """The policy has seat 0, and the opponents the next ones. An opponent's exception is raised, not passed over."""

    def __init__(self, arena: Arena, opponents: Sequence[Opponent]) -> None:
        self._arena = arena
        self._opponents = dict(enumerate(map(load_opponent, opponents), 1))
        self._theirs: dict[str, Answer] = {}
        self._loop: asyncio.AbstractEventLoop | None = None

    def __del__(self) -> None:
        if loop := getattr(self, "_loop", None):
            loop.close()

    def open(self, seed: int) -> News:
        return self._read(self._arena.open(seed=seed), {})

    def send(self, answers: Mapping[str, Answer]) -> Callable[[], News]:
        return lambda: self._read(self._arena.step({**self._theirs, **answers}), answers)

    def _read(self, step: Step, answers: Mapping[str, Answer]) -> News:
        news: News = [], []
        self._theirs = {}
        for outcome in step.outcomes:
            if opponent := self._opponents.get(outcome.seat):
                self._call(opponent.on_event, *outcome.events)
                self._call(opponent.on_result, outcome.result)
            else:
                news[1].append((outcome.deal, float(outcome.net), float(outcome.luck)))
        for turn in step.turns:
            decision = turn.decision
            if opponent := self._opponents.get(turn.seat):
                self._call(opponent.on_event, *turn.events)
                self._theirs[decision.id] = self._call(opponent.decide, decision) if turn.refusals < MAX_ASKS else None
            elif decision.refusal:
                raise _refused(answers[decision.id], decision.refusal.message)
            else:
                news[0].append((turn.deal, decision))
        return news

    def _call(self, function: Callable[[Any], Any] | None, *arguments: object) -> Any:
        """Once for each argument."""
        value = None
        for argument in arguments:
            if function and inspect.isawaitable(value := function(argument)):
                self._loop = self._loop or asyncio.new_event_loop()
                value = self._loop.run_until_complete(value)
        return value


def _refused(answer: Answer, detail: str) -> ValueError:
    return ValueError(
        f"The arena refused {answer!r}: {detail} An action with parameters needs an Action(name, function), "
        "whose function gives None when it is not legal."
    )
