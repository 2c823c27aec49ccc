package a2g.sidecar.play.limits;

import a2g.sidecar.record.books.report.BookedLosses;
import a2g.sidecar.support.json.Json;
import java.math.BigDecimal;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** The loss so far: the books' figures, and the rounds that have ended since those were made. */
final class Losses {
    /** Past this, the oldest stay in the sum but lose their names. */
    private static final int MAX_UNBOOKED = 20_000;

    private final long totalSince;
    private final Map<String, Ended> unbooked = new LinkedHashMap<>();
    private final Map<String, Unbooked> unbookedByTable = new HashMap<>();
    private BigDecimal unbookedSum = BigDecimal.ZERO;
    private BigDecimal bookedDaily = BigDecimal.ZERO;
    private BigDecimal bookedTotal = BigDecimal.ZERO;

    /** What rebuilt books no longer have of the total. */
    private BigDecimal lostFromBooks = BigDecimal.ZERO;

    private long edition;
    private @Nullable BookedLosses books;
    private SortedMap<Long, BigDecimal> ageing = new TreeMap<>();

    private record Ended(String tableId, Unbooked figures) {}

    /** {@code guessed} is the stake of those rounds whose estimate rests on a whole seat. */
    record Unbooked(BigDecimal loss, BigDecimal guessed) {
        static final Unbooked NONE = new Unbooked(BigDecimal.ZERO, BigDecimal.ZERO);

        Unbooked plus(Unbooked other) {
            return new Unbooked(loss.add(other.loss), guessed.add(other.guessed));
        }
    }

    Losses(long totalSince) {
        this.totalSince = totalSince;
    }

    /** Rounds must be given in the order in which their ends are in the history. */
    void ended(Stake round, Unbooked figures) {
        unbooked.put(round.roundId, new Ended(round.tableId, figures));
        count(round.tableId, figures);
        if (unbooked.size() > MAX_UNBOOKED) {
            unbooked.remove(unbooked.keySet().iterator().next());
        }
    }

    /** Says whether the books have been rebuilt since their last figures. */
    boolean booked(BookedLosses latest) {
        BigDecimal totalBefore = bookedTotal.add(unbookedSum);
        if (unbooked.containsKey(latest.lastRound())) {
            Iterator<String> oldest = unbooked.keySet().iterator();
            for (String id = null; !Objects.equals(id, latest.lastRound()); oldest.remove()) {
                id = oldest.next();
            }
            unbookedSum = BigDecimal.ZERO;
            unbookedByTable.clear();
            unbooked.values().forEach(round -> count(round.tableId, round.figures));
        }
        books = latest;
        bookedDaily = latest.daily();
        bookedTotal = latest.total();
        ageing = latest.reading() == null ? ageing : latest.reading().ageing();
        boolean rebuilt = edition != 0 && edition != latest.edition();
        if (rebuilt) {
            lostFromBooks = lostFromBooks.add(
                    totalBefore.subtract(bookedTotal).subtract(unbookedSum).max(BigDecimal.ZERO));
        }
        edition = latest.edition();
        return rebuilt;
    }

    BigDecimal daily() {
        return bookedDaily.add(unbookedSum);
    }

    BigDecimal total() {
        return bookedTotal.add(lostFromBooks).add(unbookedSum);
    }

    /** The running sum of the loss at one table. Null before the books have given any figures. */
    @Nullable
    BigDecimal at(String tableId) {
        return books == null
                ? null
                : books.byTable().getOrDefault(tableId, BigDecimal.ZERO).add(unbookedAt(tableId).loss);
    }

    /** Whether the books had a sum for this table, and have let it go. */
    boolean isForgotten(String tableId, BookedLosses latest) {
        return books != null
                && books.byTable().containsKey(tableId)
                && !latest.byTable().containsKey(tableId);
    }

    boolean isBookedEarly(String tableId) {
        return books != null && books.bookedEarly().contains(tableId);
    }

    boolean isAllBookedAt(String tableId) {
        return !unbookedByTable.containsKey(tableId);
    }

    Unbooked unbookedAt(String tableId) {
        return unbookedByTable.getOrDefault(tableId, Unbooked.NONE);
    }

    /** The parts of the two losses that no report has. */
    ObjectNode outsideBooks() {
        return Json.object()
                .put("daily", books == null ? BigDecimal.ZERO : books.beforeBooks())
                .put("total", lostFromBooks);
    }

    /** When ageing alone takes the day's loss below this, on the server's clock. Null if that is not known yet. */
    @Nullable
    Long dailyFallsBelow(BigDecimal limit) {
        BigDecimal loss = daily();
        for (Map.Entry<Long, BigDecimal> part : ageing.entrySet()) {
            loss = loss.subtract(part.getValue());
            if (loss.compareTo(limit) < 0) {
                return part.getKey();
            }
        }
        return null;
    }

    ObjectNode save() {
        return Json.object()
                .put("daily", daily())
                .put("total", bookedTotal.add(unbookedSum))
                .put("lost", lostFromBooks)
                .put("since", Long.toString(totalSince))
                .put("edition", edition);
    }

    /** Says whether it took them. Figures that were counted from another date say nothing about this one. */
    boolean restore(JsonNode saved) {
        boolean same = saved.path("since").asString("").equals(Long.toString(totalSince));
        if (same) {
            bookedDaily = saved.required("daily").decimalValue();
            bookedTotal = saved.required("total").decimalValue();
            lostFromBooks = saved.required("lost").decimalValue();
            edition = saved.required("edition").longValue();
        }
        return same;
    }

    private void count(String tableId, Unbooked figures) {
        unbookedSum = unbookedSum.add(figures.loss);
        unbookedByTable.merge(tableId, figures, Unbooked::plus);
    }
}
