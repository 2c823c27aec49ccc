package a2g.sidecar.record.events;

import org.jspecify.annotations.Nullable;

/**
 * An event as streams and polls get it.
 *
 * @param decisionId set on the event of a new decision, whose time left goes stale
 */
record Entry(
        String id,
        Kind kind,
        @Nullable String tableId,
        @Nullable String decisionId,
        byte[] json,
        long at) {
    /** An event of no table passes every filter. */
    boolean passes(@Nullable String filter) {
        return filter == null || tableId == null || filter.equals(tableId);
    }

    Entry with(byte[] fresh) {
        return new Entry(id, kind, tableId, decisionId, fresh, at);
    }
}
