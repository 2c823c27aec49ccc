from a2g_agent import Agent, Answer, Decision


def decide(decision: Decision) -> Answer:
    if bet := decision.offer("place_bet"):
        return None if decision.refusal else {"action": "place_bet", "amount": bet["minBet"]}
    return "hit" if decision.state["handValue"] < 17 else "stand"


print(Agent(decide, "blackjack", rounds=5, on_result=lambda result: print(result.net)).run())
