# The prices in A2G's published games, in the control file's form. The owner's declarations come first.
# Another server may use these names for other games, so a line holds only where the action and its offer bear it out.
# Here "0 * field" says that a field is not money, and that it may be absent.
prices:
  texas-holdem:
    call: callAmount
    raise: amount
    all_in: cost
  blackjack:
    place_bet: amount
    double_down: cost
    split: cost
    insurance: cost
  european-roulette:
    place_bet: amount + 0 * numbers + 0 * number + 0 * dozen + 0 * column

# In any game these cost money, and an amount that they could leave out is not their price.
limits:
  unpricedActions: [all_in, double_down, split, insurance]
