"""One run: it splits the deals into shares, scores them in order as they come, and says when to stop."""

import contextlib
import os
import queue
import threading
import uuid
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import Executor, Future, ThreadPoolExecutor, wait
from dataclasses import replace

from .._errors import log
from .._signals import on_first_signal
from .estimates import next_look
from .plan import News, Orders, Row, Share
from .processes import listeners, play_share
from .saving import Saved
from .scores import Scores

MAX_PROCESSES = 64
"""A run that needs more at once plays its lineups in turn."""

_WAIT_SECONDS = 0.1
_LARGEST_BLOCK = 4000
_FIRST_STAGE = 2000


class Run:
    def __init__(self, scores: Scores, saved: Saved | None, keeps_answers: bool) -> None:
        self.stopped_by = "rounds"
        self.stop_reason: str | None = None
        self.is_over = False
        self._id = uuid.uuid4().hex
        self._scores = scores
        self._options = options = scores.options
        self._saved = saved
        self._keeps_answers = keeps_answers
        self._is_all_at_once = not options.executor and len(scores.seats) * options.jobs <= MAX_PROCESSES
        self._last = options.most_rounds
        self._look = 0
        self._lanes = 1
        self._lineups: list[int] = []
        """For each share, by its number, the lineup that plays it."""
        self._inbox: queue.SimpleQueue[tuple[Share, News] | None] = queue.SimpleQueue()
        self._rows: list[dict[int, Row]] = [{} for _ in scores.seats]
        self._changed = threading.Condition()
        self._counted: dict[tuple[int, int], Mapping[str, float]] = {}
        self._complaints: set[tuple[int, str]] = set()

    def play(self) -> None:
        self._show_progress()
        while self._look <= self._scores.rounds:
            self._look = next_look(self._look)
        if self._scores.rounds > 1:
            self._judge()
        threads = MAX_PROCESSES if self._is_all_at_once else os.cpu_count()
        listeners[os.getpid(), self._id] = self
        try:
            with on_first_signal(lambda: self._end("interrupt")), ThreadPoolExecutor(threads) as own:
                for deals in self._stages():
                    self._play(self._options.executor or own, deals)
        finally:
            del listeners[os.getpid(), self._id]

    def hear(self, share: Share, news: News) -> Orders:
        """Called on the share's thread."""
        with self._changed:
            self._count(share, news)
            self._lanes = max(self._lanes, news.lanes)
            if self._saved:  # here, so that those of deals which are never scored are kept too
                for entrant, report in zip(self._entrants(share), news.reports, strict=True):
                    self._saved.add_exchanges(entrant, report.exchanges)
            self._inbox.put((share, news))
            if news.is_waiting:
                self._changed.wait_for(lambda: self.is_over or news.next_deal <= self._horizon(), _WAIT_SECONDS)
            elsewhere = [
                {
                    name: total - report.counters.get(name, 0)
                    for name, total in self._scores.of[entrant].counters.items()
                }
                for entrant, report in zip(self._entrants(share), news.reports, strict=True)
            ]
            return Orders(self._horizon(), elsewhere, self.is_over)

    def _stages(self) -> Iterator[range]:
        """Shares that wait their turn, or play elsewhere, hold up the scores. So those are kept short at first."""
        while not self.is_over and (done := self._scores.rounds) < self._last:
            is_staged = not self._is_all_at_once and self._options.jobs > 1
            size = max(done, _FIRST_STAGE * self._options.jobs) if is_staged else self._last
            yield range(done + 1, min(self._last, done + size) + 1)

    def _play(self, executor: Executor, deals: range) -> None:
        pending: dict[Future[list[News]], Share] = {}
        try:
            for share in self._shares(deals):
                future = executor.submit(play_share, share)
                pending[future] = share
                future.add_done_callback(lambda _: self._inbox.put(None))
            while not self.is_over and (pending or not self._inbox.empty()):
                with contextlib.suppress(queue.Empty):
                    if heard := self._inbox.get(timeout=_WAIT_SECONDS):
                        self._take(*heard)
                for future in [future for future in pending if future.done()]:
                    share = pending.pop(future)
                    for news in future.result():
                        self.hear(share, news)
                self._score()
        except BaseException:
            self.is_over = True
            raise
        finally:
            running = [future for future in pending if not future.cancel()]
            if isinstance(executor, ThreadPoolExecutor):  # only a share in this process hears that the run is over
                wait(running)

    def _shares(self, deals: range) -> Iterator[Share]:
        options = self._options
        portable = replace(options, executor=None, on_progress=None, out=None)
        blocks = list(_blocks(deals, options.jobs, options.lanes or 1))
        jobs, earlier = min(options.jobs, len(blocks)), [dict(score.counters) for score in self._scores.of]
        for job in range(jobs):
            for number, lineup in enumerate(self._scores.lineups):
                self._lineups.append(number)
                yield Share(
                    run_id=self._id,
                    number=len(self._lineups) - 1,
                    count=options.jobs * len(self._scores.lineups),
                    entrants=[self._scores.of[entrant].entrant for entrant in lineup],
                    blocks=blocks[job :: options.jobs],
                    options=portable,
                    keeps_answers=self._keeps_answers,
                    has_groups=bool(options.by or options.out),
                    keeps_exchanges=bool(options.out),
                    earlier=[earlier[entrant] for entrant in lineup],
                    processes=jobs * len(self._scores.of[0].places),
                )

    def _entrants(self, share: Share) -> Sequence[int]:
        return self._scores.lineups[self._lineups[share.number]]

    def _horizon(self) -> float:
        """Keeps a quick strategy near a slow one, so that little is played in vain when the run stops."""
        if not self._is_all_at_once:  # the slow one may not have started
            return float("inf")
        done = self._scores.rounds
        return min(self._last, done + done // 4 + self._options.jobs * max(50, 4 * self._lanes))

    def _count(self, share: Share, news: News) -> None:
        for seat, (entrant, report) in enumerate(zip(self._entrants(share), news.reports, strict=True)):
            if report.counters != (before := self._counted.get((share.number, seat), {})):
                score = self._scores.of[entrant]
                counters = Counter(score.counters)  # a new one, since another thread may be saving the old
                counters.subtract(before)
                counters.update(report.counters)
                score.counters, self._counted[share.number, seat] = counters, report.counters

    def _take(self, share: Share, news: News) -> None:
        first_place = self._lineups[share.number] * len(share.entrants)
        for seat, (entrant, report) in enumerate(zip(self._entrants(share), news.reports, strict=True)):
            self._rows[first_place + seat] |= report.rows
            if self._saved:
                self._saved.add_helpers(report.helpers)
            for kind, complaint in report.complaints.items():
                if (entrant, kind) not in self._complaints:
                    self._complaints.add((entrant, kind))
                    log.warning("%s: %s", share.entrants[seat].label, complaint)
            if report.stop_reason is not None and (end := min([news.next_deal, *report.unscored])) <= self._last:
                self._last = end - 1
                self.stopped_by, self.stop_reason = "strategy", f"{share.entrants[seat].label}: {report.stop_reason}"

    def _score(self) -> None:
        scores = self._scores
        while not self.is_over and all(scores.rounds + 1 in rows for rows in self._rows):
            deal = [rows.pop(scores.rounds + 1) for rows in self._rows]
            scores.add(deal)
            if self._saved:
                self._saved.add(deal)
            if scores.rounds == self._look:
                self._look = next_look(self._look)
                self._judge()
        if self.stopped_by == "strategy" and scores.rounds >= self._last:
            self.is_over = True
        with self._changed:
            self._changed.notify_all()
        if self._saved:
            self._saved.flush()
        self._show_progress()

    def _show_progress(self) -> None:
        if self._options.on_progress:
            self._options.on_progress(self._options.seed or 0, self._scores.rounds, self._last)

    def _judge(self) -> None:
        if self._options.until_decided and (reason := self._scores.settled()):
            self._end(reason)

    def _end(self, reason: str) -> None:
        if not self.is_over:
            self.stopped_by, self.stop_reason, self.is_over = reason, None, True


def _blocks(deals: range, jobs: int, lanes: int) -> Iterator[range]:
    """The jobs take them in turn. They start small, since a run that stops loses those that follow a gap."""
    start = deals.start
    while start < deals.stop:
        size = max(10, 2 * lanes, min(_LARGEST_BLOCK, (start - deals.start) // (8 * jobs)))
        size = len(deals) if jobs == 1 else min(size, -(-len(deals) // jobs))
        yield range(start, min(start + size, deals.stop))
        start += size
