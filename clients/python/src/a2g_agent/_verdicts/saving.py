"""The folder of ``--out``: deals.csv has a line for each deal, and run.json says what was played."""

import contextlib
import csv
import hashlib
import json
import os
import time
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from .._json import to_json
from .._llm import transcript
from .._lock import LockedError, lock
from . import games
from .plan import Entrant, Options, Row, RunError
from .scores import Deal, Scores

_VERSION = 1
_FIGURES = ("net", "luck", "errors", "refusals", "timeouts")


def saved_seed(folder: str | os.PathLike[str]) -> int | None:
    seed: int | None = _read(Path(folder) / "run.json").get("seed")
    return seed


@contextlib.contextmanager
def saving(folder: str | os.PathLike[str], scores: Scores) -> Iterator["Saved"]:
    with contextlib.ExitStack() as held:
        try:
            lock(held, "folder", Path(folder).resolve().as_uri())
        except LockedError:
            raise RunError(f"Another run is writing to {folder}. Wait for it, or give --out another folder.") from None
        yield held.enter_context(contextlib.closing(Saved(folder, scores)))


class Saved:
    """Adds the folder's deals to the scores, and then appends to it."""

    def __init__(self, folder: str | os.PathLike[str], scores: Scores) -> None:
        self._run, deals = Path(folder) / "run.json", Path(folder) / "deals.csv"
        self._scores = scores
        self._saved_at = 0.0
        self._settings = _settings(scores.options, [score.entrant for score in scores.of])
        self._columns = (*_FIGURES, *games.groupings(scores.options.game))
        header = ["deal", *(f"{seat}_{column}" for seat in _seat_names(scores) for column in self._columns)]
        earlier = _read(self._run)
        if not earlier and deals.exists():
            raise RunError(f"{folder} has a deals.csv and no run.json. Give --out another folder.")
        self._helpers: dict[str, str] = {}
        try:
            self._run.parent.mkdir(parents=True, exist_ok=True)
            # A run that failed before its first deal has nothing to keep, so the mended one takes its place.
            is_new = not _has_deals(deals)
            if not is_new:
                self._check(earlier)
                self._load(deals, header)
                self._restore(earlier)
            self._write_run()
            self._file = deals.open("w" if is_new else "a", encoding="utf-8", newline="")
        except OSError as error:
            raise RunError(f"--out cannot be written: {error}") from None
        self._csv = csv.writer(self._file, lineterminator="\n")
        if is_new:
            self._csv.writerow(header)

    def add(self, deal: Deal) -> None:
        cells = (cell for row in deal for cell in (*row[: len(_FIGURES)], *row.groups))
        self._csv.writerow([self._scores.rounds, *cells])

    def add_exchanges(self, entrant: int, exchanges: Sequence[Mapping[str, Any]]) -> None:
        if exchanges:
            transcript.append(self._run.parent, ({"entrant": _letters(entrant), **each} for each in exchanges))

    def add_helpers(self, files: Iterable[str]) -> None:
        for file in files:
            with contextlib.suppress(OSError):  # it may be on a cluster's worker alone
                self._helpers.setdefault(file, _digest(Path(file)))

    def flush(self) -> None:
        self._file.flush()
        if time.monotonic() - self._saved_at > 1:
            self._write_run()

    def close(self) -> None:
        self._file.close()
        self._write_run()

    def _check(self, earlier: Any) -> None:
        another = f"{self._run.parent} holds another run"
        if changed := [key for key, value in self._settings.items() if earlier.get(key) != value]:
            raise RunError(f'{another}: see "{changed[0]}" in its run.json. Give --out another folder.')
        self._helpers = earlier.get("helpers", {})
        for file, digest in self._helpers.items():
            if Path(file).is_file() and _digest(Path(file)) != digest:
                raise RunError(f"{another}: {file} has changed since. Give --out another folder.")

    def _load(self, path: Path, header: Sequence[str]) -> None:
        with path.open("r+b") as file:
            number = whole = 0
            for number, line in enumerate(file):
                if not line.endswith(b"\n"):  # the run was killed while it wrote this line
                    file.truncate(whole)
                    break
                whole += len(line)
                try:
                    [cells] = csv.reader([line.decode("utf-8-sig")])
                    if number and cells:
                        self._scores.add(self._deal(cells, len(header)))
                    elif not number and cells != header:
                        raise ValueError("it has other columns")
                except (ValueError, csv.Error) as error:
                    raise RunError(f"Line {number + 1} of {path} cannot be read: {error}. Mend or cut it.") from None

    def _deal(self, cells: Sequence[str], width: int) -> Deal:
        if len(cells) != width or cells[0] != str(self._scores.rounds + 1):
            raise ValueError(f"it should be deal {self._scores.rounds + 1}, in {width} cells")
        rows = []
        for start in range(1, width, len(self._columns)):
            net, luck, errors, refusals, timeouts, *groups = cells[start : start + len(self._columns)]
            rows.append(Row(float(net), float(luck), int(errors), int(refusals), int(timeouts), groups, ()))
        return rows

    def _restore(self, earlier: Any) -> None:
        for number, answers in earlier.get("largestDifferences", {}).items():
            if int(number) <= self._scores.rounds:
                self._scores.keep(int(number), answers)
        for score, counters in zip(self._scores.of, earlier.get("counters", ()), strict=False):
            score.counters.update(counters)

    def _write_run(self) -> None:
        state = {"counters": [s.counters for s in self._scores.of], "largestDifferences": self._scores.largest()}
        draft = self._run.with_suffix(".tmp")
        draft.write_text(json.dumps(self._settings | {"helpers": self._helpers} | state, indent=1), encoding="utf-8")
        draft.replace(self._run)
        self._saved_at = time.monotonic()


def _has_deals(path: Path) -> bool:
    if not path.exists():
        return False
    with path.open("rb") as file:
        return bool(file.readline() and file.readline())


def _digest(path: Path) -> str:
    return hashlib.sha256(path.read_bytes()).hexdigest()


def _read(path: Path) -> Any:
    try:
        run = json.loads(path.read_bytes()) if path.exists() else {}
    except (OSError, ValueError) as error:
        raise RunError(f"{path} cannot be read: {error}. Give --out another folder.") from None
    if run != {} and not (isinstance(run, dict) and run.get("version") == _VERSION):
        raise RunError(f"{path} is not a run that this client can go on with. Give --out another folder.")
    return run


def _settings(options: Options, entrants: Sequence[Entrant]) -> dict[str, Any]:
    """All that must be the same for a run to go on."""
    files = [
        {
            "column": _letters(number),
            "name": entrant.name,
            "settings": {name: repr(value) for name, value in entrant.settings.items()},
            "sha256": _digest(entrant.path),
        }
        for number, entrant in enumerate(entrants)
    ]
    table = json.loads(to_json(options.table()))
    return {"version": _VERSION, "game": options.game, "seed": table.pop("seed"), "table": table, "files": files}


def _seat_names(scores: Scores) -> list[str]:
    if not scores.options.head_to_head:
        return [_letters(number) for number in scores.seats]
    return [
        f"{_letters(lineup[seat])}_vs_{_letters(lineup[1 - seat])}_seat{seat}"
        for lineup in scores.lineups
        for seat in (0, 1)
    ]


def _letters(number: int) -> str:
    """a to z, then aa, as a spreadsheet names its columns."""
    return (_letters(number // 26 - 1) if number >= 26 else "") + chr(ord("a") + number % 26)
