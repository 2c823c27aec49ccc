package a2g.sidecar.record.history;

import java.io.Closeable;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** Reads a file's complete lines from the last to the first, a block at a time. */
final class LinesBackwards implements Closeable {
    private static final int BLOCK = 64 << 10;

    /** Longer than any entry. A longer line is cut to about this length. */
    private static final int MAX_LINE = 8 << 20;

    private final RandomAccessFile file;
    private final long wholeLength;

    /** The file from {@code blockStart} on, of which the first {@code unread} characters are not yet returned. */
    private String text = "";

    private long blockStart;
    private int unread;

    /** Nothing from the offset {@code end} on is read. */
    LinesBackwards(Path path, long end) throws IOException {
        file = new RandomAccessFile(path.toFile(), "r");
        try {
            blockStart = Math.min(end, file.length());
            // Skip what follows the last line break: it was cut off, or is still being written.
            previous();
            wholeLength = position();
        } catch (IOException e) {
            file.close();
            throw e;
        }
    }

    /** Where the next line that {@link #previous} gives ends. */
    long position() {
        return blockStart + unread + 1;
    }

    long wholeLength() {
        return wholeLength;
    }

    @Nullable
    String previous() throws IOException {
        if (unread < 0) {
            return null;
        }
        int lineBreak = text.lastIndexOf('\n', unread - 1);
        while (lineBreak < 0 && blockStart > 0) {
            byte[] block = new byte[(int) Math.min(BLOCK, blockStart)];
            blockStart -= block.length;
            file.seek(blockStart);
            file.readFully(block);
            text = new String(block, StandardCharsets.ISO_8859_1) + text.substring(0, Math.min(unread, MAX_LINE));
            unread = text.length();
            lineBreak = text.lastIndexOf('\n', block.length - 1);
        }
        String line = text.substring(lineBreak + 1, unread);
        unread = lineBreak;
        return line;
    }

    @Override
    public void close() throws IOException {
        file.close();
    }
}
