"""Notes that the sidecar will take, so that no note costs a move."""

import json
import re
from collections.abc import Mapping
from decimal import Decimal

from ._json import plain, to_json

MAX_NOTE_BYTES = 8 << 10
CUT_MARK = " [cut]"

_MAX_DEPTH = 20
_MAX_DIGITS = 50
_ESCAPE = re.compile(r"\\\\|\\u([0-9a-f]{4})")


def safe_note(note: object) -> object:
    """The note as JSON of up to 8 KiB. A part that JSON cannot hold becomes text. A longer note is cut, as text."""
    try:
        safe = _Copier().copy(note, ())
        text = to_json(safe)
        if _size(text) <= MAX_NOTE_BYTES:
            return safe
        return _cut(safe if isinstance(safe, str) else _ESCAPE.sub(_unescaped, text))
    except Exception:  # noqa: BLE001 - a mapping or an array of the user's may raise anything
        return _cut(_text(note))


def with_text(fields: Mapping[str, object], name: str, text: str) -> dict[str, object]:
    """The fields and as much of the text as a note has room for, so that the note stays an object."""
    return {**fields, name: _cut(text, MAX_NOTE_BYTES - _size(to_json({**fields, name: ""})))}


class _Copier:
    def __init__(self) -> None:
        self._room = MAX_NOTE_BYTES
        """Each value takes a byte at least, so those after this many would be cut in any case."""

    def copy(self, value: object, parents: tuple[int, ...]) -> object:
        self._room -= 1
        if id(value) in parents or len(parents) > _MAX_DEPTH:
            return CUT_MARK.strip()
        parents, value = (*parents, id(value)), plain(value)
        if value is None or isinstance(value, bool):
            return value
        if isinstance(value, str):
            return _whole_characters(value[: MAX_NOTE_BYTES + 1])
        if isinstance(value, int | float | Decimal):
            number = Decimal(float.__repr__(value) if isinstance(value, float) else value)
            fits = number.is_finite() and max(len(number.as_tuple().digits), abs(number.adjusted())) <= _MAX_DIGITS
            return number if fits else _text(value)
        if isinstance(value, Mapping):
            return {_text(key): self.copy(item, parents) for key, item in value.items() if self._room > 0}
        if isinstance(value, list | tuple):
            return [self.copy(item, parents) for item in value[:MAX_NOTE_BYTES] if self._room > 0]
        return _text(value)


def _text(value: object) -> str:
    try:
        return _whole_characters(str(value))
    except Exception:  # noqa: BLE001 - the user's own __str__
        return f"<{type(value).__name__}>"


def _whole_characters(text: str) -> str:
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def _unescaped(escape: re.Match[str]) -> str:
    return chr(code) if escape[1] and (code := int(escape[1], 16)) >= ord(" ") else escape[0]


def _size(text: str) -> int:
    """As the sidecar counts it: in UTF-8, where ``to_json`` escapes all but ASCII."""
    return len(_whole_characters(_ESCAPE.sub(_unescaped, text)).encode()) if "\\u" in text else len(text)


def _cut(text: str, room: int = MAX_NOTE_BYTES) -> str:
    kept, mark = _whole_characters(text[:MAX_NOTE_BYTES]), "" if len(text) <= MAX_NOTE_BYTES else CUT_MARK
    while (excess := _size(json.dumps(kept + mark)) - room) > 0 and kept:
        kept, mark = kept[: -max(1, excess // 6)], CUT_MARK  # a character takes up to 6 bytes
    return kept + mark
