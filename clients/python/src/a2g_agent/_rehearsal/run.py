"""One rehearsal: the spec's examples, their variations, and then a smaller state for each kind of failure."""

import itertools
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any

from .._counters import process_run
from .._errors import SidecarError
from .._json import to_json
from .._model import read_decision
from .._sidecar import offline_decisions
from .calling import Call, Decider, Failure
from .offers import OFFERS
from .requests import Request, Requests, has_offers

MAX_TIMEOUTS = 3
SHRINK_CALLS = 25
"""For each kind of failure. All kinds together get as many as there are variations."""

_BASES = 3
_TRIES = 20
"""How many requests are made up for each one that is wanted, since some are repeats or fail the State Schema."""
_BATCH_CASES = 20
_BATCH_CHARACTERS = _MAX_CHARACTERS = 30_000
_MAX_ANSWER = 64 << 10

Check = Callable[[list[Mapping[str, Any]]], Mapping[str, Any]]


class NoStateError(Exception):
    """The spec gives nothing to rehearse. The message is for the user."""


@dataclass
class _Finding:
    failure: Failure
    request: Request
    """The smallest that shows it. One of the spec's own comes before any that is made up."""
    count: int = 0


class Rehearsal:
    def __init__(self, material: Mapping[str, Any], check: Check, decider: Decider, seed: int) -> None:
        self.on_hang: Callable[[], None] = lambda: None
        """Runs on another thread, once the outcome has the hang in it."""
        self.timeouts = 0
        self._material = material
        self._check = check
        self._decider = decider
        self._seed = seed
        self._requests = Requests(material, seed)
        self._findings: dict[Failure, _Finding] = {}
        self._counts: Counter[str] = Counter()
        self._chosen: Counter[str] = Counter()
        self._offered: dict[str, None] = {}
        self._unpriced: dict[str, Mapping[str, Any]] = {}
        self._price_lines: str | None = None
        self._skipped: list[Mapping[str, Any]] = []
        self._slowest: tuple[float, Request] | None = None
        self._state_error = "no action can be offered"
        self._is_whole = False

    def run(self, count: int) -> None:
        examples = []
        for example in self._requests.examples:
            if legal := list(self._legal([example], set())):
                examples += legal
            else:
                why = self._state_error if has_offers(example) else "its offers are missing or make no sense"
                self._skipped.append({"line": example.line, "message": why})
        seen = {request.text for request, _ in examples}
        made = itertools.islice(self._requests.from_schema(), _BASES * _TRIES)
        first = examples or list(itertools.islice(self._legal(made, set()), _BASES))
        if not first:
            raise NoStateError(
                f"No request could be made from this spec: {self._state_error}. Add one to its Examples."
            )
        bases = [request for request, _ in first]
        varied = itertools.islice(self._requests.variations(bases), count * _TRIES)
        made_up = self._legal(itertools.chain([] if examples else bases, varied), seen)
        for request, decision in itertools.chain(
            examples, itertools.islice(made_up, count if examples else count or 1)
        ):
            self._counts["examples" if request.is_example else "variations"] += 1
            self._record(request, self._try(request, decision, is_counted=True))
            if self._must_stop():
                return
        for finding in list(self._findings.values()):
            if not finding.request.is_example and finding.failure.type != "timeout":
                self._shrink(finding, min(SHRINK_CALLS, count - self._counts["shrinking"]))
        self._is_whole = not self._must_stop()

    def _must_stop(self) -> bool:
        return self.timeouts >= MAX_TIMEOUTS or process_run.stop_reason is not None

    def outcome(self) -> dict[str, Any]:
        names = dict.fromkeys([*(action["name"] for action in self._material["actions"]), *self._offered])
        unused = [name for name, basis in self._material["game"]["prices"].items() if basis == "whole_seat"]
        return {
            "gameType": self._material["game"]["gameType"],
            "seed": self._seed,
            "ok": not self._findings,
            "complete": self._is_whole,
            "calls": {name: self._counts[name] for name in ("examples", "variations", "shrinking")},
            "skippedExamples": self._skipped,
            "specWarnings": self._material["game"]["warnings"],
            "failures": [_described(finding) for finding in self._findings.values()],
            "chosen": dict(self._chosen),
            "passes": self._counts["passes"],
            "neverChosen": [name for name in names if name in self._offered and name not in self._chosen],
            "neverOffered": [name for name in names if name not in self._offered],
            "slowest": self._slowest and {"seconds": round(self._slowest[0], 4), **_origin(self._slowest[1])},
            "wholeSeat": sorted({*self._unpriced, *unused}),
            "priceLines": self._price_lines or self._material["priceLines"],
        }

    def _legal(self, requests: Iterable[Request], seen: set[str]) -> Iterator[tuple[Request, Any]]:
        """Those that are new and that live play would let through, each with its decision."""
        batch: list[Request] = []
        size = 0
        for request in itertools.chain(requests, [None]):
            if request and self._requests.is_plausible(request) and (text := request.text) not in seen:
                seen.add(text)
                if len(text) <= _MAX_CHARACTERS or request.is_example:
                    batch.append(request)
                    size += len(text)
            if batch and (request is None or len(batch) == _BATCH_CASES or size >= _BATCH_CHARACTERS):
                for each, result in zip(batch, self._check([_case(each) for each in batch])["results"], strict=True):
                    if result["stateErrors"]:
                        self._state_error = result["stateErrors"][0]["message"]
                    else:
                        yield each, result["decision"]
                batch, size = [], 0

    def _try(self, request: Request, encoded: Mapping[str, Any], *, is_counted: bool) -> Failure | None:
        def hung(call: Call) -> None:
            self._time(request, call)
            self._record(request, call.failure)
            self.on_hang()

        name = f"rehearsal-{self._counts.total()}"
        given = {**encoded, "decisionId": name, "roundId": name, "timeoutSeconds": self._decider.timeout}
        decision = offline_decisions[name] = read_decision(given, request.player_id)
        if is_counted:
            self._offered |= dict.fromkeys(offer["type"] for offer in request.payload[OFFERS])
        call = self._decider.call(decision, hung)
        self._time(request, call)
        if call.failure:
            return call.failure
        case = _case(request) | {"answer": call.answer}
        if len(to_json(call.answer)) > _MAX_ANSWER:
            return Failure("refusal", "REQUEST_TOO_LARGE", "", "The answer is over 64 KiB. Make it shorter.")
        try:
            [result] = self._check([case])["results"]
        except SidecarError as error:
            if error.code not in ("MALFORMED_REQUEST", "REQUEST_TOO_LARGE"):
                raise
            result = {"refusal": {"code": error.code, "detail": error.detail}}  # all but the answer has passed before
        if is_counted:
            self._count(call.answer, case, result.get("prices", ()))
        return _refused(result["refusal"], call.answer) if "refusal" in result else None

    def _time(self, request: Request, call: Call) -> None:
        self.timeouts += bool(call.failure and call.failure.type == "timeout")
        if not self._slowest or call.seconds > self._slowest[0]:
            self._slowest = (call.seconds, request)

    def _count(self, answer: Any, case: Mapping[str, Any], prices: Iterable[Mapping[str, Any]]) -> None:
        self._counts["passes"] += answer is None
        self._chosen.update(dict.fromkeys(_names(answer), 1))
        known = len(self._unpriced)
        for price in prices:
            if price["priceBasis"] == "whole_seat":
                self._unpriced.setdefault(price["action"], case)
        if len(self._unpriced) > known:
            self._price_lines = self._check(list(self._unpriced.values())[:_BATCH_CASES])["priceLines"]

    def _record(self, request: Request, failure: Failure | None) -> None:
        if failure:
            finding = self._findings.setdefault(failure, _Finding(failure, request))
            finding.count += 1
            if _rank(request) < _rank(finding.request):
                finding.failure, finding.request = failure, request

    def _shrink(self, finding: _Finding, calls: int) -> None:
        """Keeps each reduction that fails in the same way. It works as well if ``decide`` is not repeatable."""
        tried: set[str] = set()
        while calls > 0:
            edits = [edit for edit in self._requests.reductions(finding.request) if edit.change not in tried]
            smaller = (edit.of(finding.request) for edit in edits[: _TRIES * SHRINK_CALLS])
            for request, decision in itertools.islice(self._legal(smaller, set()), calls):
                if self._must_stop():
                    return
                calls -= 1
                self._counts["shrinking"] += 1
                tried.add(request.changes[-1])
                if (failure := self._try(request, decision, is_counted=False)) == finding.failure and failure:
                    # The changes that led to the failure are the ones to tell.
                    finding.failure, finding.request = failure, replace(request, changes=finding.request.changes)
                    break
                if failure not in self._findings:
                    self._record(request, failure)
            else:
                return


def _case(request: Request) -> dict[str, Any]:
    return {"kind": request.kind, "payload": request.payload}


def _rank(request: Request) -> tuple[bool, bool, int]:
    """A single change says what the cause is."""
    return not request.is_example, len(request.changes) > 1, len(request.text)


def _names(answer: Any) -> list[str]:
    actions = answer if isinstance(answer, list) else [answer]
    return [each["action"] for each in actions if isinstance(each, dict) and isinstance(each.get("action"), str)]


def _refused(refusal: Mapping[str, Any], answer: Any) -> Failure:
    """Its kind is its code, its action and the parameters at fault, wherever in a list they are."""
    paths = sorted({re.sub(r"/\d+", "", error["path"]) for error in refusal.get("errors", ())})
    place = " ".join([*sorted(set(_names(answer))), *paths]).strip()
    return Failure("refusal", refusal["code"], place, refusal["detail"], {"answer": answer})


def _origin(request: Request) -> dict[str, Any]:
    origin = "example" if request.is_example else "made_up"
    return {"origin": origin, "exampleLine": request.line, "changes": list(request.changes)}


def _described(finding: _Finding) -> dict[str, Any]:
    failure, state = finding.failure, dict(finding.request.payload)
    offers = state.pop(OFFERS)
    return {
        "type": failure.type,
        "code": failure.code,
        "place": failure.place,
        "message": failure.message,
        "count": finding.count,
        **_origin(finding.request),
        "kind": finding.request.kind,
        "gameState": state,
        OFFERS: offers,
        **failure.details,
    }
