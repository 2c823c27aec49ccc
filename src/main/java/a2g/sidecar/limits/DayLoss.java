package a2g.sidecar.limits;

import a2g.sidecar.wire.RestReplies.Transaction;
import a2g.sidecar.wire.RestReplies.TransactionPage;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Adds up the last 24 hours of transactions, a page at a time. */
public final class DayLoss {
    private static final int PAGE = 200;
    private static final int MAX_TRANSACTIONS = 200_000;

    private final long sinceMillis;

    /** New transactions push old ones onto the next page, where they must not count again. */
    private final Set<String> counted = new HashSet<>();

    private BigDecimal total = BigDecimal.ZERO;
    private int offset;

    public DayLoss(long nowMillis) {
        sinceMillis = nowMillis - Duration.ofDays(1).toMillis();
    }

    public Map<String, String> nextQuery() {
        return new TreeMap<>(Map.of(
                "startDate", Instant.ofEpochMilli(sinceMillis).toString(),
                "limit", Integer.toString(PAGE),
                "offset", Integer.toString(offset)));
    }

    /** Says whether there is another page to read. A server may give fewer than were asked for. */
    public boolean add(TransactionPage page) {
        boolean anyRecent = false;
        for (Transaction entry : page.transactions()) {
            boolean recent = entry.atMillis() == null || entry.atMillis() >= sinceMillis;
            anyRecent |= recent;
            if (recent && counted.add(entry.id())) {
                total = total.add(entry.loss());
            }
        }
        offset += page.transactions().size();
        return anyRecent && offset <= MAX_TRANSACTIONS && (page.total() == null || offset < page.total());
    }

    /** Null if there were too many to read, which stops play as an unknown loss does. */
    public @Nullable BigDecimal total() {
        return offset > MAX_TRANSACTIONS ? null : total;
    }
}
