package a2g.sidecar.games;

/**
 * A game's table sizes and stakes, in cents.
 *
 * @param shortName what its tables' ids start with
 * @param minStake a stack below this cannot play
 */
public record Game(
        String type,
        String shortName,
        int minSeats,
        int usualSeats,
        int maxSeats,
        boolean hasBots,
        long minStake,
        long minBuyIn,
        long maxBuyIn,
        Builder builder) {

    /** Makes a table of this game. */
    public interface Builder {
        GameTable build(String id, TableOptions options, Floor floor);
    }
}
