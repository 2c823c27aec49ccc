package a2g.sidecar.runtime;

import a2g.sidecar.json.Fingerprint;
import java.util.Arrays;

/**
 * The latest 16,384 to 32,768 message ids, as fingerprints in two hash tables that take turns. Kept as strings, they
 * were the most of what each garbage collection had to copy.
 */
final class SeenIds {
    private static final int GENERATION = 1 << 14;
    private static final int FIRST_SLOTS = 64;

    private final long salt;
    private long[] current = new long[FIRST_SLOTS];
    private long[] previous = new long[1];
    private int count;

    /** The salt keeps a server from choosing ids that collide. */
    SeenIds(long salt) {
        this.salt = salt;
    }

    boolean contains(String id) {
        return contains(print(id));
    }

    /** Says whether it is new. */
    boolean add(String id) {
        long print = print(id);
        if (contains(print)) {
            return false;
        }
        if (count == GENERATION) {
            previous = current;
            current = new long[previous.length];
            count = 0;
        } else if (count == current.length / 2) {
            long[] full = current;
            current = new long[full.length * 2];
            Arrays.stream(full).filter(kept -> kept != 0).forEach(kept -> current[slot(current, kept)] = kept);
        }
        current[slot(current, print)] = print;
        count++;
        return true;
    }

    void clear() {
        current = new long[FIRST_SLOTS];
        previous = new long[1];
        count = 0;
    }

    private boolean contains(long print) {
        return current[slot(current, print)] != 0 || previous[slot(previous, print)] != 0;
    }

    /** Never 0, which marks a free slot. */
    private long print(String id) {
        return Fingerprint.text(salt, id) | Long.MIN_VALUE;
    }

    private static int slot(long[] table, long print) {
        int slot = (int) print & (table.length - 1);
        while (table[slot] != 0 && table[slot] != print) {
            slot = (slot + 1) & (table.length - 1);
        }
        return slot;
    }
}
