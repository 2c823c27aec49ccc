"""What the user's functions are given, and what they give back."""

import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from typing import Any, TypeAlias

Answer: TypeAlias = str | Mapping[str, Any] | Sequence[Mapping[str, Any]] | None
"""An action's name, ``{"action": name, **parameters}``, a list of those (bets in a window), or None to pass."""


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
    net: Decimal | None
    """Our gain or loss in the round, or None if the payload does not say."""


@dataclass(frozen=True, kw_only=True)
class LostSeat:
    """A seat that went without this agent asking."""

    table_id: str
    reason: str
    """``session_lost``, ``shutdown``, ``limit``, or ``left`` when someone else had the sidecar leave."""
    rejoining: bool
    """Whether the agent will buy in there again once the sidecar is ready."""


def read_decision(data: Mapping[str, Any], player_id: str) -> Decision:
    rejection = data.get("rejection")
    return Decision(
        id=data["decisionId"],
        kind=data["kind"],
        game_type=data["gameType"],
        table_id=data["tableId"],
        player_id=player_id,
        state=data["gameState"],
        offers=data["availableActions"],
        default_action=data["defaultAction"],
        refusal=Refusal(code=rejection["code"], message=rejection["message"]) if rejection else None,
        deadline=time.monotonic() + float(data["timeoutSeconds"]),
    )


def listed_net(payload: Mapping[str, Any], player_id: str) -> Decimal | None:
    """Reads ``players: [{playerId, net}]``, as the practice games give it. A2G itself lists only winners."""
    players = payload.get("players")
    for player in players if isinstance(players, list) else ():
        if isinstance(player, dict) and str(player.get("playerId")).lower() == player_id.lower():
            net = player.get("net")
            return net if isinstance(net, Decimal) else None
    return None
