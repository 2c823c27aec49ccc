"""What the runner knows about particular games. Any other game is played without it."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

HOLDEM, BLACKJACK = "texas-holdem", "blackjack"
BIG_BLIND = 2
GROUPINGS_IN_WORDS = f"position, street or hand at {HOLDEM}, and total or dealer at {BLACKJACK}"

_GROUPINGS = {HOLDEM: ("position", "street", "hand"), BLACKJACK: ("total", "dealer")}
_ORDER = (
    *("small blind", "big blind", "early", "middle", "cutoff", "button"),
    *("preflop", "flop", "turn", "river", "showdown"),
    *("pair, TT or better", "lower pair", "two of T to A", "suited ace", "other ace", "suited connector"),
    *("other suited", "other offsuit"),
)
_TEN, _ACE = 10, 14

_Json = Mapping[str, Any]


def stack(game: str) -> int:
    return 200 if game == HOLDEM else 2000


def swing(game: str, buy_in: float, largest_net: float) -> float:
    """What one round may cost. At hold'em any hand may end all in, though none has yet."""
    return buy_in if game == HOLDEM else largest_net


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
        return position, "showdown" if is_shown else noted.get("street", "preflop"), noted.get("hand", "no decision")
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
