package a2g.sidecar.store;

import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileAttribute;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.concurrent.ForkJoinPool;

/** Files and directories that only their owner can read, from their first moment. */
public final class PrivateFiles {
    private PrivateFiles() {}

    public static void createDirectories(Path directory) throws IOException {
        Files.createDirectories(directory, permissions(directory, "rwx------"));
    }

    /** Creates the file if it is not there. Each write is one system call, and no interrupt closes the stream. */
    public static OutputStream append(Path file) throws IOException {
        if (Files.notExists(file)) {
            Files.createFile(file, permissions(file, "rw-------"));
        }
        return new FileOutputStream(file.toFile(), true);
    }

    /**
     * Runs {@code removal}, which deletes or replaces the file, without waiting for its space to be freed. That takes
     * tens of milliseconds for a large one, and falls to whoever closes it last.
     */
    public static void discard(Path file, Removal removal) throws IOException {
        FileChannel held = isPosix(file) && Files.isRegularFile(file) ? FileChannel.open(file) : null;
        try {
            removal.run();
        } finally {
            if (held != null) {
                ForkJoinPool.commonPool().execute(() -> close(held));
            }
        }
    }

    public interface Removal {
        void run() throws IOException;
    }

    static boolean isPosix(Path path) {
        return path.getFileSystem().supportedFileAttributeViews().contains("posix");
    }

    private static void close(FileChannel held) {
        try {
            held.close();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static FileAttribute<?>[] permissions(Path path, String mode) {
        return isPosix(path)
                ? new FileAttribute<?>[] {PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString(mode))}
                : new FileAttribute<?>[0];
    }
}
