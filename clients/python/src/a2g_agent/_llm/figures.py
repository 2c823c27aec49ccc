"""The counters that a language model keeps in its run, and the figures that are shown from them."""

from collections.abc import Mapping
from decimal import Decimal

PREFIX = "llm."
TOKENS, COST, COST_IN_CHIPS = "llm.tokens", "llm.cost", "llm.costInChips"
DECISIONS, SECONDS, ROUNDS = "llm.decisions", "llm.seconds", "llm.rounds"
RETRIES, CACHE_HITS = "llm.retries", "llm.cacheHits"
UNREPORTED = ".unreported"
"""Ends the name of the most that calls in flight, or cut off, may have used. It counts against a cap."""


def usage(counters: Mapping[str, float]) -> dict[str, Decimal]:
    """Empty if no model decided."""
    if not (decisions := counters.get(DECISIONS)):
        return {}
    figures = {name: counters.get(name, 0) for name in (DECISIONS, TOKENS, RETRIES, CACHE_HITS)}
    figures |= {name: counters[name] for name in (COST, COST_IN_CHIPS) if name in counters}
    if unreported := counters.get(TOKENS + UNREPORTED):
        figures["unreportedTokens"] = unreported
    figures["secondsPerDecision"] = counters.get(SECONDS, 0) / decisions
    return {name.removeprefix(PREFIX): Decimal(f"{value:.12g}") for name, value in figures.items()}


def own(counters: Mapping[str, float]) -> dict[str, float]:
    """Those that the strategy's own code counted."""
    return {name: total for name, total in sorted(counters.items()) if not name.startswith(PREFIX)}
