"""Two bets a spin at roulette, with an async function and both callbacks."""

from decimal import Decimal

from a2g_agent import Agent, Answer, Decision, LostSeat, Result


async def decide(decision: Decision) -> Answer:
    if decision.refusal:
        print("Sitting this one out:", decision.refusal.message)
        return None
    return [
        {"action": "place_bet", "betType": "red", "amount": Decimal("2.50")},
        {"action": "place_bet", "betType": "split", "numbers": [17, 20], "amount": 1},
    ]


def show(result: Result) -> None:
    print(f"{result.payload['winningNumber']} came up: {result.net:+}")


def warn(seat: LostSeat) -> None:
    print(f"Lost {seat.table_id} ({seat.reason}); rejoining: {seat.rejoining}")


print(Agent(decide, "european-roulette", rounds=3, buy_in=100, on_result=show, on_seat_lost=warn).run())
