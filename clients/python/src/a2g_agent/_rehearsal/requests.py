"""Makes the requests of a rehearsal: the spec's own, variations on them, and smaller ones for a failure."""

import itertools
import random
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from typing import Any, TypeAlias

from .._json import to_json
from .offers import OFFERS, bounds, is_sensible, missing_offers
from .schema import MAX_DEPTH, Flat, Schema, Schemas, choices, field, item, lengths, numbers, types

Path: TypeAlias = tuple[str | int, ...]

MAX_EDITS = 2000
"""Of one request."""

_OFFER_SHARE = 0.2
_ABSENT = object()
_WALLET = re.compile("0x[0-9a-fA-F]{40}")
_ANY_WALLET = "0x" + "0" * 39 + "1"
_SEAT_NAMES = ("playerId", "address")


@dataclass(frozen=True)
class Request:
    payload: Mapping[str, Any]
    kind: str
    line: int | None = None
    """Of the example that it is, or that it began as."""
    changes: tuple[str, ...] = ()

    @property
    def is_example(self) -> bool:
        return self.line is not None and not self.changes

    @property
    def text(self) -> str:
        return to_json(self.payload)

    @property
    def player_id(self) -> str:
        """A spec does not say which seat is the reader's, so it is the first wallet, or else the first seat."""
        texts = list(_texts(self.payload, ""))
        wallets = (text for _, text in texts if _WALLET.fullmatch(text))
        return next(
            itertools.chain(wallets, (text for name, text in texts if text and name in _SEAT_NAMES)), _ANY_WALLET
        )


@dataclass(frozen=True)
class Edit:
    path: Path
    value: Any
    words: str
    is_of_shape: bool = True
    """It adds or removes something. Such edits find more faults than a changed number, so they come first."""

    @property
    def change(self) -> str:
        return f"/{'/'.join(map(str, self.path))} {self.words}"

    def of(self, request: Request) -> Request:
        payload = _with(request.payload, self.path, self.value)
        return replace(request, payload=payload, changes=(*request.changes, self.change))


class Requests:
    """What it makes may fail the State Schema, so each request is checked before a strategy sees it."""

    def __init__(self, material: Mapping[str, Any], seed: int) -> None:
        self._chance = random.Random(seed)
        self._schemas = Schemas(material["stateSchema"], self._chance)
        self._kind = material["kind"]
        self._default = material["game"]["defaultTimeoutAction"]
        self.examples = [Request(each["payload"], each["kind"], int(each["line"])) for each in material["examples"]]
        shown = [each.payload[OFFERS] for each in self.examples if has_offers(each)]
        offered = [offer for offers in shown for offer in offers]
        self._unshown = missing_offers(self._schemas, material["actions"], offered, self._default)
        self._offer_lists = shown or [self._unshown]

    def from_schema(self) -> Iterator[Request]:
        """Whole states, the simplest first."""
        for count in itertools.count():
            offers = self._offer_lists[count % len(self._offer_lists)]
            payload = self._schemas.make(self._schemas.root, simplest=count == 0, given={OFFERS: offers})
            yield Request(payload if isinstance(payload, dict) else {OFFERS: offers}, self._kind)

    def variations(self, bases: Sequence[Request]) -> Iterator[Request]:
        """Endless. Three in four have one change while those last, and the rest have several."""
        richest = max(bases, key=lambda base: len(base.payload[OFFERS]))
        offers = richest.payload[OFFERS]
        added = [
            Edit((OFFERS,), [*offers, offer], f"also offers {offer['type']}").of(richest)
            for offer in self._unshown
            if offer not in offers
        ]
        edits = [(edit, base) for base in bases for edit in self._edits(base)]
        self._chance.shuffle(edits)
        edits.sort(key=lambda pair: not pair[0].is_of_shape)
        singles = itertools.chain(added, (edit.of(base) for edit, base in edits))
        whole = self.from_schema()
        while True:
            yield from itertools.islice(singles, 3)
            request = self._chance.choice(bases)
            if request.line is None:
                request = next(whole)
            for _ in range(self._chance.randint(2, 4)):
                place = self._chance.choice(list(self._places(request)))
                possible = list(self._edits_at(*place, self._own_seat(request)))
                if not possible or self._chance.random() < _OFFER_SHARE:
                    possible = list(self._offer_edits(request.payload[OFFERS]))
                if possible:
                    request = self._chance.choice(possible).of(request)
            yield request

    def reductions(self, request: Request) -> list[Edit]:
        """The edits that make it shorter, those that save most first."""
        schemas, payload = self._schemas, request.payload
        edits, seat = self._edits(request), self._own_seat(request)
        for path, schema, value in self._places(request):
            if value and isinstance(value, dict | list) and not _holds(value, seat):
                given = None if path else {OFFERS: payload[OFFERS]}
                edits.append(Edit(path, schemas.make(schema, simplest=True, given=given), "is the simplest"))
            if isinstance(value, dict):
                required = [*schemas.flat(schema, value).get("required", ()), OFFERS]
                optional = [name for name in value if name not in required and not _holds(value[name], seat)]
                for half in (optional[::2], optional[1::2]):
                    rest = {name: own for name, own in value.items() if name not in half}
                    edits += [Edit(path, rest, f"lacks {', '.join(half)}")] if len(half) > 1 else []
        savings = [(_size(_at(payload, edit.path)) - _size(edit.value), edit) for edit in edits]
        return [edit for saved, edit in sorted(savings, key=lambda pair: -pair[0]) if saved > 0]

    def is_plausible(self, request: Request) -> bool:
        """Its offers make sense, and it has not taken on the phase of an example whose offers are all others."""
        if not has_offers(request):
            return False
        own = next((each for each in self.examples if each.line == request.line and has_offers(each)), None)
        if own is None or request.is_example:
            return True
        taken_on = set(_labels(request.payload, ())) - set(_labels(own.payload, ()))
        return not any(
            taken_on & set(_labels(other.payload, ()))
            for other in self.examples
            if has_offers(other) and _offered(other) & _offered(own) <= {self._default}
        )

    def _own_seat(self, request: Request) -> str | None:
        """A live state never leaves out the seat that it asks."""
        return request.player_id if _WALLET.fullmatch(request.player_id) else None

    def _edits(self, request: Request) -> list[Edit]:
        seat = self._own_seat(request)
        of_state = (edit for place in self._places(request) for edit in self._edits_at(*place, seat))
        return list(itertools.islice(itertools.chain(self._offer_edits(request.payload[OFFERS]), of_state), MAX_EDITS))

    def _places(self, request: Request) -> Iterator[tuple[Path, Schema, Any]]:
        """Each value outside the offers, with its schema. Of a list, only the first two items and the last."""
        waiting: list[tuple[Path, Schema, Any]] = [((), self._schemas.root, request.payload)]
        for path, schema, value in itertools.islice(waiting, MAX_EDITS):
            yield path, schema, value
            flat = self._schemas.flat(schema, value)
            if len(path) < MAX_DEPTH and isinstance(value, dict):
                waiting += [((*path, k), field(flat, k), own) for k, own in value.items() if path or k != OFFERS]
            elif len(path) < MAX_DEPTH and isinstance(value, list) and value:
                indices = sorted({0, min(1, len(value) - 1), len(value) - 1})
                waiting += [((*path, index), item(flat, index), value[index]) for index in indices]

    def _offer_edits(self, offers: list[Any]) -> Iterator[Edit]:
        """The default action stays, since a server counts on it."""
        for index, offer in enumerate(offers):
            name = offer["type"]
            alone = [each for each in offers if each is offer or each["type"] == self._default]
            if len(alone) < len(offers):
                yield Edit((OFFERS,), alone, f"has only {' and '.join(each['type'] for each in alone)}")
            if name != self._default and len(offers) > 1:
                yield Edit((OFFERS,), offers[:index] + offers[index + 1 :], f"lacks {name}")
            for low, high in bounds(offer):
                yield Edit((OFFERS, index, high), offer[low], f"equals {low}")
                yield Edit((OFFERS, index, low), offer[high], f"equals {high}")

    def _edits_at(self, path: Path, schema: Schema, value: Any, seat: str | None) -> Iterator[Edit]:
        schemas = self._schemas
        flat = schemas.flat(schema, value)
        if path and value is not None and not _holds(value, seat) and _names_null(schemas, schema, flat):
            yield Edit(path, None, "is null")
        if path and flat.keys() & {"anyOf", "oneOf"} and not _holds(value, seat):
            yield Edit(path, schemas.make(schema), "is made anew")
        if choices(flat) or isinstance(value, bool | Decimal):
            for other in self._other_values(flat, value):
                yield Edit(path, other, f"is {to_json(other)}", is_of_shape=False)
        elif isinstance(value, dict):
            yield from self._field_edits(path, flat, value, seat)
        elif isinstance(value, list):
            yield from self._list_edits(path, flat, value, seat)
        elif value is None:
            yield Edit(path, schemas.make(schema), "is not null")

    def _other_values(self, flat: Flat, value: Any) -> list[Any]:
        listed = choices(flat)
        if not listed:
            listed = [not value] if isinstance(value, bool) else [*dict.fromkeys(numbers(flat, value + Decimal("0.5")))]
        others = [each for each in listed if each != value and each is not None]
        return others if len(others) <= 4 else [others[0], others[-1], self._chance.choice(others)]

    def _field_edits(self, path: Path, flat: Flat, fields: Mapping[str, Any], seat: str | None) -> Iterator[Edit]:
        for name in dict.fromkeys([*fields, *flat.get("properties", ())]):
            if name in flat.get("required", ()) or (*path, name) == (OFFERS,) or field(flat, name) is False:
                continue
            if name not in fields:
                yield Edit((*path, name), self._schemas.make(field(flat, name)), "is present")
            elif not _holds(fields[name], seat):
                yield Edit((*path, name), _ABSENT, "is absent")

    def _list_edits(self, path: Path, flat: Flat, items: list[Any], seat: str | None) -> Iterator[Edit]:
        least, most = lengths(flat)
        own = [index for index, each in enumerate(items) if _holds(each, seat)][:1]
        kept_first = own + [index for index in range(len(items)) if index not in own]
        for length in sorted({least, least + 1, len(items) // 2, len(items) - 1, len(items) + 1, most} - {len(items)}):
            if max(least, len(own)) <= length <= most:
                changed = [items[index] for index in sorted(kept_first[:length])]
                for _ in range(4 * length):
                    if len(changed) < length:
                        added = self._another(item(flat, len(changed)), items, seat)
                        changed += [] if flat.get("uniqueItems") and added in changed else [added]
                yield Edit(path, changed, f"has {len(changed)} item{'s' * (len(changed) != 1)}")
        if len(items) > max(least, 1) and own != [0]:
            yield Edit(path, items[1:], "lacks its first item")

    def _another(self, schema: Schema, items: list[Any], seat: str | None) -> Any:
        """Where the schema leaves an item's fields open, the list's own items say more than it does."""
        flat = self._schemas.flat(schema)
        is_described = flat.keys() & {"enum", "const", "required", "pattern", "minimum", "maximum"}
        models = [each for each in items if not _holds(each, seat)] or items
        return self._schemas.make(schema) if is_described or not models else self._chance.choice(models)


def has_offers(request: Request) -> bool:
    return isinstance(offers := request.payload.get(OFFERS), list) and is_sensible(offers)


def _offered(request: Request) -> set[str]:
    return {offer["type"] for offer in request.payload[OFFERS]}


def _labels(value: Any, path: Path) -> Iterator[tuple[Path, str]]:
    """The strings outside any list, among which is a game's phase."""
    if isinstance(value, str):
        yield path, value
    elif isinstance(value, dict):
        for name, own in value.items():
            yield from _labels(own, (*path, name))


def _names_null(schemas: Schemas, schema: Schema, flat: Mapping[str, Any]) -> bool:
    """A schema that says nothing allows null too, but no server means that."""
    as_null = schemas.flat(schema, None) if flat.keys() & {"anyOf", "oneOf"} else flat
    return None in choices(as_null) or ("null" in types(as_null) and not choices(as_null))


def _holds(value: Any, seat: str | None) -> bool:
    return seat is not None and any(text == seat for _, text in _texts(value, ""))


def _texts(value: Any, name: str) -> Iterator[tuple[str, str]]:
    """Each string with its field's name, an object's own before those inside it."""
    if isinstance(value, str):
        yield name, value
    elif isinstance(value, dict):
        for key, own in sorted(value.items(), key=lambda pair: not isinstance(pair[1], str)):
            yield from _texts(own, key)
    elif isinstance(value, list):
        for own in value:
            yield from _texts(own, name)


def _size(value: Any) -> int:
    return 0 if value is _ABSENT else len(to_json(value))


def _at(value: Any, path: Path) -> Any:
    for step in path:
        value = value.get(step, _ABSENT) if isinstance(value, dict) else value[step]
    return value


def _with(whole: Any, path: Path, value: Any) -> Any:
    if not path:
        return value
    copy = whole.copy()
    if len(path) == 1 and value is _ABSENT:
        del copy[path[0]]
    else:
        copy[path[0]] = _with(whole[path[0]], path[1:], value) if path[1:] else value
    return copy
