package a2g.sidecar.play.table;

import java.util.ArrayList;
import java.util.List;

/**
 * The last few items of a series, oldest first.
 *
 * @param count how many items the series has had in all
 */
record Latest<T>(int most, List<T> items, long count) {

    static <T> Latest<T> upTo(int most) {
        return new Latest<>(most, List.of(), 0);
    }

    Latest<T> plus(T item) {
        List<T> next = new ArrayList<>(most);
        next.addAll(items.subList(items.size() == most ? 1 : 0, items.size()));
        next.add(item);
        return new Latest<>(most, next, count + 1);
    }

    /** The number of the oldest item that is still held. The series' first is 0. */
    long first() {
        return count - items.size();
    }

    T get(long number) {
        return items.get((int) (number - first()));
    }
}
