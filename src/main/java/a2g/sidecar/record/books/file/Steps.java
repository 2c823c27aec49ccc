package a2g.sidecar.record.books.file;

import java.nio.ByteBuffer;
import java.util.Arrays;

/** Where a round's steps are in the history. A long round keeps its first steps and its latest. */
public final class Steps {
    static final int MOST = 2000;

    private static final int FIRST_KEPT = 200;

    private long[] positions;
    private int count;
    private int omitted;

    /** Once it is full, the latest steps are a ring, and this is how far that has turned. */
    private int turned;

    public Steps() {
        this(new byte[0], 0);
    }

    /** From what {@link #bytes} and {@link #omitted} gave. */
    public Steps(byte[] bytes, int omitted) {
        this.count = bytes.length / Long.BYTES;
        this.positions = new long[count];
        this.omitted = omitted;
        ByteBuffer.wrap(bytes).asLongBuffer().get(positions);
    }

    public void add(long position) {
        if (count == MOST) {
            positions[FIRST_KEPT + turned] = position;
            turned = (turned + 1) % (MOST - FIRST_KEPT);
            omitted++;
            return;
        }
        if (count == positions.length) {
            positions = Arrays.copyOf(positions, Math.min(2 * count + 8, MOST));
        }
        positions[count++] = position;
    }

    public int count() {
        return count;
    }

    public long position(int index) {
        return positions[index < FIRST_KEPT ? index : FIRST_KEPT + (index - FIRST_KEPT + turned) % (MOST - FIRST_KEPT)];
    }

    /** Where its last step is, or -1. */
    public long last() {
        return count == 0 ? -1 : position(count - 1);
    }

    public int omitted() {
        return omitted;
    }

    public byte[] bytes() {
        ByteBuffer bytes = ByteBuffer.allocate(count * Long.BYTES);
        for (int i = 0; i < count; i++) {
            bytes.putLong(position(i));
        }
        return bytes.array();
    }
}
