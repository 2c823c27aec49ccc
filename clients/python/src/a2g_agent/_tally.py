"""One table's part of the summary, kept in step with the sidecar's books."""

import asyncio
import time
from collections.abc import Mapping
from decimal import Decimal
from typing import Any

from ._errors import SidecarError, log
from ._sidecar import Sidecar
from ._summary import Summary

REMEMBERED_ROUNDS = 1000
SETTLE_SECONDS = 10.0
_SETTLE_PAUSE = 0.25


class Tally:
    def __init__(self, table_id: str, sidecar: Sidecar, summary: Summary) -> None:
        self._table_id = table_id
        self._sidecar = sidecar
        self._summary = summary
        self._nets: dict[str, Decimal] = {}
        """The latest rounds, oldest first."""
        self._uncounted: set[str] = set()
        self._has_estimates = False

    def net(self, result: Mapping[str, Any]) -> Decimal:
        self._has_estimates |= result["netSource"] == "estimate"
        return Decimal(result["net"])

    def count(self, round_id: str, net: Decimal) -> None:
        self._summary.add_round(net)
        self._remember(round_id, net)

    def watch(self, round_id: str) -> None:
        """For a round that is none of those played, but that the books may show to have cost us something."""
        self._uncounted.add(round_id)
        self._remember(round_id, Decimal(0))

    def abandon(self, round_id: str) -> None:
        self._has_estimates = True
        self.watch(round_id)

    def booked(self, booked: Mapping[str, Any]) -> None:
        round_id, net = booked["roundId"], booked["net"]
        if round_id in self._nets:
            earlier, self._nets[round_id] = self._nets[round_id], net
            if round_id in self._uncounted:
                self._summary.net += net - earlier
            else:
                self._summary.correct_round(earlier, net)

    async def settle(self) -> None:
        """After the last round, gives the server's transactions a moment to correct the estimates."""
        give_up_at = time.monotonic() + SETTLE_SECONDS
        while self._has_estimates:
            try:
                listed = await self._sidecar.rounds(REMEMBERED_ROUNDS, {"tableId": self._table_id})
            except SidecarError as error:
                log.warning("The books could not be read at %r, so the net is an estimate: %s", self._table_id, error)
                return
            ours = [each for each in listed if each["roundId"] in self._nets]
            for each in ours:
                self.booked(each)
            self._has_estimates = any(each["netSource"] == "estimate" and each["state"] == "ended" for each in ours)
            if self._has_estimates:
                if time.monotonic() >= give_up_at:
                    log.warning("The server has not booked every round at %r: the net is an estimate", self._table_id)
                    return
                await asyncio.sleep(_SETTLE_PAUSE)

    def _remember(self, round_id: str, net: Decimal) -> None:
        self._nets[round_id] = net
        if len(self._nets) > REMEMBERED_ROUNDS:
            oldest = next(iter(self._nets))
            del self._nets[oldest]
            self._uncounted.discard(oldest)
