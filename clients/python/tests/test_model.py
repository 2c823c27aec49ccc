"""Payloads that the practice house never sends."""

from decimal import Decimal

from a2g_agent import Refusal
from a2g_agent._model import read_decision


def test_a_turn_that_the_server_refused_bears_the_refusal():
    data = {
        "decisionId": "second",
        "kind": "turn",
        "gameType": "duel",
        "tableId": "duel-1",
        "gameState": {},
        "availableActions": [{"type": "yield"}],
        "defaultAction": "yield",
        "timeoutSeconds": Decimal("3.5"),
        "rejection": {"code": "INVALID_AMOUNT", "message": "Too little"},
    }
    assert read_decision(data, "0xAb").refusal == Refusal(code="INVALID_AMOUNT", message="Too little")
