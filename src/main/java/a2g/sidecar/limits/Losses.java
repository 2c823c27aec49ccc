package a2g.sidecar.limits;

import a2g.sidecar.json.Json;
import a2g.sidecar.time.Time;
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

/**
 * The figures that the loss limits work from. A round's stake is in play until the round ends. Its loss then counts at
 * once, and is held here until the books' figures have it.
 */
public final class Losses {

    /** A loss that the server's transactions have not confirmed for this long is unknown. */
    public static final long TRUSTED_FOR = 5 * Time.MINUTE;

    /** Past this, the oldest stay in the sum but lose their names. */
    private static final int MAX_UNBOOKED = 20_000;

    private final long totalSince;
    private final Map<String, BigDecimal> stakes = new HashMap<>();
    private final Map<String, BigDecimal> unbooked = new LinkedHashMap<>();
    private BigDecimal inPlay = BigDecimal.ZERO;
    private BigDecimal unbookedSum = BigDecimal.ZERO;
    private BigDecimal bookedDaily = BigDecimal.ZERO;
    private BigDecimal bookedTotal = BigDecimal.ZERO;

    /** What rebuilt books no longer have of the total. */
    private BigDecimal lostFromBooks = BigDecimal.ZERO;

    private long edition;
    private SortedMap<Long, BigDecimal> ageing = new TreeMap<>();
    private long confirmedAt = Time.LONG_AGO;
    private boolean known;

    Losses(long totalSince) {
        this.totalSince = totalSince;
    }

    /** {@code staked} is the whole stake of a round that has not ended. */
    public void staked(String roundId, BigDecimal staked) {
        BigDecimal before = staked.signum() == 0 ? stakes.remove(roundId) : stakes.put(roundId, staked);
        inPlay = inPlay.add(staked).subtract(before == null ? BigDecimal.ZERO : before);
    }

    /** Rounds must be given in the order in which their ends are in the history. */
    public void ended(String roundId, BigDecimal net) {
        staked(roundId, BigDecimal.ZERO);
        unbooked.put(roundId, net.negate());
        unbookedSum = unbookedSum.subtract(net);
        if (unbooked.size() > MAX_UNBOOKED) {
            unbooked.remove(unbooked.keySet().iterator().next());
        }
    }

    public void booked(BookedLosses books, long now) {
        BigDecimal totalBefore = bookedTotal.add(unbookedSum);
        if (unbooked.containsKey(books.lastRound())) {
            Iterator<String> oldest = unbooked.keySet().iterator();
            for (String id = null; !Objects.equals(id, books.lastRound()); oldest.remove()) {
                id = oldest.next();
            }
            unbookedSum = unbooked.values().stream().reduce(BigDecimal.ZERO, BigDecimal::add);
        }
        bookedDaily = books.daily();
        bookedTotal = books.total();
        if (edition != 0 && edition != books.edition()) {
            lostFromBooks = lostFromBooks.add(
                    totalBefore.subtract(bookedTotal).subtract(unbookedSum).max(BigDecimal.ZERO));
        }
        edition = books.edition();
        if (books.ageing() != null) {
            ageing = books.ageing();
            confirmedAt = now;
            known = true;
        }
    }

    /** When the figures stop being trusted, unless the transactions are read again. */
    public long trustedUntil() {
        return confirmedAt + TRUSTED_FOR;
    }

    public void expire(long now) {
        known = now < trustedUntil();
    }

    public boolean isKnown() {
        return known;
    }

    public BigDecimal inPlay() {
        return inPlay;
    }

    @Nullable
    BigDecimal daily() {
        return known ? bookedDaily.add(unbookedSum) : null;
    }

    @Nullable
    BigDecimal total() {
        return known ? bookedTotal.add(lostFromBooks).add(unbookedSum) : null;
    }

    /** When ageing alone takes the day's loss below this, on the server's clock. Null if that is not known yet. */
    @Nullable
    Long dailyFallsBelow(BigDecimal limit) {
        BigDecimal loss = bookedDaily.add(unbookedSum);
        for (Map.Entry<Long, BigDecimal> part : ageing.entrySet()) {
            loss = loss.subtract(part.getValue());
            if (known && loss.compareTo(limit) < 0) {
                return part.getKey();
            }
        }
        return null;
    }

    /** The stakes in play are saved with their seats. */
    public ObjectNode save(Time time) {
        return Json.object()
                .put("daily", bookedDaily.add(unbookedSum))
                .put("total", bookedTotal.add(unbookedSum))
                .put("lost", lostFromBooks)
                .put("since", Long.toString(totalSince))
                .put("edition", edition)
                .put("confirmedAt", known ? time.toWallMillis(confirmedAt) : 0);
    }

    /** Figures that were counted from another date say nothing about this one. */
    public void restore(JsonNode saved, Time time) {
        if (saved.path("since").asString("").equals(Long.toString(totalSince))) {
            bookedDaily = saved.required("daily").decimalValue();
            bookedTotal = saved.required("total").decimalValue();
            lostFromBooks = saved.required("lost").decimalValue();
            edition = saved.required("edition").longValue();
            confirmedAt = time.now() - Time.span(saved.required("confirmedAt").longValue(), time.wallMillis());
            expire(time.now());
        }
    }
}
