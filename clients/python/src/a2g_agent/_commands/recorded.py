"""The steps of recorded rounds, in the order in which they happened."""

import asyncio
import heapq
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from typing import Any

from .._sidecar import Sidecar

_LONG_NUMBER = re.compile(r"-?[1-9][0-9]{18,}(\.[0-9]+)?")
_TEXT_FIELD = re.compile(r"(^id|_id|Id|ID)s?$|(?i:seed|hash|nonce)")


@dataclass(frozen=True)
class RecordedStep:
    round: Mapping[str, Any]
    """As ``GET /v1/rounds`` lists it."""
    player_id: str
    steps: Sequence[Mapping[str, Any]]
    index: int

    @property
    def data(self) -> Mapping[str, Any]:
        return self.steps[self.index]


def recorded_steps(
    sidecar: Sidecar,
    loop: asyncio.AbstractEventLoop,
    limit: int,
    filters: Mapping[str, object],
    on_no_steps: Callable[[], None],
) -> Iterable[RecordedStep]:
    """Holds one round of each table at a time. ``on_no_steps`` is called for each round whose steps are gone."""
    wallet = loop.run_until_complete(sidecar.status())["walletAddress"]
    tables = defaultdict(list)
    for listed in reversed(loop.run_until_complete(sidecar.rounds(limit, filters))):
        tables[listed["tableId"]].append(listed)

    def at_table(rounds: Sequence[Mapping[str, Any]]) -> Iterator[RecordedStep]:
        for listed in rounds:
            whole = loop.run_until_complete(sidecar.round(listed["roundId"])) or {}
            steps = with_numbers(whole.get("steps") or [])
            if not steps:
                on_no_steps()
            for index in range(len(steps)):
                yield RecordedStep(listed, whole.get("walletAddress") or wallet, steps, index)

    return heapq.merge(*map(at_table, tables.values()), key=lambda step: step.data["at"])


def with_numbers(value: Any, field: str = "") -> Any:
    """The history quotes a number of 19 digits or more. Only its field's name tells it from text of digits."""
    if isinstance(value, dict):
        return {name: with_numbers(item, name) for name, item in value.items()}
    if isinstance(value, list):
        return [with_numbers(item, field) for item in value]
    is_number = isinstance(value, str) and _LONG_NUMBER.fullmatch(value) and not _TEXT_FIELD.search(field)
    return Decimal(value) if is_number else value
