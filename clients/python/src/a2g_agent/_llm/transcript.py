"""prompts.jsonl in the folder of ``--out``: a line for each prompt to a model, with its reply."""

import json
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

_VERSION = 1


def append(folder: Path, exchanges: Iterable[Mapping[str, Any]]) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    with (folder / "prompts.jsonl").open("a", encoding="utf-8") as file:
        file.writelines(json.dumps({"version": _VERSION, **exchange}) + "\n" for exchange in exchanges)
