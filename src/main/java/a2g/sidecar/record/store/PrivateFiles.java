package a2g.sidecar.record.store;

import java.io.BufferedOutputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.FileAttribute;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Iterator;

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

    /** Writes {@code draft} and renames it, so that a crash leaves either the old file or the new one. */
    public static void replace(Path file, Path draft, Iterator<byte[]> content) throws IOException {
        Files.deleteIfExists(draft);
        try (OutputStream out = new BufferedOutputStream(append(draft), 64 << 10)) {
            while (content.hasNext()) {
                out.write(content.next());
            }
        }
        Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
    }

    static boolean isPosix(Path path) {
        return path.getFileSystem().supportedFileAttributeViews().contains("posix");
    }

    private static FileAttribute<?>[] permissions(Path path, String mode) {
        return isPosix(path)
                ? new FileAttribute<?>[] {PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString(mode))}
                : new FileAttribute<?>[0];
    }
}
