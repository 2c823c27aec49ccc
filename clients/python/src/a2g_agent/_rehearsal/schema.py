"""Reads a linked JSON Schema well enough to propose values. The sidecar says which of them are valid."""

import math
import random
import re
from collections.abc import Iterator, Mapping, Sequence
from decimal import Decimal
from typing import Any, TypeAlias

from rstr import Rstr

Schema: TypeAlias = Mapping[str, Any] | bool
Flat: TypeAlias = dict[str, Any]
"""A schema's own keywords, with its references followed and one branch of each choice taken."""

MAX_ITEMS = 40
MAX_DEPTH = 8
MAX_VALUES = 2000
"""Of one made-up value. Beyond it, and beyond the depth, only what is required is made."""

ANY = object()

_MAX_STEPS = 500
_MAX_LENGTH = 10_000
_LARGE = Decimal(1_000_000)
_TYPES = {"object": dict, "array": list, "string": str, "boolean": bool, "null": type(None)}
_IMPLIED = {
    "object": ("properties", "required", "additionalProperties"),
    "array": ("items", "prefixItems", "minItems"),
    "number": ("minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf"),
}
_FORMATS = {"date-time": "2030-01-31T12:00:00Z", "date": "2030-01-31", "uuid": "00000000-0000-4000-8000-000000000000"}


class Schemas:
    """The schemas of one document, whose references all lead into its ``$defs``."""

    def __init__(self, document: Mapping[str, Any], chance: random.Random) -> None:
        self.root = document
        self._chance = chance
        self._patterns = Rstr(_ShortTexts(chance.random()))
        self._values_left = self._steps_left = 0

    def flat(self, schema: Schema, value: object = ANY, *, simplest: bool = False) -> Flat:
        """Takes the branches that the value fits. With no value, it takes the first ones or any."""
        flat: Flat = {}
        waiting = [schema]
        for _ in range(_MAX_STEPS):
            if not waiting:
                break
            if not isinstance(part := waiting.pop(0), Mapping):
                continue
            _narrow(flat, part)
            waiting += self._conjuncts(part)
            for branches in filter(None, (part.get("anyOf"), part.get("oneOf"))):
                fitting = [each for each in branches if value is not ANY and self.fits(each, value)]
                waiting.append((fitting or branches)[0] if fitting or simplest else self._chance.choice(branches))
            if "if" in part and value is not ANY:
                waiting.append(part.get("then" if self.fits(part["if"], value) else "else", True))
        return flat

    def fits(self, schema: Schema, value: Any) -> bool:
        """Goes by types, constants, bounds and required fields, which is what tells branches apart."""
        self._steps_left = _MAX_STEPS
        return self._fits(schema, value)

    def make(self, schema: Schema, *, simplest: bool = False, given: Mapping[str, Any] | None = None) -> Any:
        """Any value, or the simplest. An object has the ``given`` fields as they are."""
        self._values_left = MAX_VALUES
        return self._make(schema, simplest, 0, given or {})

    def _conjuncts(self, schema: Mapping[str, Any]) -> list[Schema]:
        target = [self.root["$defs"][schema["$ref"].rpartition("/")[2]]] if "$ref" in schema else []
        return [*target, *schema.get("allOf", ())]

    def _fits(self, schema: Schema, value: Any) -> bool:
        self._steps_left -= 1
        if not isinstance(schema, Mapping) or self._steps_left < 0:
            return schema is not False
        if "type" in schema and not any(_is_a(value, name) for name in types(schema)):
            return False
        if (listed := choices(schema)) and value not in listed:
            return False
        if isinstance(value, Decimal) and not schema.get("minimum", value) <= value <= schema.get("maximum", value):
            return False
        if isinstance(value, dict) and not (
            all(name in value for name in schema.get("required", ()))
            and all(self._fits(own, value[name]) for name, own in schema.get("properties", {}).items() if name in value)
        ):
            return False
        return all(self._fits(part, value) for part in self._conjuncts(schema)) and all(
            any(self._fits(branch, value) for branch in schema[key]) for key in ("anyOf", "oneOf") if key in schema
        )

    def _make(self, schema: Schema, simplest: bool, depth: int, given: Mapping[str, Any]) -> Any:
        self._values_left -= 1
        if depth > 3 * MAX_DEPTH or self._values_left < -MAX_VALUES:
            return None
        simplest |= depth > MAX_DEPTH or self._values_left < 0
        flat = self.flat(schema, simplest=simplest)

        if listed := choices(flat):
            return self._pick(listed, simplest)
        match "object" if given else self._pick(types(flat), simplest):
            case "object":
                return self._object(schema, flat, simplest, depth, given)
            case "array":
                return self._list(flat, simplest, depth)
            case "number" | "integer":
                nearest, lowest, highest, _ = numbers(flat, Decimal(0))
                *_, between = numbers(flat, nearest + self._chance.randint(0, min(100, max(0, int(highest - nearest)))))
                return self._pick([nearest, lowest, highest, *[between] * 5], simplest)
            case "boolean":
                return self._pick((False, True), simplest)
            case "null":
                return None
        return self._text(flat, self._pick("abc", simplest))

    def _pick(self, options: Sequence[Any], simplest: bool) -> Any:
        return options[0] if simplest else self._chance.choice(options)

    def _object(self, schema: Schema, flat: Flat, simplest: bool, depth: int, given: Mapping[str, Any]) -> Any:
        described = [name for name, own in flat.get("properties", {}).items() if own is not False]
        made = dict(given)
        for name in [*flat.get("required", ()), *(each for each in described if self._pick((False, True), simplest))]:
            if name not in made:
                made[name] = self._make(field(flat, name), simplest, depth + 1, {})
        # Which fields are required, and what they may hold, can depend on those made so far.
        flat = self.flat(schema, made)
        for name in flat.get("required", ()):
            if name not in made or not (name in given or self.fits(field(flat, name), made[name])):
                made[name] = self._make(field(flat, name), simplest, depth + 1, {})
        return made

    def _list(self, flat: Flat, simplest: bool, depth: int) -> list[Any]:
        least, most = lengths(flat)
        length = self._pick(range(least, min(most, least + 3) + 1), simplest)
        items: list[Any] = []
        for _ in range(10 * length):
            if len(items) < length:
                must_differ = bool(items and flat.get("uniqueItems"))
                made = self._make(item(flat, len(items)), simplest and not must_differ, depth + 1, {})
                items += [] if must_differ and made in items else [made]
        return items

    def _text(self, flat: Flat, letter: str) -> str:
        if "pattern" in flat:
            try:
                return self._patterns.xeger(flat["pattern"].replace("(?<", "(?P<"))
            except (re.error, LookupError, ValueError):
                pass  # Python cannot read every ECMA-262 pattern
        if examples := [each for each in flat.get("examples", ()) if isinstance(each, str)]:
            return examples[0]
        length = min(max(1, flat.get("minLength", 1)), flat.get("maxLength", _MAX_LENGTH), _MAX_LENGTH)
        return _FORMATS.get(flat.get("format", ""), letter * int(length))


class _ShortTexts(random.Random):
    """Keeps a pattern's repeats few, and its choices the same in every process."""

    def randint(self, a: int, b: int) -> int:
        return super().randint(a, max(a, min(b, a + 2)))

    def choice(self, seq: Any) -> Any:
        return super().choice(sorted(seq, key=repr))


def types(schema: Mapping[str, Any]) -> list[str]:
    """With ``null`` last, since it is the least telling."""
    stated = schema.get("type") or next((name for name, keys in _IMPLIED.items() if schema.keys() & keys), "string")
    return [stated] if isinstance(stated, str) else sorted(stated, key=lambda name: name == "null")


def choices(schema: Mapping[str, Any]) -> list[Any]:
    return [schema["const"]] if "const" in schema else list(schema.get("enum", ()))


def field(flat: Flat, name: str) -> Any:
    return flat.get("properties", {}).get(name, flat.get("additionalProperties", True))


def item(flat: Flat, index: int) -> Any:
    first = flat.get("prefixItems", ())
    return first[index] if index < len(first) else flat.get("items", True)


def lengths(flat: Flat) -> tuple[int, int]:
    least = int(min(flat.get("minItems", 0), MAX_VALUES))
    return least, max(least, int(min(flat.get("maxItems", MAX_ITEMS), MAX_ITEMS)))


def numbers(flat: Flat, usual: Decimal) -> Iterator[Decimal]:
    """The one nearest to 0, the least, the greatest, and the one nearest to ``usual``.

    Where there is no least, none is below 0, since few schemas trouble to say that a stack is never negative.
    """
    step = Decimal(flat.get("multipleOf", 1 if "number" not in types(flat) else Decimal("0.01")))
    lows = [math.ceil(flat["minimum"] / step)] if "minimum" in flat else []
    lows += [math.floor(flat["exclusiveMinimum"] / step) + 1] if "exclusiveMinimum" in flat else []
    highs = [math.floor(flat["maximum"] / step)] if "maximum" in flat else []
    highs += [math.ceil(flat["exclusiveMaximum"] / step) - 1] if "exclusiveMaximum" in flat else []
    low = max(lows, default=min([0, *highs]))
    high = min(highs, default=max(low, int(_LARGE / step)))
    for steps in (0, low, high, int(usual / step)):
        number = min(max(steps, low), high) * step
        yield Decimal(int(number)) if number == int(number) else number


def _is_a(value: object, name: str) -> bool:
    if name in _TYPES:
        return isinstance(value, _TYPES[name])
    return isinstance(value, Decimal) and (name == "number" or value == int(value))


def _narrow(flat: Flat, schema: Mapping[str, Any]) -> None:
    for key, value in schema.items():
        if key not in flat:
            flat[key] = value
        elif key == "properties":
            both = {name: _both(flat[key][name], own) for name, own in value.items() if name in flat[key]}
            flat[key] = {**flat[key], **value, **both}
        elif key == "items":
            flat[key] = _both(flat[key], value)
        elif key == "required":
            flat[key] = list(dict.fromkeys([*flat[key], *value]))
        elif key == "enum":
            flat[key] = [each for each in flat[key] if each in value]
        elif key == "type":
            flat[key] = [each for each in types(flat) if each in types(schema)] or "integer"
        elif key.startswith(("min", "exclusiveMin", "max", "exclusiveMax")):
            flat[key] = (max if "min" in key.lower() else min)(flat[key], value)


def _both(one: Schema, other: Schema) -> Schema:
    return False if one is False or other is False else {"allOf": [one, other]}
