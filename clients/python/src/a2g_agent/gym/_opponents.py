"""The opponents of a policy. Their files run in the trainer's process, each as a module of its own."""

import contextlib
import os
import sys
import types
import uuid
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeAlias

from .._model import Decision
from .._strategy import LoadError, Strategy, load_into

Opponent: TypeAlias = str | os.PathLike[str] | Callable[[Decision], Any]

_modules_before: dict[Path, set[str]] = {}
"""For the folder of the latest file, the modules that were imported before it."""


def load_opponent(opponent: Opponent) -> Strategy:
    if callable(opponent):
        return Strategy(Path(), opponent, None, None)
    folder, module = Path(opponent).resolve().parent, types.ModuleType(f"a2g_strategy_{uuid.uuid4().hex}")
    _forget_neighbours()
    sys.modules[module.__name__] = module
    _modules_before[folder] = set(sys.modules)
    sys.path.insert(0, str(folder))
    arguments, sys.argv = sys.argv, [str(opponent)]
    try:
        with contextlib.redirect_stdout(sys.stderr):
            return load_into(module, opponent, {})
    except LoadError as error:
        raise ValueError(str(error)) from None
    finally:
        sys.argv = arguments


def _forget_neighbours() -> None:
    """So that the next file imports its own helpers, though they have the same names as the last file's."""
    for folder, earlier in _modules_before.items():
        with contextlib.suppress(ValueError):  # the trainer may have set its path back
            sys.path.remove(str(folder))
        for name in set(sys.modules) - earlier:
            top = name.partition(".")[0]
            if top not in earlier and ((folder / f"{top}.py").is_file() or (folder / top).is_dir()):
                del sys.modules[name]
    _modules_before.clear()
