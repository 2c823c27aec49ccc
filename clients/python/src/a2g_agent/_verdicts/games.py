"""What the runner knows about particular games. Any other game is played without it."""

import contextlib
import re
from collections.abc import Mapping, Sequence
from decimal import Decimal
from typing import Any, NamedTuple

from .._blocking import Connection
from .._json import from_json
from .._transport import Address

HOLDEM, BLACKJACK = "texas-holdem", "blackjack"
GROUPINGS_IN_WORDS = f"position, street or hand at {HOLDEM}, and total or dealer at {BLACKJACK}"

_GROUPINGS = {HOLDEM: ("position", "street", "hand"), BLACKJACK: ("total", "dealer")}
_ORDER = (
    *("small blind", "big blind", "early", "middle", "cutoff", "button"),
    *("preflop", "flop", "turn", "river", "showdown"),
    *("pair, TT or better", "lower pair", "two of T to A", "suited ace", "other ace", "suited connector"),
    *("other suited", "other offsuit"),
)
_STREETS = {0: "preflop", 3: "flop", 4: "turn", 5: "river"}
_TEN, _ACE = 10, 14

_Json = Mapping[str, Any]


class Facts(NamedTuple):
    """What the practice house says of a game."""

    usual_buy_in: Decimal | int = 0
    is_against_players: bool = False
    allows_head_to_head: bool = False
    unit_name: str = "chip"
    unit: float = 1


def ask(game: str, address: Address, patience: float) -> Facts | None:
    """None unless the sidecar plays at a practice house that has the game."""
    with contextlib.closing(Connection(address, patience)) as connection:
        listed = from_json(connection.call("GET", "/games"))["games"]
    facts = next((entry.get("practice") for entry in listed if entry.get("gameType") == game), None)
    if not facts:
        return None
    is_against_players, unit = facts["against"] == "players", facts["unit"]
    return Facts(facts["buyIn"]["usual"], is_against_players, facts["headToHead"], unit["name"], float(unit["amount"]))


def swing(facts: Facts, buy_in: float, largest_net: float) -> float:
    """What one round may cost. Against players any round may end all in, though none has yet."""
    return buy_in if facts.is_against_players else largest_net


def last_action(game: str) -> str | None:
    """An action after which its seat has no other decision in the round."""
    return "fold" if game == HOLDEM else None


def groupings(game: str) -> Sequence[str]:
    return _GROUPINGS.get(game, ())


def note_groups(game: str, state: _Json, noted: dict[str, str]) -> None:
    """Adds what one decision tells about its round."""
    if game == HOLDEM:
        noted.update(street=state["gameState"]["phase"], hand=_starting_hand(state["holeCards"]))
    elif game == BLACKJACK and "playerHand" in state:
        noted.setdefault("total", _total(state["playerHand"]))


def groups(game: str, player_id: str, noted: Mapping[str, str], result: _Json) -> Sequence[str]:
    """Where a round belongs in each of the game's groupings."""
    if game == HOLDEM:
        is_shown = any(shown["playerId"] == player_id for shown in result["showdown"])
        position = _position([player["playerId"] for player in result["players"]], player_id)
        street = noted.get("street", "preflop")
        if any(winner["playerId"] == player_id for winner in result["winners"]):  # the rest may fold before our turn
            street = _STREETS[len(result["communityCards"])]
        return position, "showdown" if is_shown else street, noted.get("hand", "no decision")
    if game == BLACKJACK:
        if not result["hands"]:
            return "no bet", "no bet"
        up = int(result["dealer"]["cards"][0]["rank"])
        return noted.get("total") or _total(result["hands"][0]["cards"]), "ace" if up == _ACE else str(min(up, _TEN))
    return ()


def group_order(group: str) -> tuple[int, str]:
    return _ORDER.index(group) if group in _ORDER else len(_ORDER), re.sub(r"\d+", lambda n: n[0].zfill(2), group)


def _position(players: Sequence[str], player_id: str) -> str:
    """The players start after the button and end with it."""
    place = players.index(player_id)
    if len(players) == 2:
        return ("big blind", "button")[place]
    if place < 2:
        return ("small blind", "big blind")[place]
    return {1: "button", 2: "cutoff", 3: "middle"}.get(len(players) - place, "early")


def _starting_hand(cards: Sequence[_Json]) -> str:
    low, high = sorted(int(card["rank"]) for card in cards)
    is_suited = cards[0]["suit"] == cards[1]["suit"]
    if low == high:
        return "pair, TT or better" if low >= _TEN else "lower pair"
    if low >= _TEN:
        return "two of T to A"
    if high == _ACE:
        return "suited ace" if is_suited else "other ace"
    return "other offsuit" if not is_suited else "suited connector" if high - low == 1 else "other suited"


def _total(cards: Sequence[_Json]) -> str:
    """Of the two cards that were dealt."""
    ranks = [int(card["rank"]) for card in cards[:2]]
    total = sum(1 if rank == _ACE else min(rank, _TEN) for rank in ranks)
    return f"hard {total}" if _ACE not in ranks else "blackjack" if total == 11 else f"soft {total + 10}"
