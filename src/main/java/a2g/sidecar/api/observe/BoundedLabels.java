package a2g.sidecar.api.observe;

import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Function;
import java.util.regex.Pattern;

/** Meters by a label whose text a server chooses. Odd text, and all values after the first 64, count as "other". */
final class BoundedLabels<M> {
    private static final int MAX_VALUES = 64;

    private final Map<String, M> meters = new HashMap<>();
    private final Pattern usualForm;
    private final Function<String, M> make;
    private final Collection<String> reserved;

    /** A reserved value always gets its own series, however many others came first. */
    BoundedLabels(String usualForm, Collection<String> reserved, Function<String, M> make) {
        this.usualForm = Pattern.compile(usualForm);
        this.reserved = reserved;
        this.make = make;
    }

    M get(String value) {
        M known = meters.get(value);
        if (known != null) {
            return known;
        }
        boolean fits = reserved.contains(value)
                || (meters.size() < MAX_VALUES && usualForm.matcher(value).matches());
        return meters.computeIfAbsent(fits ? value : "other", make);
    }
}
