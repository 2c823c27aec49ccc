package a2g.sidecar.support.memory;

import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.function.ToIntFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A map that forgets its oldest entries when their total weight passes a limit. A value's weight must not change while it is in the map. */
public final class Recent<V> {
    private final LinkedHashMap<String, V> entries = new LinkedHashMap<>();
    private final long limit;
    private final ToIntFunction<V> weight;
    private long total;

    public Recent(long limit) {
        this(limit, value -> 1);
    }

    public Recent(long limit, ToIntFunction<V> weight) {
        this.limit = limit;
        this.weight = weight;
    }

    public @Nullable V get(String key) {
        return entries.get(key);
    }

    public void put(String key, V value) {
        V old = entries.put(key, value);
        total += weight.applyAsInt(value) - (old == null ? 0 : weight.applyAsInt(old));
        if (total > limit) {
            for (Iterator<V> oldest = entries.values().iterator(); total > limit; oldest.remove()) {
                total -= weight.applyAsInt(oldest.next());
            }
        }
    }

    public void remove(String key) {
        V old = entries.remove(key);
        total -= old == null ? 0 : weight.applyAsInt(old);
    }

    public Stream<V> values() {
        return entries.values().stream();
    }
}
