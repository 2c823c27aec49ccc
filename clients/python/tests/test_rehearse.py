"""The rehearse command, and the requests that it makes up."""

import itertools
import json
import re
import textwrap

import pytest

from a2g_agent._rehearsal.offers import is_sensible
from a2g_agent._rehearsal.requests import Edit, Requests
from harness import BLACKJACK, HOLDEM, PATIENCE, ROOT, ROULETTE

STATE = {
    "type": "object",
    "required": ["seat", "dice", "availableActions"],
    "properties": {
        "seat": {"type": "string", "pattern": "^0x[^g-zG-Z\\W_]{40}$"},
        "dice": {"type": "array", "maxItems": 5, "items": {"$ref": "#/$defs/die"}},
        "streak": {"type": "integer", "minimum": 0},
        "availableActions": {"type": "array"},
    },
    "$defs": {"die": {"type": "integer", "minimum": 1, "maximum": 6}},
}
ROLL = {"action": {"const": "roll"}, "chips": {"type": "integer", "minimum": 1}}
ACTIONS = {
    "oneOf": [{"properties": {"action": {"enum": ["quit", "boast"]}}}, {"properties": ROLL, "required": [*ROLL]}]
}
OFFERS = [{"type": "quit"}, {"type": "roll", "minChips": 2, "maxChips": 9}]
EXAMPLE = {"seat": "0x" + "a" * 40, "dice": [2, 5, 6], "streak": 3, "availableActions": OFFERS}


def spec(*examples):
    front = {"gameType": "dice", "version": "1.0.0", "name": "Dice", "category": "dice", "gameModel": "turn_based"}
    front |= {"players": {"min": 1, "max": 2}, "houseEdge": "2%", "defaultTimeoutAction": "quit"}
    blocks = {"State Schema": [STATE], "Action Schema": [ACTIONS], "Result Schema": [{"type": "object"}]}
    return "\n".join(
        ["---", *(f"{name}: {json.dumps(value)}" for name, value in front.items()), "schemaFormat: json-schema", "---"]
        + [
            f"## {title}\n" + "".join(f"```json\n{json.dumps(block)}\n```\n" for block in own)
            for title, own in (blocks | {"Examples": examples}).items()
        ]
    )


@pytest.fixture
def rehearse(sidecar, tmp_path):
    def run(code, *options, markdown=None, as_json=True):
        (tmp_path / "mine.py").write_text(textwrap.dedent(code))
        (tmp_path / "dice.md").write_bytes((markdown or spec(EXAMPLE)).encode())
        arguments = [tmp_path / "mine.py", "--spec", tmp_path / "dice.md", "--count", "40", *options]
        process = sidecar.start_command("rehearse", *arguments, *["--json"] * as_json)
        printed, complaints = process.communicate(timeout=PATIENCE)
        if not as_json:
            return process.returncode, printed + complaints
        assert printed, complaints
        outcome = json.loads(printed)
        assert process.returncode == (0 if outcome["ok"] else 1)
        return outcome

    return run


def test_each_kind_of_failure_is_told_once_with_its_smallest_state(rehearse):
    code = """
        import sys
        def decide(decision):
            print("chatter")
            if len(decision.state["dice"]) == 5:
                sys.exit(0)
            decision.state["dice"][0] + decision.state["streak"]
            return {"action": "roll", "chips": 5}
    """
    outcome = rehearse(code)

    failures = {failure["code"]: failure for failure in outcome["failures"]}
    assert len(failures) == len(outcome["failures"])
    assert failures.keys() == {"SystemExit", "IndexError", "KeyError", "ACTION_NOT_AVAILABLE", "INVALID_PARAMETERS"}
    assert {failure["origin"] for failure in failures.values()} == {"made_up"}
    assert failures["IndexError"]["gameState"] == {"seat": EXAMPLE["seat"], "dice": []}
    assert failures["IndexError"]["place"] == "mine.py:7"
    assert len(failures["KeyError"]["gameState"]["dice"]) == 1
    assert failures["ACTION_NOT_AVAILABLE"]["answer"] == {"action": "roll", "chips": 5}
    assert (outcome["calls"]["examples"], outcome["calls"]["variations"]) == (1, 40)
    assert 0 < outcome["calls"]["shrinking"] <= 40
    assert outcome["neverChosen"] == ["boast", "quit"]
    assert outcome["wholeSeat"] == ["boast", "roll"]
    assert "    roll: chips #" in outcome["priceLines"]

    saved_on_windows = rehearse(code, markdown="\ufeff" + spec(EXAMPLE).replace("\n", "\r\n"))
    assert saved_on_windows | {"slowest": None} == outcome | {"slowest": None}


def test_a_failure_on_the_specs_own_example_says_so_and_its_text_stays_text(rehearse):
    broken = EXAMPLE | {"dice": [7]}

    status, printed = rehearse(
        "def decide(d): raise ValueError('\\x1b[2J')", markdown=spec(broken, EXAMPLE), as_json=False
    )

    assert status == 1
    assert "1. ValueError at mine.py:1, 41 times: \\x1b[2J\n   Seen in the spec's own example, at line 32." in printed
    assert "The example at line 29 was left out: dice/0 must" in printed


def test_an_async_object_gets_tools_and_rules_for_a_spec_with_no_example(rehearse):
    code = """
        from a2g_agent import Sidecar
        class Model:
            async def __call__(self, decision):
                async with Sidecar() as sidecar:
                    tools = await sidecar.tools(decision.id, "openai")
                    assert "Action Schema" in await sidecar.rules(decision.game_type)
                assert [tool["action"] for tool in tools] == [offer["type"] for offer in decision.offers]
                return "quit"
        decide = Model()
    """
    status, printed = rehearse(code, "--count", "10", markdown=spec(), as_json=False)

    assert status == 0, printed
    assert "The spec has no example of a request" in printed
    assert "Chosen: quit 10.\nNever chosen: boast, roll." in printed


@pytest.mark.parametrize(
    ("code", "found", "times"),
    [
        ("def decide(d):\n    while True: pass", "HUNG", 1),
        ("import asyncio, time\nasync def decide(d): await asyncio.to_thread(time.sleep, 999)", "TOO_SLOW", 3),
    ],
)
def test_a_hang_is_a_failure_that_ends_the_rehearsal(rehearse, code, found, times):
    outcome = rehearse(code, "--timeout", "0.05")

    assert [(each["code"], each["count"], each["origin"]) for each in outcome["failures"]] == [
        (found, times, "example")
    ]
    assert not outcome["complete"]


def test_an_unusable_spec_is_named_without_a_traceback(rehearse):
    status, printed = rehearse("def decide(d): pass", markdown="# Dice", as_json=False)

    assert status == 1
    assert printed.startswith("Error: MALFORMED_REQUEST: The spec is unusable: ")


def test_the_example_strategy_passes_at_the_servers_game_and_nothing_is_sent(sidecar):
    latest = sidecar.call("GET", "/history?limit=1&type=action")["entries"]

    process = sidecar.start_command("rehearse", ROOT / "examples" / "holdem.py", "--game", HOLDEM, "--json")
    outcome = json.loads(process.communicate(timeout=PATIENCE)[0])

    assert (process.returncode, outcome["failures"], outcome["wholeSeat"], outcome["neverOffered"]) == (0, [], [], [])
    assert sidecar.call("GET", "/history?limit=1&type=action")["entries"] == latest


@pytest.mark.parametrize("game", [BLACKJACK, HOLDEM, ROULETTE])
@pytest.mark.parametrize("has_examples", [True, False])
def test_made_up_requests_are_seeded_offer_every_action_and_are_mostly_legal(sidecar, game, has_examples):
    markdown = (ROOT / "src" / "main" / "resources" / "games" / f"{game}.md").read_text()
    source = {"spec": markdown if has_examples else re.sub("## Examples.*(?=## Rake)", "", markdown, flags=re.DOTALL)}
    material = sidecar.call("POST", "/rehearsal", source)

    def made(seed):
        requests = Requests(material, seed)
        bases = requests.examples or [next(requests.from_schema())]
        return list(itertools.islice(requests.variations(bases), 60))

    requests = made(1)
    cases = [{"payload": json.loads(request.text)} for request in requests]
    results = sidecar.call("POST", "/rehearsal/check", source | {"cases": cases})["results"]

    assert requests == made(1) != made(2)
    assert all(is_sensible(request.payload["availableActions"]) for request in requests)
    legal = [result["decision"] for result in results if not result["stateErrors"]]
    assert len(legal) >= 40
    offered = {offer["type"] for decision in legal for offer in decision["availableActions"]}
    assert offered == {action["name"] for action in material["actions"]}


def test_a_state_does_not_take_on_the_phase_that_goes_with_other_offers(sidecar):
    requests = Requests(sidecar.call("POST", "/rehearsal", {"gameType": BLACKJACK}), 1)
    playing = requests.examples[1]

    assert not requests.is_plausible(Edit(("gameState", "phase"), "betting", "").of(playing))
    assert requests.is_plausible(Edit(("dealerUpCard", "suit"), "clubs", "").of(playing))


def test_a_timeout_that_is_no_number_is_refused(rehearse):
    code, printed = rehearse("def decide(decision): return 'quit'", "--timeout", "nan", as_json=False)
    assert code == 2
    assert "--timeout must be a number of seconds" in printed


def test_kuhn_pokers_spec_lets_no_offer_be_taken_away(rehearse):
    markdown = (ROOT / "examples/kuhn-poker/kuhn-poker.md").read_text()
    outcome = rehearse("def decide(decision): return 'bet'", markdown=markdown)
    assert outcome["calls"]["variations"] > 10
    assert outcome["failures"] == []
