"""A Python file with a ``decide``."""

import contextlib
import importlib.machinery
import importlib.util
import sys
import traceback
import uuid
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import click

from .._agent import RunSkipped, is_only_loading
from .._model import Decision, Result
from .._transport import Event

MAX_NAME = 64

_modules_before: dict[Path, set[str]] = {}
"""For the folder of the latest file, the modules that were imported before it."""


@dataclass(frozen=True)
class Strategy:
    path: Path
    decide: Callable[[Decision], Any]
    on_result: Callable[[Result], object] | None
    on_event: Callable[[Event], object] | None

    @property
    def name(self) -> str:
        return self.path.stem[:MAX_NAME]

    @classmethod
    def load(cls, path: Path) -> "Strategy":
        """Runs the file as a module, up to any ``Agent.run()`` of its own. Two files share no state."""
        folder, name = path.resolve().parent, f"a2g_strategy_{uuid.uuid4().hex}"
        loader = importlib.machinery.SourceFileLoader(name, str(path))
        module = importlib.util.module_from_spec(importlib.machinery.ModuleSpec(name, loader, origin=str(path)))
        module.__file__ = str(path)
        _forget_neighbours()
        sys.modules[name] = module
        _modules_before[folder], arguments = set(sys.modules), sys.argv
        sys.path.insert(0, str(folder))
        sys.argv, loading = [str(path)], is_only_loading.set(True)
        try:
            with contextlib.suppress(RunSkipped), contextlib.redirect_stdout(sys.stderr):
                # From the source, since cached bytecode can miss an edit made within the same second.
                exec(loader.source_to_code(path.read_bytes(), str(path)), vars(module))
        except Exception as error:  # noqa: BLE001 - the user's own code
            frames = error.__traceback__ and error.__traceback__.tb_next
            trace = "".join(traceback.format_exception(type(error), error, frames))
            raise click.ClickException(f"{path} could not be loaded:\n{trace.rstrip()}") from None
        finally:
            is_only_loading.reset(loading)
            sys.argv = arguments
        if not callable(decide := getattr(module, "decide", None)):
            raise click.ClickException(f"{path} has no decide(decision). Define it at the top level of the file.")
        return cls(path, decide, getattr(module, "on_result", None), getattr(module, "on_event", None))


def _forget_neighbours() -> None:
    """So that the next file imports its own helpers, though they have the same names as the last file's."""
    for folder, earlier in _modules_before.items():
        sys.path.remove(str(folder))
        for name in set(sys.modules) - earlier:
            top = name.partition(".")[0]
            if top not in earlier and ((folder / f"{top}.py").is_file() or (folder / top).is_dir()):
                del sys.modules[name]
    _modules_before.clear()
