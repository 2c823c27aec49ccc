package a2g.sidecar.gamespec;

/** The work that one check may do. It counts steps, not time, so the same input always has the same outcome. */
final class Budget {
    /** A step is about the cost of reading one character in a pattern. */
    static final int STEPS = 4_000_000;

    /** Room for a payload of the greatest depth under a schema that takes several references for each level. */
    static final int MAX_DEPTH = 800;

    /** Unwinds a check that has used up its budget. */
    static final class Spent extends RuntimeException {
        Spent() {
            super(null, null, false, false);
        }
    }

    private long left = STEPS;
    private int depth;

    long left() {
        return left;
    }

    void spend(long steps) {
        left -= steps;
        if (left < 0) {
            throw new Spent();
        }
    }

    void enter() {
        if (++depth > MAX_DEPTH) {
            throw new Spent();
        }
    }

    void leave() {
        depth--;
    }
}
