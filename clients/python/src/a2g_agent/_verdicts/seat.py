"""A strategy at one seat: it is given the arena's decisions and results as live play would give them."""

import asyncio
import functools
import inspect
import os
import sys
import sysconfig
import time
import traceback
from collections import deque
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import Any, NamedTuple

from .._arena import read_refusal, write_action
from .._counters import process_run
from .._json import from_json
from .._llm import figures
from .._llm.player import LLM
from .._model import MAX_ASKS, Answer, Decision, FallbackError, Refusal, Result, decision_fields, read_answer
from .._round import RoundSoFar
from .._sidecar import offline_decisions
from .._strategy import Strategy
from .._transport import Event
from . import games
from .again import play_again
from .calls import Calls, TooSlow, seed_random
from .plan import Report, Row, Share

Item = dict[str, Any]
"""A decision, a result or a refusal, as the arena gives it."""

SLICE_SECONDS = 0.1
"""How long a seat works before it says how far it is."""

_PASS = "null"


class Move(NamedTuple):
    deal: int
    decision_id: str
    action: str
    is_last: bool
    """The file will hear no more of this deal, so its next one need not wait for the arena."""


class Moves(NamedTuple):
    moves: list[Move]
    is_busy: bool
    needs_events: bool
    lanes: int
    """How many rounds it may be shown at once."""
    affordable_rounds: float | None


@dataclass
class _Round:
    deal: int
    decision: Decision | None = None
    """Held while it is open, so that the file can ask for its tools."""
    answer: Answer = None
    seen: list[Item] = field(default_factory=list)
    answers: list[str] = field(default_factory=list)
    accepted: dict[int, str] = field(default_factory=dict)
    """The latest action for each of the decisions, by its place in ``seen``."""
    groups: dict[str, str] = field(default_factory=dict)
    asks: int = 0
    refusals_in_a_row: int = 0
    errors: int = 0
    refusals: int = 0
    timeouts: int = 0
    is_scored: bool = True


class _LazyDecision(Decision):
    """Its ``round`` is worked out when it is first read, since few files read it and it is slow to get."""

    find_round: Callable[[], Mapping[str, Any]]

    @functools.cached_property
    def round(self) -> Mapping[str, Any]:
        return self.find_round()

    def __reduce__(self) -> tuple[Any, ...]:
        return functools.partial(Decision, **{each.name: getattr(self, each.name) for each in fields(self)}), ()


class Seat:
    def __init__(self, strategy: Strategy, share: Share, number: int, calls: Calls) -> None:
        self._share = share
        self._options = share.options
        self._number = number
        self._calls = calls
        self._decide = strategy.decide
        self._callbacks: dict[str, Any] = {"on_result": strategy.on_result, "on_event": strategy.on_event}
        model = strategy.decide if isinstance(strategy.decide, LLM) else None
        self._needs_events = bool(strategy.on_event or model)
        has_memory = any(self._callbacks.values())
        self._lanes = share.options.lanes or (model.lanes if model and not has_memory else 1)
        if share.keeps_exchanges:
            process_run.keep_exchange = self._keep_exchange
        self._last_action = None if has_memory else games.last_action(share.options.game)
        self._items: deque[Item] = deque()
        self._rounds: dict[int, _Round] = {}
        self._thinking: dict[asyncio.Task[Any], _Round] = {}
        self._moves: list[Move] = []
        self._report = Report()
        self._faults: set[str] = set()
        self._modules = 0

    def take(self, items: Sequence[Item]) -> None:
        self._items += items

    def moves(self) -> Moves:
        """Works on what it has taken for a slice of time, and gives the answers that are ready."""
        until = time.monotonic() + SLICE_SECONDS
        while self._items:
            self._handle(self._items.popleft())
            if time.monotonic() > until:
                break
        if self._thinking:
            self._calls.wait(list(self._thinking), 0 if self._moves or self._items else SLICE_SECONDS)
            for task in [task for task in self._thinking if task.done()]:
                self._answer(self._thinking.pop(task), self._calls.result, task)
        moves, self._moves = self._moves, []
        is_busy = bool(self._items or self._thinking)
        return Moves(moves, is_busy, self._needs_events, self._lanes, process_run.affordable_rounds)

    @property
    def wants_to_stop(self) -> bool:
        return process_run.stop_reason is not None

    def report(self) -> Report:
        report, self._report = self._report, Report()
        report.counters, report.stop_reason = dict(process_run.counters), process_run.stop_reason
        if len(sys.modules) != self._modules:
            self._modules, report.helpers = len(sys.modules), _helpers()
        return report

    def hear(self, elsewhere: Mapping[str, float]) -> None:
        process_run.elsewhere = elsewhere

    def _keep_exchange(self, decision: Decision, exchange: Mapping[str, Any]) -> None:
        deals = (each.deal for each in self._rounds.values() if each.decision and each.decision.id == decision.id)
        self._report.exchanges.append({"deal": next(deals, None), "seat": self._number, **exchange})

    def _handle(self, item: Item) -> None:
        deal = int(item["deal"])
        current = self._rounds.get(deal) or self._rounds.setdefault(deal, _Round(deal))
        if "code" in item:
            return self._refused(current, read_refusal(item, current.answer), bool(item.get("betsStanding")))
        if self._lanes == 1:  # deals that were fetched ahead are still at the strategy's one table
            for data in (item, *(event["data"] for event in item.get("events", ()))):
                data["tableId"] = f"lane-0-seat-{self._number}"
        if self._callbacks["on_event"]:
            for event in _events_before(item, current.seen, current.accepted):
                self._tell(current, "on_event", event)
        if "net" in item:
            return self._end(self._rounds.pop(deal), item)
        if self._share.has_groups:  # now, since the file may change the state that it is given
            games.note_groups(self._options.game, item["gameState"], current.groups)
        current.seen.append(item)
        current.refusals_in_a_row = 0
        return self._ask(current, None)

    def _ask(self, current: _Round, refusal: Refusal | None) -> None:
        data = current.seen[-1]
        decision = _LazyDecision(
            **decision_fields(data, data["playerId"]),
            refusal=refusal,
            round={},
            deadline=time.monotonic() + self._calls.timeout,
        )
        del vars(decision)["round"]
        vars(decision)["find_round"] = functools.partial(self._round_so_far, current, len(current.seen))
        offline_decisions[decision.id] = current.decision = decision
        current.asks += 1
        seed_random(f"{self._options.seed}:{current.deal}:{current.asks}:{self._number == 1}")
        self._answer(current, self._calls.call, self._decide, decision)

    def _answer(self, current: _Round, get: Callable[..., Any], *arguments: object) -> None:
        try:
            answer = get(*arguments)
        except TooSlow:
            current.timeouts += 1
            self._complain(f"decide() took over {self._calls.timeout:g} s (--timeout), so the default was played")
            answer = None
        except FallbackError as error:
            current.errors += 1
            if error.is_scored:
                self._complain("no answer came, so a free action or the default was played", detail=f": {str(error)!r}")
            else:
                current.is_scored = False
                self._report.unscored.add(current.deal)
            answer = error.answer
        except (Exception, asyncio.CancelledError) as error:  # noqa: BLE001 - the user's own code
            current.errors += 1
            self._complain("decide() failed, so the default was played", error)
            answer = None
        if isinstance(answer, asyncio.Task):
            self._thinking[answer] = current
            return
        current.answer, data = answer, current.seen[-1]
        try:
            body = _without_sitting_out(read_answer(answer)[0], data)
            action = write_action(body)
        except (TypeError, ValueError, RecursionError) as error:
            self._refused(current, Refusal(code="MALFORMED_REQUEST", message=str(error), answer=answer), False)
        else:
            self._send(current, action, bool(self._last_action) and body == {"action": self._last_action})

    def _send(self, current: _Round, action: str, is_last: bool = False) -> None:
        data = current.seen[-1]
        current.answers.append(action)
        current.accepted[len(current.seen) - 1] = action
        is_last = is_last and any(offer["type"] == self._last_action for offer in data["availableActions"])
        self._moves.append(Move(current.deal, data["decisionId"], action, is_last))

    def _refused(self, current: _Round, refusal: Refusal, has_bets: bool) -> None:
        current.refusals += 1
        current.refusals_in_a_row += 1
        self._complain(f"an answer was refused with {refusal.code}", detail=f": {refusal.message!r}")
        if has_bets or current.refusals_in_a_row >= MAX_ASKS:
            sent = current.accepted.get(len(current.seen) - 1)
            self._send(current, _PASS)
            if has_bets and sent:
                current.accepted[len(current.seen) - 1] = sent
        else:
            self._ask(current, refusal)

    def _end(self, current: _Round, data: Item) -> None:
        game, payload, current.decision = self._options.game, data["payload"], None
        groups = games.groups(game, data["playerId"], current.groups, payload) if self._share.has_groups else ()
        place = {"gameType": game, "tableId": data["tableId"], "roundId": data["roundId"]}
        if self._callbacks["on_event"]:
            self._tell(current, "on_event", Event("round_result", place | {"payload": payload, "net": data["net"]}))
        # As in live play, a round that was sat out has no result.
        if self._callbacks["on_result"] and (data["net"] or set(current.accepted.values()) - {_PASS}):
            result = Result(
                game_type=game, table_id=data["tableId"], payload=payload, net=data["net"], round_id=data["roundId"]
            )
            self._tell(current, "on_result", result)
        if isinstance(self._decide, LLM) or figures.DECISIONS in process_run.counters:
            process_run.count(figures.ROUNDS)
        if not current.is_scored:
            return
        self._report.rows[current.deal] = Row(
            float(data["net"]),
            float(data["luck"]),
            current.errors,
            current.refusals,
            current.timeouts,
            groups,
            current.answers if self._share.keeps_answers else (),
        )

    def _tell(self, current: _Round, name: str, argument: object) -> None:
        try:
            if function := self._callbacks[name]:
                self._calls.finish(function, argument)
        except TooSlow:
            current.errors += 1
            self._callbacks[name] = None
            self._complain(f"{name}() took over {self._calls.timeout:g} s (--timeout), so play goes on without it")
        except (Exception, asyncio.CancelledError) as error:  # noqa: BLE001 - the user's own code
            current.errors += 1
            self._complain(f"{name}() failed", error)

    def _complain(self, what: str, error: BaseException | None = None, detail: str = "") -> None:
        if (kind := f"{what} {type(error)}") not in self._faults:
            self._faults.add(kind)
            self._report.complaints[kind] = what + (f":\n{_trace(error)}" if error else detail)

    def _round_so_far(self, current: _Round, count: int) -> Mapping[str, Any]:
        """Up to its ``count``th decision."""
        seen = current.seen[:count]
        place = {key: seen[0][key] for key in ("roundId", "tableId", "gameType")}
        if "events" not in seen[-1]:
            self._needs_events = True
            again = list(play_again(self._options, current.deal, [current.answers[:]], include=["events"]))
            for data, fuller in zip(seen, again, strict=False):
                data["events"] = [event | {"data": event["data"] | place} for event in fuller["events"]]
        so_far = RoundSoFar()
        for index, data in enumerate(seen):
            if index:
                so_far.sending(seen[index - 1]["decisionId"], from_json(current.accepted[index - 1]))
            for event in _events_before(data, seen[:index], current.accepted):
                so_far.add(event)
            so_far.add(Event("decision", {key: data[key] for key in data if key not in ("events", "eventsOmitted")}))
        return place | {"steps": list(so_far.steps)}


def _events_before(item: Item, earlier: Sequence[Item], accepted: Mapping[int, str]) -> list[Event]:
    """The close of the seat's last decision, and what it has seen since."""
    events = [Event(event["name"], event["data"]) for event in item.get("events", ())]
    if not earlier:
        return events
    last, action = earlier[-1], from_json(accepted[len(earlier) - 1])
    reason = "window_closed" if action and last["kind"] == "window" else "answered" if action else "passed"
    if reason == "answered":
        action = action[0] if isinstance(action, list) else action
        action.pop("$note", None)
    elif reason == "passed" and any(offer["type"] == last["defaultAction"] for offer in last["availableActions"]):
        action = {"action": last["defaultAction"]}
    else:
        action = None
    closed = {key: last[key] for key in ("decisionId", "gameType", "tableId", "roundId")}
    return [Event("decision_closed", closed | {"reason": reason, "action": action}), *events]


def _without_sitting_out(body: Any, decision: Item) -> Any:
    """A request for stakes does not offer the game's default action. To name it there is to bet no more."""
    if not body or [offer["type"] for offer in decision["availableActions"]] != ["place_bet"]:
        return body
    given = body if isinstance(body, list) else [body]
    bets = [bet for bet in given if not isinstance(bet, dict) or bet.get("action") != decision["defaultAction"]]
    return body if len(bets) == len(given) else bets or None


def _helpers() -> set[str]:
    """Leaves out the file itself, Python's library, the client and installed packages."""
    modules = [each for name, each in sys.modules.copy().items() if name not in ("__main__", "__mp_main__")]
    # Not by getattr, which would make a lazy module load.
    files = (inspect.getattr_static(module, "__file__", None) for module in modules)
    others = sysconfig.get_path("stdlib") + os.sep, str(Path(__file__).parents[1]) + os.sep
    return {
        file
        for file in files
        if isinstance(file, str) and file.endswith(".py") and not file.startswith(others)
        if "site-packages" not in file and "dist-packages" not in file
    }


def _trace(error: BaseException) -> str:
    """From the file's own first frame."""
    frames = error.__traceback__
    while frames and frames.tb_next and frames.tb_frame.f_globals.get("__package__") == __package__:
        frames = frames.tb_next
    return "".join(traceback.format_exception(type(error), error, frames)).rstrip()
