"""What the larger examples share: their arguments, and what they print."""

import argparse
import contextlib
import sys
from collections.abc import Iterator

from a2g_agent import Result, SidecarError


def parser(description: str | None) -> argparse.ArgumentParser:
    arguments = argparse.ArgumentParser(description=description)
    arguments.add_argument("--rounds", type=_count, default=10, help="default 10; 0 plays until stopped")
    return arguments


def show(result: Result) -> None:
    print(f"{result.table_id}: {result.net:+}", flush=True)


@contextlib.contextmanager
def short_errors() -> Iterator[None]:
    """Ends with the sidecar's own explanation, and no stack trace."""
    try:
        yield
    except SidecarError as error:
        sys.exit(str(error))


def _count(text: str) -> int:
    if not text.strip().isdecimal():
        raise argparse.ArgumentTypeError("must be a whole number, 0 or more")
    return int(text)
