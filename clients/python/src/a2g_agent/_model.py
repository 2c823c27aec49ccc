"""What the user's functions are given, and what they give back."""

import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from typing import Any, TypeAlias

from ._json import plain
from ._note import safe_note

MAX_ASKS = 3


@dataclass(frozen=True)
class Noted:
    """An answer with a note, such as the reason for it. The sidecar keeps the note, cut to 8 KiB of JSON."""

    answer: str | Mapping[str, Any] | Sequence[Mapping[str, Any]] | None
    note: object


Answer: TypeAlias = str | Mapping[str, Any] | Sequence[Mapping[str, Any]] | Noted | None
"""An action's name, ``{"action": name, **parameters}``, a list of those (bets in a window), or None to pass."""


class FallbackError(Exception):
    """Counts as an error of ``decide``, but its ``answer`` is played in place of the game's default."""

    def __init__(self, message: str, answer: Answer = None, is_scored: bool = True) -> None:
        super().__init__(message)
        self.answer = answer
        self.is_scored = is_scored
        """False if the strategy could not play at all, so that a comparison ends before this deal."""


@dataclass(frozen=True, kw_only=True)
class Refusal:
    """Why the last answer to this decision was not taken."""

    code: str
    message: str
    errors: Sequence[Mapping[str, str]] = ()
    """``{"path", "message"}`` for each parameter at fault."""
    answer: Answer = None
    """What was refused. None when the game server refused it, and not the sidecar."""


@dataclass(frozen=True, kw_only=True)
class Decision:
    """A turn or a betting window. Every number in ``state`` and ``offers`` is a Decimal."""

    state: Mapping[str, Any]
    """The game's own payload, as its State Schema describes it."""
    offers: Sequence[Mapping[str, Any]]
    """All that may be done now: each has a ``type``, and perhaps bounds such as ``minAmount``."""
    id: str = ""
    kind: str = "turn"
    """``turn`` takes one action, ``window`` any number of bets."""
    game_type: str = ""
    table_id: str = ""
    player_id: str = ""
    """Our wallet address, by which the game names our seat."""
    default_action: str = ""
    refusal: Refusal | None = None
    round: Mapping[str, Any] = field(default_factory=lambda: {"roundId": "", "steps": []}, repr=False)
    """The round so far: its ``roundId``, and ``steps``, oldest first, each with a ``type``."""
    deadline: float = field(default=float("inf"), repr=False)
    """When the default is played, on the clock of ``time.monotonic()``."""

    @property
    def seconds_left(self) -> float:
        """How long there is to answer, as of now."""
        return max(0.0, self.deadline - time.monotonic())

    def offer(self, action: str) -> Mapping[str, Any] | None:
        """The first offer of this action, or None if it may not be played now."""
        return next((offer for offer in self.offers if offer["type"] == action), None)


@dataclass(frozen=True, kw_only=True)
class Result:
    """The end of a round that we were in."""

    game_type: str
    table_id: str
    payload: Mapping[str, Any]
    """The game's own payload, as its Result Schema describes it."""
    net: Decimal
    """Our gain or loss in the round. The books may correct an estimate later."""
    round_id: str = ""


@dataclass(frozen=True, kw_only=True)
class LostSeat:
    """A seat that went without this agent asking."""

    table_id: str
    reason: str
    """``session_lost``, ``shutdown``, ``limit``, or ``left`` when someone else had the sidecar leave."""
    rejoining: bool
    """Whether the agent will buy in there again once the sidecar is ready."""


def read_answer(answer: object) -> tuple[Any, object]:
    """The body to send, which is None for a pass, and the note. The first action bears the note too."""
    given, note = (answer.answer, safe_note(answer.note)) if isinstance(answer, Noted) else (answer, None)
    given, noted = plain(given), {} if note is None else {"$note": note}
    if isinstance(given, str):
        return {"action": given, **noted}, note
    if isinstance(given, Mapping):
        return _with_note(given, noted), note
    if isinstance(given, list | tuple) and given:
        return [_with_note(given[0], noted), *(_with_note(bet, {}) for bet in given[1:])], note
    if given is None or isinstance(given, list | tuple):
        return None, note
    raise TypeError(f"decide() must return an action's name, a dict, a list of dicts or None, not {type(given)}")


def _with_note(action: object, noted: Mapping[str, object]) -> object:
    if not isinstance(action, Mapping):
        return action
    return {**action, **({"$note": safe_note(action["$note"])} if "$note" in action else {}), **noted}


def decision_fields(data: Mapping[str, Any], player_id: str) -> dict[str, Any]:
    """The fields of a Decision that live play and the arena send alike."""
    return {
        "id": data["decisionId"],
        "kind": data["kind"],
        "game_type": data["gameType"],
        "table_id": data["tableId"],
        "player_id": player_id,
        "state": data["gameState"],
        "offers": data["availableActions"],
        "default_action": data["defaultAction"],
    }


def read_decision(data: Mapping[str, Any], player_id: str, steps: Sequence[Mapping[str, Any]] = ()) -> Decision:
    rejection = data.get("rejection")
    return Decision(
        **decision_fields(data, player_id),
        refusal=Refusal(code=rejection["code"], message=rejection["message"]) if rejection else None,
        round={key: data.get(key) for key in ("roundId", "tableId", "gameType")} | {"steps": list(steps)},
        deadline=time.monotonic() + float(data["timeoutSeconds"]),
    )
