"""The process of one strategy file. It speaks with its parent in pickles, over its standard input and output."""

import contextlib
import os
import pickle
import signal
import sys
from typing import IO, Any

from .._counters import process_run
from .._errors import SidecarError
from .._strategy import LoadError, load
from .calls import Calls, numpy_seeder, seed_random
from .dealing import Dealer
from .plan import RunError, Share
from .seat import Seat


class Channel:
    def __init__(self, incoming: IO[bytes], outgoing: IO[bytes]) -> None:
        self._incoming, self._outgoing = incoming, outgoing

    def send(self, message: object) -> None:
        self._outgoing.write(pickle.dumps(message))
        self._outgoing.flush()

    def receive(self) -> Any:
        return pickle.load(self._incoming)

    def ask(self, message: object) -> Any:
        self.send(message)
        return self.receive()


def main() -> None:
    """Its last message is None, or the error that ended it."""
    channel = _take_standard_streams()
    signal.signal(signal.SIGINT, signal.default_int_handler)
    with contextlib.suppress(EOFError, BrokenPipeError, KeyboardInterrupt):  # the parent has gone, or wants no more
        channel.send(_play(channel, *channel.receive()))


def _play(channel: Channel, share: Share, number: int) -> Exception | None:
    entrant, calls = share.entrants[number], Calls(share.options.timeout)
    try:
        process_run.url, process_run.token = share.options.url, share.options.token
        process_run.earlier, process_run.processes = share.earlier[number], share.processes
        sys.meta_path.insert(0, numpy_seeder)
        seed_random(str(share.options.seed))
        seat = Seat(load(entrant.path, entrant.settings), share, number, calls)
        if len(share.entrants) == 1:
            Dealer(share, [seat], channel.ask).play()
        else:
            _serve(channel, seat)
    except LoadError as error:
        return RunError(str(error))
    except SidecarError as error:
        return error
    except SystemExit as stop:
        return RunError(f"{entrant.label} ended the run with sys.exit({stop.code!r}).")
    finally:
        calls.close()
    return None


def _serve(channel: Channel, seat: Seat) -> None:
    """Head to head, the parent deals."""
    while request := channel.receive():
        items, elsewhere = request
        seat.hear(elsewhere)
        seat.take(items)
        channel.send((seat.moves(), seat.report()))


def _take_standard_streams() -> Channel:
    """What the file prints then goes to standard error, even from C or from a process of its own."""
    ours = os.dup(0), os.dup(1)

    def blank(*descriptors: int) -> None:
        with open(os.devnull, "r+b") as nothing:  # noqa: PTH123
            for descriptor in descriptors:
                os.dup2(nothing.fileno(), descriptor)

    blank(0)
    os.dup2(2, 1)
    sys.stdout.reconfigure(line_buffering=True)  # type: ignore[union-attr]
    if hasattr(os, "register_at_fork"):  # a pool that the file forks must not hide this process's end
        os.register_at_fork(after_in_child=lambda: blank(*ours))
    return Channel(os.fdopen(ours[0], "rb"), os.fdopen(ours[1], "wb"))
