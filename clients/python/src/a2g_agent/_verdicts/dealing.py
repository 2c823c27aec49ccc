"""Steps the arena for one share of a run, and lets its deals begin in order."""

import math
import time
from collections.abc import Callable, Mapping, Sequence
from typing import Any, Protocol

from .._arena import Arena, answer_entry
from .._errors import SidecarError
from .._json import from_json
from .again import open_arena
from .plan import News, Orders, Report, Share
from .seat import SLICE_SECONDS, Item, Moves

_AHEAD = 32
"""How many deals' first decisions are fetched together, for a strategy that is shown one round at a time."""


class Player(Protocol):
    """A :class:`Seat` in this process, or in another."""

    @property
    def wants_to_stop(self) -> bool: ...
    def take(self, items: Sequence[Item]) -> None: ...
    def moves(self) -> Moves: ...
    def report(self) -> Report: ...
    def hear(self, elsewhere: Mapping[str, float]) -> None: ...


class _OverError(Exception):
    """The run needs no more of this share."""


class Dealer:
    def __init__(self, share: Share, players: Sequence[Player], tell: Callable[[News], Orders]) -> None:
        self._share = share
        self._options = share.options
        self._players = players
        self._tell = tell
        self._orders = Orders()
        self._told_at = 0.0
        self._arena_id = ""
        self._next = share.blocks[0].start
        # A seat can work out a round's earlier events only if it knows all of the answers.
        self._with_events = len(players) > 1
        self._needs_events = False
        self._lanes = 1
        self._affordable = math.inf
        self._held: dict[int, list[Item]] = {}
        """What the arena has said of deals that have not begun."""
        self._in_sight: set[int] = set()
        """The deals that a strategy may hear more of."""
        self._news: list[list[Item]] = [[] for _ in players]

    def play(self) -> None:
        try:
            self._gather()  # to learn whether a file needs events, and how many lanes
            self._report()
            for block in self._share.blocks:
                self._next = block.start
                while self._next < block.stop and not self._is_stopping():
                    self._with_events |= self._needs_events
                    self._play_arena(block.stop)
                if self._next < block.stop:
                    break
        except _OverError:
            pass
        finally:
            self._arena_id = ""
            self._tell(News([player.report() for player in self._players], self._next))

    def _play_arena(self, stop: int) -> None:
        """Ends early if a strategy asks to stop, or turns out to need events."""
        arena, reply = self._open(stop)
        with arena:
            self._arena_id = arena.id
            self._held.clear()
            self._report()
            asked: dict[str, Item] = {}
            entries: dict[str, str] = {}
            self._route(reply, asked)
            while True:
                self._begin_deals(stop)
                answered, is_busy = self._gather()
                entries |= answered
                if time.monotonic() - self._told_at > SLICE_SECONDS:
                    self._report()
                elif self._may_begin(stop):
                    continue  # the answers so far can go with those of the next deal
                if entries:
                    for reply in arena.step_entries(entries):
                        self._route(reply, asked)
                    entries = {}
                elif not (is_busy or self._may_begin(stop)):
                    if self._next == stop or self._is_winding_up():
                        return
                    self._report(is_waiting=True)

    def _open(self, stop: int) -> tuple[Arena, Any]:
        lanes = self._lanes
        if lanes == 1 and not self._with_events:
            lanes = _AHEAD
        while True:
            deals = {"firstDeal": self._next, "deals": stop - self._next, "lanes": lanes}
            arena = open_arena(self._options, **deals, include=["events"] if self._with_events else [])
            try:
                return arena, from_json(arena.open_raw())
            except SidecarError as error:
                arena.close()
                if not (room := int(error.problem.get("remaining", 0))):
                    raise
                lanes = max(1, room // (2 * self._share.count))  # the other shares need room too

    def _route(self, reply: Mapping[str, Any], asked: dict[str, Item]) -> None:
        """``asked`` has the latest decision of each lane and seat."""
        if refusals := {data["decisionId"]: data for data in reply["refusals"] if data["code"] != "DECISION_CLOSED"}:
            for turn in asked.values():
                if refusal := refusals.get(turn["decisionId"]):
                    self._deliver(refusal | {"deal": turn["deal"], "seat": turn["seat"]})
        for data in reply["decisions"]:
            asked[data["tableId"]] = data
        for data in reply["results"] + reply["decisions"]:
            if (deal := int(data["deal"])) < self._next:
                self._deliver(data)
            else:
                self._held.setdefault(deal, []).append(data)

    def _deliver(self, item: Item) -> None:
        self._news[int(item["seat"])].append(item)
        if "net" in item:
            self._in_sight.discard(int(item["deal"]))

    def _may_begin(self, stop: int) -> bool:
        has_room = len(self._in_sight) < min(self._lanes, self._affordable) and self._next <= self._orders.horizon
        return has_room and self._next < stop and self._next in self._held and not self._is_winding_up()

    def _begin_deals(self, stop: int) -> None:
        # A callback that has yet to hear of a result may ask to stop, and then no other round may begin.
        if self._lanes == 1 and any(self._news):
            return
        while self._may_begin(stop):
            self._in_sight.add(self._next)
            for item in self._held.pop(self._next):
                self._deliver(item)
            self._next += 1
            if self._lanes == 1:
                return

    def _gather(self) -> tuple[dict[str, str], bool]:
        """The answers that are ready, and whether others will follow."""
        entries, is_busy = {}, False
        # All are handed their news before any is waited for, so that rivals think at the same time.
        for player, items in zip(self._players, self._news, strict=True):
            player.take(items)
        self._news = [[] for _ in self._players]
        answers = [player.moves() for player in self._players]
        self._lanes = min(moves.lanes for moves in answers)
        limits = (max(1, moves.affordable_rounds) for moves in answers if moves.affordable_rounds is not None)
        self._affordable = min(limits, default=math.inf)
        for moves in answers:
            is_busy |= moves.is_busy
            self._needs_events |= moves.needs_events
            for move in moves.moves:
                entries[move.decision_id] = answer_entry(move.decision_id, move.action)
                if move.is_last and len(self._players) == 1:
                    self._in_sight.discard(move.deal)
        return entries, is_busy

    def _is_stopping(self) -> bool:
        return any(player.wants_to_stop for player in self._players)

    def _is_winding_up(self) -> bool:
        return (self._needs_events and not self._with_events) or self._is_stopping()

    def _report(self, is_waiting: bool = False) -> None:
        reports = [player.report() for player in self._players]
        self._orders = self._tell(News(reports, self._next, self._arena_id, is_waiting, self._lanes))
        self._told_at = time.monotonic()
        if self._orders.is_over:
            raise _OverError
        for player, elsewhere in zip(self._players, self._orders.elsewhere, strict=False):
            player.hear(elsewhere)
