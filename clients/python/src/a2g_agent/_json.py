"""JSON whose numbers keep their digits. The standard encoder cannot write a Decimal as a number."""

import json
import warnings
from collections.abc import Mapping
from decimal import Context, Decimal
from typing import Any

_FLOAT_DIGITS = 15  # a literal of up to this many digits survives being a float
_WITHOUT_NOISE = Context(prec=12)
_MAX_PLAIN_EXPONENT = 100


_DECODER = json.JSONDecoder(parse_float=Decimal, parse_int=Decimal)


def from_json(text: str | bytes) -> Any:
    """Parses JSON. Every number becomes a Decimal, so an amount's type never depends on whether it is whole."""
    if isinstance(text, str):
        return _DECODER.decode(text)
    return json.loads(text, parse_float=Decimal, parse_int=Decimal)


def to_json(value: object) -> str:
    """Writes JSON, each Decimal with exactly its digits, and ``0.1 + 0.2`` as ``0.3``."""
    value = plain(value)
    if isinstance(value, float):
        value = _meant_by(value)
    if isinstance(value, Decimal):
        if not value.is_finite():
            raise ValueError(f"{value} is not a number that JSON can hold")
        return format(value, "f") if abs(value.adjusted()) <= _MAX_PLAIN_EXPONENT else str(value)
    if isinstance(value, Mapping):
        return "{" + ",".join(f"{json.dumps(str(key))}:{to_json(item)}" for key, item in value.items()) + "}"
    if isinstance(value, list | tuple):
        return "[" + ",".join(map(to_json, value)) + "]"
    return json.dumps(value)


def plain(value: Any) -> Any:
    """A numpy array as a list, and a numpy scalar as Python's own. Anything else stays as it is."""
    if not hasattr(getattr(value, "dtype", None), "kind") or not hasattr(value, "ndim"):
        return value
    if value.ndim:
        return list(value)
    # By its shortest digits, since float32(0.1) widens to 0.10000000149.
    return float(str(value)) if value.dtype.kind == "f" else value.item()


def _meant_by(value: float) -> Decimal:
    """The short decimal that a float misses only by rounding noise, or else the float as Python prints it."""
    printed = Decimal(float.__repr__(value))
    if len(printed.as_tuple().digits) <= _FLOAT_DIGITS:
        return printed
    short = printed.normalize(_WITHOUT_NOISE)
    if short == printed or len(short.as_tuple().digits) > _WITHOUT_NOISE.prec - 3:
        return printed
    warnings.warn(
        "A float with rounding noise, as in 0.1 + 0.2, was sent as the short decimal beside it. "
        'Use Decimal("0.1") for amounts.',
        stacklevel=1,
    )
    return short
