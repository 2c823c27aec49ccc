package a2g.sidecar.games.blackjack;

/** How a hand fares against the dealer's. */
enum HandResult {
    BLACKJACK,
    WIN,
    PUSH,
    LOSE,
    BUST;

    static HandResult of(Hand hand, Hand dealer) {
        if (hand.bust()) {
            return BUST;
        }
        if (hand.natural()) {
            return dealer.natural() ? PUSH : BLACKJACK;
        }
        if (dealer.natural()) {
            return LOSE;
        }
        if (dealer.bust() || hand.value() > dealer.value()) {
            return WIN;
        }
        return hand.value() == dealer.value() ? PUSH : LOSE;
    }

    /** What comes back, the bet included. */
    long returns(long bet) {
        return switch (this) {
            case BLACKJACK -> bet * 5 / 2;
            case WIN -> bet * 2;
            case PUSH -> bet;
            case LOSE, BUST -> 0;
        };
    }
}
