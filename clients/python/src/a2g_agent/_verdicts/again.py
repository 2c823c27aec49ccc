"""Playing a deal again from its recorded answers, to see more of it than was asked for at the time."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from .._arena import Arena, answer_entry
from .._json import from_json
from .plan import Options

PATIENCE = 5.0


def open_arena(options: Options, **more: object) -> Arena:
    return Arena(options.game, url=options.url, token=options.token, patience=PATIENCE, **options.table() | more)


def play_again(
    options: Options, deal: int, answers: Sequence[Sequence[str]], **more: object
) -> Iterator[Mapping[str, Any]]:
    """Gives each decision and result, until the deal is over or a seat has no answer left."""
    left = [iter(of_seat) for of_seat in answers]
    with open_arena(options, firstDeal=deal, deals=1, **more) as arena:
        reply = from_json(arena.open_raw())
        asked: dict[str, int] = {}
        while True:
            yield from reply["results"] + reply["decisions"]
            asked |= {data["decisionId"]: int(data["seat"]) for data in reply["decisions"]}
            again = [data["decisionId"] for data in reply["refusals"] if data["code"] != "DECISION_CLOSED"]
            ids = dict.fromkeys(again + [data["decisionId"] for data in reply["decisions"]])
            entries = {each: answer_entry(each, action) for each in ids if (action := next(left[asked[each]], None))}
            if not entries:
                return
            [reply] = arena.step_entries(entries)
