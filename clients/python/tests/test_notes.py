"""No note costs a move."""

import datetime
from decimal import Decimal

import pytest

from a2g_agent import Arena, Noted
from a2g_agent._note import safe_note
from harness import BLACKJACK, TOKEN, cheapest


class Unprintable:
    def __str__(self):
        raise RuntimeError


CYCLE = {"odds": 2}
CYCLE["self"] = CYCLE
DEEP = []
for _ in range(5000):
    DEEP = [DEEP]

WHOLE = [
    ({"ev": float("inf"), "p": 0.5}, {"ev": "inf", "p": Decimal("0.5")}),
    ([Decimal("NaN"), 10**60], ["NaN", str(10**60)]),
    ({"on": datetime.date(2030, 1, 31), (1, 2): {3}}, {"on": "2030-01-31", "(1, 2)": "{3}"}),
    (Unprintable(), "<Unprintable>"),
    (CYCLE, {"odds": 2, "self": "[cut]"}),
    ("half \ud83d", "half \ufffd"),
    ("x" * 8190, "x" * 8190),
    ("é" * 4095, "é" * 4095),
    ("🂡" * 2047, "🂡" * 2047),
]
LONG = ["x" * 8191, "é" * 4096, "🂡" * 3000, '"\\\x01\n' * 3000, {"why": "é" * 9000}, list(range(100_000))]


@pytest.mark.parametrize(("note", "kept"), WHOLE, ids=range(len(WHOLE)))
def test_what_json_cannot_hold_becomes_text(note, kept):
    assert safe_note(note) == kept


@pytest.mark.parametrize("note", LONG, ids=range(len(LONG)))
def test_a_long_note_keeps_its_beginning_and_is_marked(note):
    kept = safe_note(note)
    assert kept.endswith(" [cut]")
    assert len(kept) > 2000
    assert kept[0] == str(note)[0]


def test_the_sidecar_takes_them_all_live_and_in_the_arena(sidecar, play):
    notes, asks = [*(note for note, _ in WHOLE), *LONG, DEEP], []

    def decide(decision):
        asks.append(decision.refusal)
        note, answer = notes[len(asks) % len(notes)], cheapest(decision)
        return Noted(answer, note) if isinstance(answer, str) else answer | {"$note": note}

    assert play(decide, BLACKJACK, rounds=len(notes), buy_in=500).rounds == len(notes)
    assert len(list(Arena(BLACKJACK, url=sidecar.url, token=TOKEN, deals=len(notes)).play(decide))) == len(notes)
    assert set(asks) == {None}
