package a2g.sidecar.games;

import a2g.sidecar.games.wire.Chips;
import a2g.sidecar.games.wire.Wire;
import java.util.List;
import tools.jackson.databind.node.ObjectNode;
import tools.jackson.databind.node.StringNode;

/**
 * What the house must know of a game before it opens a table. Amounts are in cents.
 *
 * @param type the {@code gameType} of its spec
 * @param shortName what its tables' ids start with
 * @param botStyles the names of the ways in which its bots play, the usual one first; none if it has no bots
 */
public record Game(
        String type,
        String shortName,
        Against against,
        Seats seats,
        Stakes stakes,
        Unit unit,
        List<String> botStyles,
        Builder builder) {
    private static final int MAX_SEATS = 100;

    /** Whose chips a winner takes. */
    public enum Against {
        /** The house pays the wins and keeps the losses. */
        HOUSE,
        /** A round pays out exactly what was staked in it, and the order of play moves on by one each round. */
        PLAYERS
    }

    /** How many players a round needs, and the sizes of a table. */
    public record Seats(int min, int usual, int max) {
        public Seats {
            require(
                    1 <= min && min <= usual && usual <= max && max <= MAX_SEATS,
                    "Seats needs 1 <= min <= usual <= max <= " + MAX_SEATS);
        }
    }

    /**
     * The sizes of a stack.
     *
     * @param minStake a stack below this cannot play
     * @param usualBuyIn what a bot brings, and what strategies are compared with
     */
    public record Stakes(long minStake, long minBuyIn, long usualBuyIn, long maxBuyIn) {
        public Stakes {
            require(
                    0 < minStake
                            && minStake <= minBuyIn
                            && minBuyIn <= usualBuyIn
                            && usualBuyIn <= maxBuyIn
                            && maxBuyIn <= Chips.MAX,
                    "Stakes needs 0 < minStake <= minBuyIn <= usualBuyIn <= maxBuyIn <= Chips.MAX");
        }
    }

    /** The amount in which results are usually stated, such as the big blind. */
    public record Unit(String name, long cents) {
        public Unit {
            require(!name.isBlank() && cents > 0, "Unit needs a name, and cents above 0");
        }
    }

    /** Makes a table of this game. */
    public interface Builder {
        GameTable build(String id, TableOptions options, Floor floor);
    }

    public Game {
        require(
                (type + " " + shortName).matches("\\w[\\w.-]{0,63} \\w[\\w.-]{0,63}"),
                "type and shortName must each be 1 to 64 letters, digits, '.', '_' or '-'");
        botStyles = List.copyOf(botStyles);
    }

    public boolean hasBots() {
        return !botStyles.isEmpty();
    }

    /** Whether two players alone can play each other. */
    public boolean allowsHeadToHead() {
        return against == Against.PLAYERS && seats.min <= 2 && seats.max >= 2;
    }

    /** What a client needs to choose a table's options. */
    public ObjectNode toJson() {
        ObjectNode json = Wire.object().put("against", Wire.name(against)).put("headToHead", allowsHeadToHead());
        json.putObject("seats").put("min", seats.min).put("usual", seats.usual).put("max", seats.max);
        json.putObject("buyIn")
                .put("min", Chips.amount(stakes.minBuyIn))
                .put("usual", Chips.amount(stakes.usualBuyIn))
                .put("max", Chips.amount(stakes.maxBuyIn));
        json.putObject("unit").put("name", unit.name).put("amount", Chips.amount(unit.cents));
        return json.set("botStyles", Wire.array(botStyles, StringNode::valueOf));
    }

    private static void require(boolean holds, String rule) {
        if (!holds) {
            throw new IllegalArgumentException(rule);
        }
    }
}
