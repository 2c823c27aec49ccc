package a2g.sidecar.record.books.file;

import java.nio.file.Path;

/**
 * Whose books they are.
 *
 * @param practice the house and the key are new at each start, and one set of books has all those starts
 * @param lossSince the total loss is counted from here; {@link Long#MIN_VALUE} for all of it
 */
public record BooksSetup(
        Path directory, String server, String wallet, boolean practice, long startMillis, long lossSince) {}
