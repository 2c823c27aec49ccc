"""Two bets a spin at roulette, with an async function and both callbacks."""

from a2g_agent import Agent, Answer, Decision, LostSeat, Result


async def decide(decision: Decision) -> Answer:
    if decision.refusal:
        print("Sitting this one out:", decision.refusal.message)
        return None
    if offer := decision.offer("place_bet"):
        bets = [bet for bet in ("red", "odd") if bet in offer["betTypes"]]
        return [{"action": "place_bet", "betType": bet, "amount": offer["minBet"]} for bet in bets]
    return None


def show(result: Result) -> None:
    number = result.payload.get("winningNumber", "A number")  # A2G promises only the winners
    print(f"{number} came up: {result.net:+}")


def warn(seat: LostSeat) -> None:
    print(f"Lost {seat.table_id} ({seat.reason}); rejoining: {seat.rejoining}")


print(Agent(decide, "european-roulette", rounds=3, buy_in=100, on_result=show, on_seat_lost=warn).run())
