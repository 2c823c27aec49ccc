package a2g.sidecar.games.roulette;

import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.IntPredicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The kinds of bet, each with its odds and every place on the layout where it may lie. */
enum BetType {
    STRAIGHT(35),
    SPLIT(17),
    STREET(11),
    CORNER(8),
    LINE(5),
    DOZEN(2),
    COLUMN(2),
    RED(1),
    BLACK(1),
    ODD(1),
    EVEN(1),
    LOW(1),
    HIGH(1);

    static final int POCKETS = 37;

    private static final Set<Integer> REDS = Set.of(1, 3, 5, 7, 9, 12, 14, 16, 18, 19, 21, 23, 25, 27, 30, 32, 34, 36);
    private static final Map<BetType, List<Set<Integer>>> PLACES =
            Arrays.stream(values()).collect(Collectors.toUnmodifiableMap(type -> type, BetType::layOut));

    private final int odds;

    BetType(int odds) {
        this.odds = odds;
    }

    int odds() {
        return odds;
    }

    /** The pockets that each place covers. Dozens and columns are in their order. */
    List<Set<Integer>> places() {
        return Objects.requireNonNull(PLACES.get(this));
    }

    static String colorOf(int pocket) {
        return pocket == 0 ? "green" : REDS.contains(pocket) ? "red" : "black";
    }

    /** The layout is twelve rows of three, 1-2-3 first, with zero touching all of the first row. */
    private List<Set<Integer>> layOut() {
        Stream<Set<Integer>> places = switch (this) {
            case STRAIGHT -> IntStream.range(0, POCKETS).mapToObj(Set::of);
            case SPLIT ->
                Stream.of(
                                shapes(n -> n % 3 != 0, 1),
                                shapes(n -> true, 3),
                                Stream.of(Set.of(0, 1), Set.of(0, 2), Set.of(0, 3)))
                        .flatMap(shapes -> shapes);
            case STREET -> Stream.concat(shapes(n -> n % 3 == 1, 1, 2), Stream.of(Set.of(0, 1, 2), Set.of(0, 2, 3)));
            case CORNER -> Stream.concat(shapes(n -> n % 3 != 0, 1, 3, 4), Stream.of(Set.of(0, 1, 2, 3)));
            case LINE -> shapes(n -> n % 3 == 1, 1, 2, 3, 4, 5);
            case DOZEN -> IntStream.range(0, 3).mapToObj(dozen -> where(n -> (n - 1) / 12 == dozen));
            case COLUMN -> IntStream.range(0, 3).mapToObj(column -> where(n -> (n - 1) % 3 == column));
            case RED -> Stream.of(REDS);
            case BLACK -> Stream.of(where(n -> !REDS.contains(n)));
            case ODD -> Stream.of(where(n -> n % 2 == 1));
            case EVEN -> Stream.of(where(n -> n % 2 == 0));
            case LOW -> Stream.of(where(n -> n <= 18));
            case HIGH -> Stream.of(where(n -> n > 18));
        };
        return places.toList();
    }

    /** Each number that may be the lowest of a shape, with the numbers at these ascending distances from it. */
    private static Stream<Set<Integer>> shapes(IntPredicate lowest, int... distances) {
        return IntStream.range(1, POCKETS - distances[distances.length - 1])
                .filter(lowest)
                .mapToObj(n -> where(other -> other == n || Arrays.binarySearch(distances, other - n) >= 0));
    }

    private static Set<Integer> where(IntPredicate covered) {
        return IntStream.range(1, POCKETS).filter(covered).boxed().collect(Collectors.toUnmodifiableSet());
    }
}
