"""Makes an offer for an action that no example offers."""

import re
from collections.abc import Callable, Mapping, Sequence
from decimal import Decimal
from typing import Any

from .schema import Flat, Schemas, choices, field, item, numbers, types

OFFERS = "availableActions"

_LEAST, _MOST = Decimal(10), Decimal(100)
_BOUND = re.compile(r"(min|max)(_?[A-Z].*|_.+)")


def missing_offers(
    schemas: Schemas, actions: Sequence[Mapping[str, Any]], shown: Sequence[Mapping[str, Any]], default: str
) -> list[dict[str, Any]]:
    """One for each action that is not among those ``shown``."""
    # A made-up cost would hide that an action's price is not known.
    taken = {"cost", "callAmount", *(name for offer in shown for name in offer)}

    def is_spare(name: str) -> bool:
        return not (name in taken or _BOUND.fullmatch(name) or any(_is_for(name, each) for each in actions))

    missing = [each for each in actions if all(offer["type"] != each["name"] for offer in shown)]
    offers = (
        _make_offer(schemas, each, (lambda _: False) if each["name"] == default else is_spare) for each in missing
    )
    return [offer for offer in offers if offer]


def _make_offer(schemas: Schemas, action: Mapping[str, Any], is_spare: Callable[[str], bool]) -> dict[str, Any] | None:
    """It has what the State Schema requires of it, and bounds that the Action Schema allows. None if it cannot be.

    ``is_spare`` picks the optional fields that it should have though nothing ties them to this action.
    """
    name, parameters = action["name"], action["parameters"].get("properties", {})
    schema = item(schemas.flat(field(schemas.flat(schemas.root, simplest=True), OFFERS), []), 0)
    for _ in range(50):  # a branch is taken at random until one is this action's
        flat = schemas.flat(schema)
        if schemas.fits(field(flat, "type"), name):
            break
    else:
        return None
    offer: dict[str, Any] = {"type": name}
    if "if" in flat:
        flat = schemas.flat(schema, offer)
    described = [each for each, own in flat.get("properties", {}).items() if own is not False and each != "type"]
    is_its_own = choices(schemas.flat(field(flat, "type"))) == [name]
    wanted = [each for each in described if is_its_own or _is_for(each, action) or is_spare(each)]
    if not described and flat.get("additionalProperties") is not False:  # A2G's own names stand in
        wanted = [each for each in ("minAmount", "maxAmount", "callAmount") if _is_for(each, action)]
    for each in dict.fromkeys([*flat.get("required", ()), *wanted]):
        if each != "type":
            offer[each] = _value(schemas, each, schemas.flat(field(flat, each), simplest=True), parameters)
    for low, high in bounds(offer):
        offer[low] = min(offer[low], offer[high])
    return offer


def bounds(offer: Mapping[str, Any]) -> list[tuple[str, str]]:
    """The names of each least and greatest amount that belong together."""
    pairs = [(name, "max" + name[3:]) for name in offer if name.startswith("min")]
    return [pair for pair in pairs if all(isinstance(offer.get(name), Decimal) for name in pair)]


def is_sensible(offers: list[Any]) -> bool:
    named = [offer for offer in offers if isinstance(offer, dict) and isinstance(offer.get("type"), str)]
    return bool(offers) and named == offers and all(o[low] <= o[high] for o in offers for low, high in bounds(o))


def _is_for(name: str, action: Mapping[str, Any]) -> bool:
    parameters = action["parameters"].get("properties", {})
    return _parameter(name, parameters) is not None or name == f"{action['name']}Amount"


def _parameter(name: str, parameters: Mapping[str, Any]) -> Flat | None:
    """The schema of the parameter that an offer's field limits."""
    if bound := _BOUND.fullmatch(name):
        stem = bound[2].lstrip("_")
        names = [stem[:1].lower() + stem[1:], *(["amount"] if stem.lower() == "bet" else [])]
    else:
        names = [name[:-1], name[:-2], name[:-3] + "y"] if name.endswith("s") else []
    return next((parameters[each] for each in names if isinstance(parameters.get(each), dict)), None)


def _value(schemas: Schemas, name: str, own: Flat, parameters: Mapping[str, Any]) -> Any:
    parameter = _parameter(name, parameters) or {}
    if not _BOUND.fullmatch(name) and "array" in types(own):
        each = schemas.flat(item(own, 0), simplest=True)
        listed = [value for value in choices(parameter) or choices(each) if schemas.fits(item(own, 0), value)]
        return listed or schemas.make(own | {"minItems": own.get("minItems") or 1}, simplest=True)
    if choices(own) or not (types(own)[0] in ("number", "integer") or ("type" not in own and _is_amount(name))):
        return schemas.make(own, simplest=True)
    if "array" in types(parameter):  # its bounds are on the list's length
        parameter = {
            "type": "integer",
            "minimum": parameter.get("minItems", 1),
            "maximum": parameter.get("maxItems", 5),
        }
    allowed = schemas.flat({"allOf": [{"type": ["number", "integer"]}, own, parameter]}, simplest=True)
    if listed := sorted(value for value in choices(allowed) if isinstance(value, Decimal)):
        return listed[-1 if name.startswith("max") else 0]
    _, least, most, usual = numbers(allowed, _MOST if name.startswith("max") else _LEAST)
    return least if name.startswith("min") and usual == most else usual


def _is_amount(name: str) -> bool:
    return bool(_BOUND.fullmatch(name)) or name.endswith("Amount") or name == "cost"
