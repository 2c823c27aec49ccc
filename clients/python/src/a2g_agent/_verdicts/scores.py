"""The figures of the deals that every entrant has played."""

import heapq
import itertools
import math
from array import array
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace

from . import estimates, games
from .estimates import Gap
from .plan import Entrant, Options, Row

_SHOWN_DEALS = 5

Deal = Sequence[Row]
"""A row for each seat of each lineup, in the order of ``Scores.seats``."""


class Score:
    """One entrant's. A deal that it played from several seats counts as their mean."""

    def __init__(self, entrant: Entrant, places: Sequence[int]) -> None:
        self.entrant = entrant
        self.places = places
        self.raw = array("d")
        self.adjusted = array("d")
        self.errors = self.refusals = self.timeouts = 0
        self.largest_net = 0.0
        self.groups: defaultdict[tuple[int, str], array[float]] = defaultdict(lambda: array("d"))
        self.counters: Counter[str] = Counter()

    def add(self, deal: Deal, has_groups: bool) -> None:
        raw = adjusted = 0.0
        for place in self.places:
            row = deal[place]
            raw += row.net
            adjusted += row.net - row.luck
            self.errors += row.errors
            self.refusals += row.refusals
            self.timeouts += row.timeouts
            self.largest_net = max(self.largest_net, abs(row.net))
            for group in enumerate(row.groups) if has_groups else ():
                self.groups[group].append(row.net)
        self.raw.append(raw / len(self.places))
        self.adjusted.append(adjusted / len(self.places))


class Scores:
    def __init__(self, entrants: Sequence[Entrant], options: Options) -> None:
        self.options = options
        numbers = range(len(entrants))
        self.lineups = list(itertools.permutations(numbers, 2 if options.head_to_head else 1))
        self.seats = [number for lineup in self.lineups for number in lineup]
        self.of = [Score(entrants[n], [place for place, at in enumerate(self.seats) if at == n]) for n in numbers]
        self.rounds = 0
        self._largest: list[tuple[float, int, Sequence[Sequence[str]]]] = []

    def add(self, deal: Deal) -> None:
        self.rounds += 1
        for score in self.of:
            score.add(deal, bool(self.options.by))
        if any(row.answers for row in deal):
            self.keep(self.rounds, [row.answers for row in deal])

    def keep(self, number: int, answers: Sequence[Sequence[str]]) -> None:
        """Keeps a deal's answers, while it is among those in which the first two entrants differed most."""
        if size := abs(self.raw_difference(number)):
            push = heapq.heappush if len(self._largest) < _SHOWN_DEALS else heapq.heappushpop
            push(self._largest, (size, -number, answers))

    def largest(self) -> Mapping[int, Sequence[Sequence[str]]]:
        return {-number: answers for _, number, answers in sorted(self._largest, reverse=True)}

    def raw_difference(self, number: int) -> float:
        return round(self.of[1].raw[number - 1] - self.of[0].raw[number - 1], 6)

    def gap(self, more: Score, less: Score) -> Gap:
        """Its interval allows for the number of entrants, and for stopping early."""
        swing = None
        if self.options.until_decided:
            swing = games.swing(self.options.facts, float(self.options.stack), max(more.largest_net, less.largest_net))
        gap = estimates.gap(estimates.differences(more.adjusted, less.adjusted), len(self.of) - 1, swing)
        return replace(gap, differing=min(gap.differing, count_differing_nets(more, less)))

    def ranked(self) -> list[Score]:
        return sorted(self.of, key=lambda score: -math.fsum(score.adjusted))

    def settled(self) -> str | None:
        """Why a run that stops early may stop now, if it may."""
        leader, *others = self.ranked()
        tolerance, reason = self.options.tolerance, "decided"
        for other in others:
            if (gap := self.gap(leader, other)).sign <= 0:
                if not (tolerance and gap.is_within(tolerance)):
                    return None
                reason = "tolerance"
        return reason


def count_differing_nets(one: Score, other: Score) -> int:
    return estimates.count_differing(estimates.differences(one.raw, other.raw))
