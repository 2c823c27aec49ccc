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
            System.arraycopy(positions, FIRST_KEPT + 1, positions, FIRST_KEPT, --count - FIRST_KEPT);
            omitted++;
        } else if (count == positions.length) {
            positions = Arrays.copyOf(positions, Math.min(2 * count + 8, MOST));
        }
        positions[count++] = position;
    }

    public int count() {
        return count;
    }

    public long position(int index) {
        return positions[index];
    }

    /** Where its last step is, or -1. */
    public long last() {
        return count == 0 ? -1 : positions[count - 1];
    }

    public int omitted() {
        return omitted;
    }

    public byte[] bytes() {
        ByteBuffer bytes = ByteBuffer.allocate(count * Long.BYTES);
        bytes.asLongBuffer().put(positions, 0, count);
        return bytes.array();
    }
}
