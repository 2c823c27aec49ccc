"""One arena's deals, handed out in order as episodes to some environments."""

from collections.abc import Callable, Sequence

from .._model import Answer, Decision
from ._encoding import Encoding
from ._tables import FullTables, News, QuickTables

FRESH = -1
"""In place of an action: begin the next episode."""


class Run:
    def __init__(self, tables: QuickTables | FullTables, encoding: Encoding, envs: range, first_deal: int) -> None:
        self._tables = tables
        self._encoding = encoding
        self._envs = envs
        self._first_deal = first_deal

    def restart(self, seed: int) -> None:
        self._deals = dict.fromkeys(self._envs, 0)
        """Each environment's deal, or 0 between episodes."""
        self._next_deal = self._first_deal
        self._asked: dict[int, Decision] = {}
        self._ended: dict[int, tuple[float, float]] = {}
        self._abandoned: set[int] = set()
        self._unsent: dict[str, Answer] = {}
        self._take(self._tables.open(seed))

    def begin(self, actions: Sequence[int | None]) -> None:
        """Starts a step, which ``finish`` waits for."""
        deals, asked, answer = self._deals, self._asked, self._encoding.answer
        for env, deal in deals.items():
            if (action := actions[env]) == FRESH:
                if deal and not self._ended.pop(deal, None):
                    self._abandoned.add(deal)
                    self._unsent[asked.pop(deal).id] = None
                deals[env] = self._next_deal
                self._next_deal += 1
            elif action is not None and deal in asked:
                decision = asked.pop(deal)
                self._unsent[decision.id] = answer(decision, action)
        self._reply = self._send()

    def finish(self, actions: Sequence[int | None]) -> list[tuple[int, float, float]]:
        """Gives (environment, net, luck) for each episode that an action ended."""
        while self._reply:
            self._take(self._reply())
            self._reply = self._send()
        ends = []
        for env, deal in self._deals.items():
            if deal in self._ended and actions[env] not in (None, FRESH):
                ends.append((env, *self._ended.pop(deal)))
                self._deals[env] = 0
        return ends

    def decisions(self) -> list[Decision | None]:
        return list(map(self._asked.get, self._deals.values()))

    def _send(self) -> Callable[[], News] | None:
        """Sends nothing once every environment has a decision or a result."""
        if all(not deal or deal in self._asked or deal in self._ended for deal in self._deals.values()):
            return None
        answers, self._unsent = self._unsent, {}
        return self._tables.send(answers)

    def _take(self, news: News) -> None:
        stake, abandoned = self._encoding.stake, self._abandoned
        for deal, decision in news[0]:
            if deal in abandoned:
                self._unsent[decision.id] = None
            elif stake and (answer := stake(decision)) is not None:
                self._unsent[decision.id] = answer
            else:
                self._asked[deal] = decision
        for deal, net, luck in news[1]:
            self._asked.pop(deal, None)  # a game may withdraw its request
            if deal in abandoned:
                abandoned.remove(deal)
            else:
                self._ended[deal] = net, luck
