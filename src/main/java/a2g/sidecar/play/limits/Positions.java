package a2g.sidecar.play.limits;

import java.math.BigDecimal;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Our {@link Position} at each table, with sums that are kept up to date so that no check adds them up. */
final class Positions {
    private final Map<String, Position> byTable = new HashMap<>();
    private final Set<String> unsaved = new HashSet<>();
    private final Set<String> awaited = ConcurrentHashMap.newKeySet();
    private Sums sums = Sums.NONE;

    /** {@code staying} and {@code unknownStaying} leave out the seats whose leave call is under way. */
    record Sums(BigDecimal chips, int unknown, BigDecimal staying, int unknownStaying, BigDecimal held) {
        static final Sums NONE = new Sums(BigDecimal.ZERO, 0, BigDecimal.ZERO, 0, BigDecimal.ZERO);

        Sums plus(Position position, int sign) {
            BigDecimal factor = BigDecimal.valueOf(sign);
            BigDecimal itsChips = position.chips().multiply(factor);
            int isUnknown = position.seated && position.buyIn == null ? sign : 0;
            return new Sums(
                    chips.add(itsChips),
                    unknown + isUnknown,
                    position.leaving ? staying : staying.add(itsChips),
                    position.leaving ? unknownStaying : unknownStaying + isUnknown,
                    held.add(position.heldChips().multiply(factor)));
        }
    }

    Sums sums() {
        return sums;
    }

    int size() {
        return byTable.size();
    }

    /** Only to be read. A table at which we have nothing gives an empty one. */
    Position at(String tableId) {
        return Objects.requireNonNullElseGet(byTable.get(tableId), Position::new);
    }

    boolean has(String tableId) {
        return byTable.containsKey(tableId);
    }

    /** A copy, so that the caller may remove some. */
    List<String> tables() {
        return List.copyOf(byTable.keySet());
    }

    Stream<Position> all() {
        return byTable.values().stream();
    }

    Set<String> awaited() {
        return Collections.unmodifiableSet(awaited);
    }

    /** Every change goes through here. */
    void change(String tableId, Consumer<Position> change) {
        Position position = byTable.computeIfAbsent(tableId, first -> new Position());
        sums = sums.plus(position, -1);
        change.accept(position);
        sums = sums.plus(position, 1);
        unsaved.add(tableId);
        if (position.awaitsBooks()) {
            awaited.add(tableId);
        } else {
            awaited.remove(tableId);
        }
    }

    void remove(String tableId) {
        sums = sums.plus(at(tableId), -1);
        byTable.remove(tableId);
        awaited.remove(tableId);
        unsaved.add(tableId);
    }

    void restore(String tableId, Position saved) {
        byTable.put(tableId, saved);
        sums = sums.plus(saved, 1);
        change(tableId, position -> {});
    }

    /** The tables whose position has changed or gone since the last call. */
    List<String> takeUnsaved() {
        List<String> changed = List.copyOf(unsaved);
        unsaved.clear();
        return changed;
    }
}
