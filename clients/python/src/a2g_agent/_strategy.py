"""A strategy: a Python file with a ``decide``, run in this process as ``python FILE`` would run it."""

import ast
import contextlib
import os
import pickle
import sys
import traceback
import types
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from decimal import Decimal
from importlib.machinery import ModuleSpec, PathFinder
from pathlib import Path
from typing import Any, TextIO

from ._agent import MAX_NAME, RunSkipped, is_only_loading
from ._errors import SettingError
from ._model import Decision, Result
from ._transport import Event

SPAWNED_VARIABLE = "A2G_AGENT_LOADED_FILE"

_SETTING = "__a2g_setting__"


class LoadError(Exception):
    """The file cannot be played. The message is for the user, and names the file."""


@dataclass(frozen=True)
class Strategy:
    """Each function may give an awaitable, and ``decide`` may be any callable object."""

    path: Path
    decide: Callable[[Decision], Any]
    on_result: Callable[[Result], object] | None
    on_event: Callable[[Event], object] | None

    @property
    def name(self) -> str:
        return self.path.stem[:MAX_NAME]


def load(path: str | os.PathLike[str], settings: Mapping[str, object] | None = None) -> Strategy:
    """Runs the file, without its ``if __name__ == "__main__"`` block and up to any ``Agent.run()`` of its own.

    The file becomes this process's ``__main__``, as pickle and multiprocessing need, so a process loads one file.
    ``settings`` replace constants that it assigns at its top level. Raises :class:`LoadError`.
    """
    file, module = Path(path).absolute(), types.ModuleType("__main__")
    sys.modules["__main__"] = sys.modules["__mp_main__"] = module
    sys.path.insert(0, str(file.resolve().parent))
    sys.argv = [str(file)]
    # A spawned process runs the module that this names, which loads the file as here.
    module.__spec__ = ModuleSpec(f"{__package__}._spawned", None)
    os.environ[SPAWNED_VARIABLE] = pickle.dumps((str(file), dict(settings or {}))).hex()
    return load_into(module, path, settings or {})


def load_into(module: types.ModuleType, path: str | os.PathLike[str], settings: Mapping[str, object]) -> Strategy:
    """As :func:`load`, but the caller sets up the module, ``sys.path`` and ``sys.argv``."""
    file = Path(path).absolute()
    try:
        run(file, settings, vars(module))
    except LoadError:
        raise
    except SystemExit as stop:
        raise LoadError(f"{path} called sys.exit({stop.code!r}) while it was being loaded.") from None
    except SettingError as error:
        raise LoadError(f"{path} could not be loaded: {error}") from None
    except Exception as error:  # noqa: BLE001 - the user's own code
        frames = error.__traceback__
        while frames and frames.tb_frame.f_code.co_filename != str(file):
            frames = frames.tb_next
        trace = "".join(traceback.format_exception(type(error), error, frames))
        raise LoadError(f"{path} could not be loaded:\n{trace.rstrip()}") from None
    if not callable(decide := getattr(module, "decide", None)):
        raise LoadError(f"{path} has no decide(decision). Define it at the top level of the file.")
    return Strategy(file, decide, getattr(module, "on_result", None), getattr(module, "on_event", None))


def divert_output() -> TextIO:
    """Sends all later output to standard error, that of child processes and ``atexit`` too. Gives the real one."""
    sys.stdout.flush()
    output = os.fdopen(os.dup(1), "w", encoding=sys.stdout.encoding)
    os.dup2(2, 1)
    return output


def run(file: Path, settings: Mapping[str, object], names: dict[str, Any]) -> None:
    """Runs the file with ``names`` as its globals."""
    setter = _Setter(settings)
    tree = setter.visit(_NotMain().visit(ast.parse(file.read_bytes(), str(file))))
    if unknown := sorted(settings.keys() - setter.assigned):
        known = ", ".join(sorted(name for name in setter.assigned if name.isupper()) or sorted(setter.assigned))
        raise LoadError(f"{file.name} assigns no {unknown[0]} at its top level. It assigns {known or 'nothing'}.")
    names["__file__"] = str(file)
    if settings:
        names[_SETTING] = lambda name: _like(name, names[name], settings[name])
    loading = is_only_loading.set(True)
    try:
        with contextlib.suppress(RunSkipped), _neighbours_first(file, tree):
            exec(compile(ast.fix_missing_locations(tree), str(file), "exec", dont_inherit=True), names)
    finally:
        is_only_loading.reset(loading)


@contextlib.contextmanager
def _neighbours_first(file: Path, tree: ast.AST) -> Iterator[None]:
    """The file's own ``calendar.py`` comes before the standard one that the client has imported, as under Python.

    A neighbour with a ``decide`` is taken for a strategy, such as ``random.py``, and hides nothing.
    """
    imported = {alias.name for node in ast.walk(tree) if isinstance(node, ast.Import) for alias in node.names}
    imported |= {node.module or "" for node in ast.walk(tree) if isinstance(node, ast.ImportFrom)}
    hidden = {}
    for name in imported & sys.modules.keys() & sys.stdlib_module_names - set(sys.builtin_module_names):
        own = PathFinder.find_spec(name, [str(file.resolve().parent)])
        if own and own.origin and b"decide" not in Path(own.origin).read_bytes():
            hidden[name] = sys.modules.pop(name)
    try:
        yield
    finally:
        sys.modules.update(hidden)


class _NotMain(ast.NodeTransformer):
    """Makes each comparison of ``__name__`` come out as it does when the file is imported."""

    def visit_Compare(self, node: ast.Compare) -> ast.AST:
        node.left, *node.comparators = (
            ast.Constant("__a2g__") if isinstance(side, ast.Name) and side.id == "__name__" else side
            for side in (node.left, *node.comparators)
        )
        return self.generic_visit(node)


class _Setter(ast.NodeTransformer):
    """Follows each top-level assignment of a setting's name with one of the setting."""

    def __init__(self, settings: Mapping[str, object]) -> None:
        self._settings = settings
        self.assigned: set[str] = set()

    def visit(self, node: ast.AST) -> Any:
        if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef | ast.expr):
            return node
        if isinstance(node, ast.If) and ast.unparse(node.test) == "'__a2g__' == '__main__'":
            node.orelse = self.generic_visit(ast.Module(node.orelse, [])).body  # type: ignore[attr-defined]
            return node
        if not isinstance(node, ast.Assign | ast.AnnAssign) or node.value is None:
            return self.generic_visit(node)
        # A later LIMIT = LIMIT * 2 depends on the constant, and is not the constant.
        names = _names(node, ast.Store) - (_names(node.value, ast.Load) & self.assigned) - _names(node.value, ast.Store)
        self.assigned |= names
        lines = (f"{name} = {_SETTING}({name!r})" for name in sorted(names & self._settings.keys()))
        return [node, *(ast.increment_lineno(ast.parse(line), node.lineno - 1).body[0] for line in lines)]


def _names(tree: ast.AST, use: type[ast.expr_context]) -> set[str]:
    return {node.id for node in ast.walk(tree) if isinstance(node, ast.Name) and isinstance(node.ctx, use)}


def _like(name: str, constant: object, setting: object) -> object:
    """The setting in the constant's type, since a float cannot be multiplied by a Decimal, for one."""
    if isinstance(constant, bool) and isinstance(setting, str):  # as text, "no" would count as true
        raise LoadError(f"{name} is {constant} in the file, so set it to True or False, and not to {setting!r}.")
    is_number = isinstance(setting, int | float | Decimal) and not isinstance(setting, bool)
    if is_number and type(constant) in (Decimal, float, str):
        return type(constant)(str(setting))  # type: ignore[call-arg]
    if isinstance(setting, Decimal) and type(constant) is int and setting == int(setting):
        return int(setting)
    return Path(setting) if isinstance(setting, str) and isinstance(constant, Path) else setting
