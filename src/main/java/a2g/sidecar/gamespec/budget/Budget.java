package a2g.sidecar.gamespec.budget;

/** The work that one check may do. It counts steps, not time, so the same input always has the same outcome. */
public final class Budget {
    /** A step is about the cost of reading one character in a pattern. */
    public static final int STEPS = 4_000_000;

    /** Room for a payload of the greatest depth under a schema that takes several references for each level. */
    public static final int MAX_DEPTH = 800;

    /** Unwinds a check that has used up its budget. */
    public static final class Spent extends RuntimeException {
        public Spent() {
            super(null, null, false, false);
        }
    }

    private long left = STEPS;

    public long left() {
        return left;
    }

    public void spend(long steps) {
        left -= steps;
        if (left < 0) {
            throw new Spent();
        }
    }
}
