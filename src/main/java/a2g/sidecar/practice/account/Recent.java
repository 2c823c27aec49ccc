package a2g.sidecar.practice.account;

import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A map that forgets its oldest entry when it is full. */
public final class Recent<K, V> {
    private final Map<K, V> entries = new LinkedHashMap<>();
    private final int limit;

    public Recent(int limit) {
        this.limit = limit;
    }

    /** Returns whether the key is new. */
    public boolean add(K key, V value) {
        boolean added = entries.putIfAbsent(key, value) == null;
        if (entries.size() > limit) {
            entries.remove(entries.keySet().iterator().next());
        }
        return added;
    }

    public @Nullable V get(K key) {
        return entries.get(key);
    }

    public @Nullable V remove(K key) {
        return entries.remove(key);
    }
}
