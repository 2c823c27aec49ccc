"""Payloads that the practice house never sends."""

from decimal import Decimal

import pytest

from a2g_agent import Refusal
from a2g_agent._model import listed_net, read_decision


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


@pytest.mark.parametrize(
    ("players", "net"),
    [
        ([{"playerId": "0xcd", "net": Decimal(2)}, {"playerId": "0xab", "net": Decimal(-2)}], -2),
        ([{"playerId": "0xAb", "net": "plenty"}], None),
        (["0xAb"], None),
        (Decimal(6), None),
    ],
)
def test_the_net_is_read_only_where_a_result_lists_it(players, net):
    assert listed_net({"players": players}, "0xAb") == net
