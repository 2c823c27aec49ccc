package a2g.sidecar.games.blackjack;

/** What a player may do with a hand. */
enum HandMove {
    HIT,
    STAND,
    DOUBLE_DOWN,
    SPLIT;

    /** Whether it stakes the hand's bet once more. */
    boolean costs() {
        return this == DOUBLE_DOWN || this == SPLIT;
    }
}
