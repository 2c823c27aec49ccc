"""One run of an agent: a seat for each table, and the one event stream that feeds them."""

import asyncio
import contextlib
from collections.abc import Mapping, Sequence

from ._callbacks import Callbacks
from ._calls import Caller
from ._errors import SidecarError, log
from ._lobby import Table
from ._seat import Plan, Seat
from ._sidecar import Sidecar
from ._summary import Summary
from ._user_thread import UserThread

_LAST_EVENTS_SECONDS = 5


async def play(tables: Sequence[Table], plan: Plan, sidecar: Sidecar, summary: Summary, user: UserThread) -> None:
    stop = user.stopping
    seats = {table.id: Seat(table, plan, sidecar, summary, user) for table in tables}
    callbacks = Callbacks("the sidecar", summary, Caller(user, plan.threads))
    playing = {asyncio.create_task(seat.play()): seat for seat in seats.values()}
    reading = asyncio.create_task(_read_events(sidecar, seats, plan, callbacks))
    stopped = asyncio.create_task(stop.wait())
    try:
        while (running := [task for task in playing if not task.done()]) and not stop.is_set():
            done, _ = await asyncio.wait([stopped, reading, *running], return_when=asyncio.FIRST_COMPLETED)
            if any(task.exception() for task in done):  # the other tables still get to finish their rounds
                stop.set()
        if reading.done():
            reading.result()
        await asyncio.gather(*(_stop(seat, task) for task, seat in playing.items() if seat.may_be_seated))
        for task in playing:
            if task.done():
                task.result()
        await asyncio.gather(callbacks.finish(), *(seat.tally.settle() for seat in seats.values()))
    finally:
        callbacks.close()
        tasks = [stopped, reading, *playing]
        for each in tasks:
            each.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)


async def _read_events(sidecar: Sidecar, seats: Mapping[str, Seat], plan: Plan, callbacks: Callbacks) -> None:
    only_table = next(iter(seats)) if len(seats) == 1 else None
    standing = None
    async with contextlib.aclosing(sidecar.events(only_table)) as events:
        async for event in events:
            if "tableId" in event.data:
                seat = seats.get(event.data["tableId"])
                if seat and not seat.is_done:
                    await seat.events.put(event)
                continue
            callbacks.add("on_event", plan.on_event, event)
            if event.name == "status":  # it changes with every stake, which is no news to a seat
                earlier, standing = standing, [event.data.get(key) for key in ("state", "paused", "walletAddress")]
                if earlier == standing:
                    continue
            elif event.name != "gap":
                log.warning("%s: %r", event.name, dict(event.data))
                continue
            for seat in seats.values():
                if not seat.is_done:
                    await seat.events.put(event)


async def _stop(seat: Seat, playing: asyncio.Task[None]) -> None:
    """The seat plays on until the sidecar has left its table."""
    try:
        await seat.leave_after_round()
        await asyncio.wait([playing], timeout=_LAST_EVENTS_SECONDS)
    except SidecarError as error:
        log.warning("Could not finish the round before leaving: %s", error)
