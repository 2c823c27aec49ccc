"""What a run shows."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property
from typing import Any

from .._json import from_json, to_json
from .._llm import figures as llm
from . import estimates, games
from .estimates import Estimate, Gap
from .scores import Score, Scores, count_differing_nets


@dataclass(frozen=True)
class _Outcome:
    _scores: Scores
    stopped_by: str
    """``rounds``, ``decided``, ``tolerance``, ``interrupt`` or ``strategy``."""
    stop_reason: str | None

    @property
    def rounds(self) -> int:
        return self._scores.rounds

    def _run_json(self) -> dict[str, Any]:
        options = self._scores.options
        return {
            "rounds": self.rounds,
            "game": options.game,
            "seed": options.seed,
            "headToHead": options.head_to_head,
            "untilDecided": options.until_decided,
            "stoppedBy": self.stopped_by,
            "stopReason": self.stop_reason,
        }

    def _figures(self, estimate: Estimate) -> dict[str, Any]:
        figures = {"netPerRound": _shown(estimate.mean), "standardError": _shown(estimate.error)}
        facts = self._scores.options.facts
        if facts.unit_name == "big blind":
            figures["bigBlindsPer100"] = _shown(100 * estimate.mean / facts.unit)
        return figures

    def _gap_json(self, gap: Gap) -> dict[str, Any]:
        return self._figures(gap.estimate) | {"low": _shown(gap.low), "high": _shown(gap.high)}

    def _score_json(self, score: Score) -> dict[str, Any]:
        return {
            "name": score.entrant.name,
            **self._figures(Estimate.of(score.adjusted)),
            "raw": self._figures(Estimate.of(score.raw)),
            "errors": score.errors,
            "refusals": score.refusals,
            "timeouts": score.timeouts,
            "counters": {name: _shown(total) for name, total in llm.own(score.counters).items()},
            **_usage_json(score),
            **({"by": self._groups_json(score)} if self._scores.options.by else {}),
        }

    def _groups_json(self, score: Score) -> dict[str, Any]:
        """In plain nets. Luck has a mean of 0 over all deals, but not over those with certain cards."""
        options = self._scores.options
        groupings = games.groupings(options.game)
        shown: dict[str, Any] = {name: [] for name in groupings if options.by in ("all", name)}
        for (index, key), nets in sorted(score.groups.items(), key=lambda item: games.group_order(item[0][1])):
            estimate = Estimate.of(nets)
            figures = {"key": key, "rounds": len(nets), "net": _shown(round(math.fsum(nets), 6))}
            error = _shown(estimate.error) if len(nets) > 1 else None
            figures |= {"netPerRound": _shown(estimate.mean), "standardError": error}
            shown.get(groupings[index], []).append(figures)
        return shown


@dataclass(frozen=True)
class Comparison(_Outcome):
    """Of two strategies, a and b."""

    _round_ids: Mapping[int, Sequence[str]]
    _url: str

    @cached_property
    def difference(self) -> Gap:
        """b - a, adjusted for luck."""
        return self._scores.gap(*reversed(self._scores.of))

    @property
    def differences(self) -> list[float]:
        """b - a in each deal, adjusted for luck."""
        return estimates.differences(self._scores.of[1].adjusted, self._scores.of[0].adjusted)

    @property
    def verdict(self) -> str:
        """``a``, ``b`` or ``undecided``."""
        return {1: "b", -1: "a", 0: "undecided"}[self.difference.sign]

    def to_json(self) -> dict[str, Any]:
        """What ``--json`` prints."""
        a, b = self._scores.of
        largest: list[dict[str, Any]] = [
            {
                "round": number,
                "difference": _shown(self._scores.raw_difference(number)),
                "roundIds": {"a": [ids[place] for place in a.places], "b": [ids[place] for place in b.places]},
            }
            for number, ids in self._round_ids.items()
        ]
        # Head to head, a's first round and b's last are the two with the same cards.
        links = (f"{self._url}/#/compare/{each['roundIds']['a'][0]}/{each['roundIds']['b'][-1]}" for each in largest)
        return self._run_json() | {
            "a": self._score_json(a),
            "b": self._score_json(b),
            "difference": self._gap_json(self.difference),
            "verdict": self.verdict,
            "roundsNeeded": None if self.stopped_by == "tolerance" else self.difference.rounds_needed,
            "roundsThatDiffered": count_differing_nets(a, b),
            "largestDifferences": largest,
            "consoleUrl": next(links, None),
        }


@dataclass(frozen=True)
class Ranking(_Outcome):
    def to_json(self) -> dict[str, Any]:
        """What ``--json`` prints."""
        ranked = self._scores.ranked()
        gaps = [self._scores.gap(score, ranked[0]) for score in ranked[1:]]
        entrants = [
            self._score_json(score) | {"settings": _settings(score), "behind": gap and self._gap_json(gap)}
            for score, gap in zip(ranked, [None, *gaps], strict=True)
        ]
        best = {key: entrants[0][key] for key in ("name", "settings")} if all(g.sign < 0 for g in gaps) else None
        return self._run_json() | {"entrants": entrants, "best": best}


def _usage_json(score: Score) -> dict[str, Any]:
    if not (usage := llm.usage(score.counters)):
        return {}
    if "cost" in usage:
        # By the rounds that it paid for, as it may have played more than were scored.
        cost = float(usage["costInChips"]) / max(1, score.counters[llm.ROUNDS])
        usage["netPerRoundAfterCost"] = _shown(Estimate.of(score.adjusted).mean - cost)
    return {"usage": usage}


def _settings(score: Score) -> dict[str, Any]:
    def shown(value: object) -> object:
        try:
            return from_json(to_json(value))
        except (TypeError, ValueError):
            return str(value)

    return {name: shown(value) for name, value in score.entrant.settings.items()}


def _shown(value: float) -> Decimal:
    return Decimal(f"{value + 0.0:.12g}")
