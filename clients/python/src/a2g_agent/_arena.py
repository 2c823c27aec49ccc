"""The practice games in virtual time, stepped in batches."""

import json
import os
import weakref
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from decimal import Decimal
from typing import Any

from ._blocking import Connection
from ._errors import SidecarError, log
from ._json import from_json, to_json
from ._model import MAX_ASKS, Answer, Decision, Refusal, Result, decision_fields, read_answer
from ._sidecar import DEFAULT_PATIENCE
from ._transport import Address, Event, route

_MAX_ANSWERS_BYTES = (1 << 20) - 100  # a step's body has up to 1 MiB
_DELETE_SECONDS = 5


@dataclass(frozen=True, slots=True)
class Turn:
    """An open decision, and where it stands in the run. A strategy is given only ``decision``."""

    deal: int
    seat: int
    decision: Decision
    events: Sequence[Event] = ()
    """With ``include=["events"]``, what the seat has seen since its last turn."""
    refusals: int = 0
    """How many answers to it have been refused."""


@dataclass(frozen=True, slots=True)
class Outcome:
    """The end of a deal for one seat. A strategy is given only ``result``."""

    deal: int
    seat: int
    net: Decimal
    luck: Decimal
    """0 unless the arena has the option ``luck``."""
    result: Result
    events: Sequence[Event] = ()


@dataclass(slots=True)
class Step:
    """What is new. A seat's outcome came before any turn of the same ``table_id`` in a later deal."""

    turns: list[Turn] = field(default_factory=list)
    """One whose answer was refused is here again, with ``decision.refusal``."""
    outcomes: list[Outcome] = field(default_factory=list)
    done: bool = False


class Arena:
    """One arena of a sidecar, for one thread at a time. A failed call raises :class:`SidecarError`.

    ``options`` are those of ``POST /v1/arena``, under their names there. ``url``, ``token`` and ``patience`` are as
    for :class:`Sidecar`. The arena is deleted by ``close``, at the end of ``with``, or at the latest at exit.
    """

    def __init__(
        self,
        game_type: str,
        *,
        url: str | None = None,
        token: str | None = None,
        patience: float = DEFAULT_PATIENCE,
        **options: object,
    ) -> None:
        self.game_type = game_type
        self.id = ""
        self.seed: int | str = ""
        """Once it is open, the seed that was given or made up."""
        self._options = {"gameType": game_type, **options}
        self._address = Address(url, token)
        self._http = Connection(self._address, patience)
        self._turns: dict[str, Turn] = {}
        self._step_path = ""
        self._delete: Callable[[], object] = self._http.close

    def __enter__(self) -> "Arena":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def open(self, **changes: object) -> Step:
        """Makes the arena, and gives its first turns. Opening again starts afresh, with any options changed."""
        step = Step()
        self._read(from_json(self.open_raw(**changes)), {}, step)
        return step

    def step(self, answers: Mapping[str, Answer]) -> Step:
        """Plays the answers, each under its ``decision.id``. Turns that are left out stay open."""
        if unknown := answers.keys() - self._turns.keys():
            raise ValueError(f"{unknown.pop()!r} is not the id of an open decision of this arena")
        step, entries = Step(), {}
        for decision_id, answer in answers.items():
            try:
                entries[decision_id] = write_answer(decision_id, answer)
            except (TypeError, ValueError, RecursionError) as error:
                self._ask_again(decision_id, Refusal(code="MALFORMED_REQUEST", message=str(error), answer=answer), step)
        for reply in self.step_entries(entries):
            self._read(reply, answers, step)
        for decision_id in answers.keys() - {turn.decision.id for turn in step.turns}:
            del self._turns[decision_id]
        return step

    def play(self, decide: Callable[[Decision], Answer]) -> Iterator[Outcome]:
        """Opens the arena, lets ``decide`` play every seat, and closes it. The third refusal passes, as if live."""
        with self:
            step = self.open()
            yield from step.outcomes
            while not step.done:
                step = self.step(
                    {t.decision.id: decide(t.decision) if t.refusals < MAX_ASKS else None for t in step.turns}
                )
                yield from step.outcomes

    def open_raw(self, **changes: object) -> bytes:
        """As ``open``, but gives the reply's JSON. Go on with ``step_raw``."""
        self.close()
        reply = self._http.call("POST", "/arena", to_json(self._options | changes).encode())
        opened = json.loads(reply)
        self.id, self.seed = opened["arenaId"], opened["seed"]
        self._step_path = route("arena", self.id, "step")
        self._delete = weakref.finalize(self, _delete, self._address, self._http, self.id, os.getpid())
        return reply

    def step_raw(self, body: bytes) -> bytes:
        """Sends a step's JSON, and gives the reply's. One whose reply is lost is sent again, and is played once."""
        return self._http.call("POST", self._path(), body)

    def send_ahead(self, body: bytes) -> None:
        """Lets the sidecar work on a step while you do something else. ``step_raw(body)`` then gives its reply."""
        self._http.send_ahead("POST", self._path(), body)

    def step_entries(self, entries: Mapping[str, str]) -> Iterator[Any]:
        """Sends each answer's JSON, given by its decision's id, in as many steps as that takes. Gives each reply."""
        waiting = [entries]
        while waiting:
            for body in _step_bodies(waiting.pop().values()):
                reply = from_json(self.step_raw(body))
                # These were not played, since the reply had grown to its limit.
                if unplayed := [data["decisionId"] for data in reply["refusals"] if data["code"] == "TOO_MANY"]:
                    waiting.append({decision_id: entries[decision_id] for decision_id in unplayed})
                    reply["refusals"] = [data for data in reply["refusals"] if data["code"] != "TOO_MANY"]
                yield reply

    def close(self) -> None:
        """Deletes the arena, if it is open."""
        self._step_path = ""
        self._turns.clear()
        self._delete()

    def _path(self) -> str:
        if not self._step_path:
            raise RuntimeError("This arena is not open. Call open() first.")
        return self._step_path

    def _read(self, reply: Mapping[str, Any], answers: Mapping[str, Answer], step: Step) -> None:
        step.done = reply["done"]
        step.outcomes += [read_outcome(data, self.game_type) for data in reply["results"]]
        for turn in map(read_turn, reply["decisions"]):
            self._turns[turn.decision.id] = turn
            step.turns.append(turn)
        # The game may refuse several bets of one answer. A decision that it has withdrawn is not asked again.
        for decision_id, data in {data["decisionId"]: data for data in reply["refusals"]}.items():
            if data["code"] != "DECISION_CLOSED":
                self._ask_again(decision_id, read_refusal(data, answers[decision_id]), step)

    def _ask_again(self, decision_id: str, refusal: Refusal, step: Step) -> None:
        self._turns[decision_id] = turn = refused(self._turns[decision_id], refusal)
        step.turns.append(turn)


def write_answer(decision_id: str, answer: Answer) -> str:
    return answer_entry(decision_id, write_action(read_answer(answer)[0]))


def write_action(body: object) -> str:
    if len(action := to_json(body)) >= _MAX_ANSWERS_BYTES - 200:
        raise ValueError("The answer is longer than 1 MiB")
    return action


def answer_entry(decision_id: str, action: str) -> str:
    return f'{{"decisionId":{json.dumps(decision_id)},"action":{action}}}'


def _step_bodies(entries: Iterable[str]) -> list[bytes]:
    """As few as hold them all."""
    batches: list[list[str]] = [[]]
    size = 0
    for entry in entries:
        if (size := size + len(entry) + 1) > _MAX_ANSWERS_BYTES:
            batches.append([])
            size = len(entry) + 1
        batches[-1].append(entry)
    return [f'{{"answers":[{",".join(batch)}]}}'.encode() for batch in batches]


def read_turn(data: Mapping[str, Any]) -> Turn:
    decision = Decision(
        **decision_fields(data, data["playerId"]),
        round=data.get("round")
        or {"roundId": data["roundId"], "tableId": data["tableId"], "gameType": data["gameType"], "steps": []},
    )
    return Turn(int(data["deal"]), int(data["seat"]), decision, _events(data))


def read_outcome(data: Mapping[str, Any], game_type: str) -> Outcome:
    net = data["net"]
    result = Result(
        game_type=game_type,
        table_id=data["tableId"],
        payload=data.get("payload", {}),
        net=net,
        round_id=data["roundId"],
    )
    return Outcome(int(data["deal"]), int(data["seat"]), net, data.get("luck", Decimal(0)), result, _events(data))


def read_refusal(data: Mapping[str, Any], answer: Answer) -> Refusal:
    by_game = "betsStanding" in data
    return Refusal(
        code=data["code"], message=data["detail"], errors=data.get("errors", ()), answer=None if by_game else answer
    )


def refused(turn: Turn, refusal: Refusal) -> Turn:
    return Turn(turn.deal, turn.seat, replace(turn.decision, refusal=refusal), (), turn.refusals + 1)


def _events(data: Mapping[str, Any]) -> Sequence[Event]:
    return [Event(event["name"], event["data"]) for event in data.get("events", ())]


def _delete(address: Address, used: Connection, arena_id: str, owner: int) -> None:
    used.close()
    if os.getpid() == owner:  # a forked child must leave its parent's arena alone
        delete_arena(address, arena_id)


def delete_arena(address: Address, arena_id: str) -> None:
    connection = Connection(address, patience=0, timeout=_DELETE_SECONDS)
    try:
        connection.call("DELETE", route("arena", arena_id))
    except SidecarError as error:
        log.info("Could not delete %s, which goes by itself within an hour: %s", arena_id, error)
    finally:
        connection.close()
