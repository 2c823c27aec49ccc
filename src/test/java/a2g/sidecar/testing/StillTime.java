package a2g.sidecar.testing;

import a2g.sidecar.support.time.Time;
import java.time.Instant;

/** Both clocks, moved by hand from 2030-01-01T00:00:00Z. */
public final class StillTime implements Time {
    private long now;

    public void pass(long nanos) {
        now += nanos;
    }

    @Override
    public long now() {
        return now;
    }

    @Override
    public long wallMillis() {
        return Instant.parse("2030-01-01T00:00:00Z").toEpochMilli() + now / MILLISECOND;
    }
}
