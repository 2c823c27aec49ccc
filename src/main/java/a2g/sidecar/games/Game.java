package a2g.sidecar.games;

import java.util.List;

/**
 * A game's table sizes and stakes, in cents.
 *
 * @param shortName what its tables' ids start with
 * @param botStyles the names of the ways in which its bots play; none if it has no bots
 * @param minStake a stack below this cannot play
 */
public record Game(
        String type,
        String shortName,
        int minSeats,
        int usualSeats,
        int maxSeats,
        List<String> botStyles,
        long minStake,
        long minBuyIn,
        long maxBuyIn,
        Builder builder) {

    public boolean hasBots() {
        return !botStyles.isEmpty();
    }

    /** Makes a table of this game. */
    public interface Builder {
        GameTable build(String id, TableOptions options, Floor floor);
    }
}
