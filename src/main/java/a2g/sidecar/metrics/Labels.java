package a2g.sidecar.metrics;

import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Function;

/** Meters by a label whose text a server chooses. Odd text, and all values after the first 64, count as "other". */
final class Labels<M> {
    private static final int MAX_VALUES = 64;

    private final Map<String, M> meters = new HashMap<>();
    private final Function<String, M> make;
    private final Collection<String> reserved;

    /** A reserved value always gets its own series, however many others came first. */
    Labels(Collection<String> reserved, Function<String, M> make) {
        this.reserved = reserved;
        this.make = make;
    }

    M get(String value) {
        M known = meters.get(value);
        if (known != null) {
            return known;
        }
        boolean fits = reserved.contains(value) || (meters.size() < MAX_VALUES && value.matches("[\\w.-]{1,64}"));
        return meters.computeIfAbsent(fits ? value : "other", make);
    }
}
