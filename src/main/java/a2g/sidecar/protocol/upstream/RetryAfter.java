package a2g.sidecar.protocol.upstream;

import a2g.sidecar.support.time.Time;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpHeaders;

/** Reads the header by which a server asks us to wait. */
final class RetryAfter {

    private RetryAfter() {}

    /** Nanoseconds, or 0. A date is on the server's clock, so it is counted from the reply's own date if it has one. */
    static long of(HttpHeaders headers, Time time) {
        String header = headers.get(HttpHeaderNames.RETRY_AFTER, "").strip();
        if (header.matches("\\d{1,12}(\\.\\d{1,9})?")) {
            return Time.span(0, Math.round(Double.parseDouble(header) * 1000));
        }
        long now = headers.getTimeMillis(HttpHeaderNames.DATE, time.wallMillis());
        return Time.span(now, headers.getTimeMillis(HttpHeaderNames.RETRY_AFTER, now));
    }
}
