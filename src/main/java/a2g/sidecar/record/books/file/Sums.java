package a2g.sidecar.record.books.file;

import java.math.BigDecimal;
import java.util.Collection;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.simple.JdbcClient;

/** Running sums of money by a key, in a table of two columns. */
public final class Sums<K extends Comparable<K>> {
    private final JdbcClient sql;
    private final String table;
    private final NavigableMap<K, BigDecimal> sums = new TreeMap<>();
    private final Set<K> changed = new HashSet<>();
    private @Nullable Map<K, BigDecimal> copy;

    public Sums(JdbcClient sql, String table, Class<K> keyType) {
        this.sql = sql;
        this.table = table;
        sql.sql("SELECT * FROM " + table).query(row -> {
            sums.put(row.getObject(1, keyType), new BigDecimal(row.getString(2)));
        });
    }

    public NavigableMap<K, BigDecimal> view() {
        return Collections.unmodifiableNavigableMap(sums);
    }

    /** For another thread. */
    public Map<K, BigDecimal> copy() {
        copy = copy == null ? Map.copyOf(sums) : copy;
        return copy;
    }

    public void add(K key, BigDecimal amount) {
        if (amount.signum() != 0) {
            sums.merge(key, amount, BigDecimal::add);
            changed.add(key);
            copy = null;
        }
    }

    public void remove(Collection<K> keys) {
        for (K key : List.copyOf(keys)) {
            sums.remove(key);
            changed.add(key);
            copy = null;
        }
    }

    public void save() {
        for (K key : changed) {
            BigDecimal sum = sums.get(key);
            if (sum == null) {
                sql.sql("DELETE FROM %s WHERE key = ?".formatted(table))
                        .param(key)
                        .update();
            } else {
                sql.sql("INSERT OR REPLACE INTO %s VALUES (?, ?)".formatted(table))
                        .params(key, sum.toPlainString())
                        .update();
            }
        }
        changed.clear();
    }
}
