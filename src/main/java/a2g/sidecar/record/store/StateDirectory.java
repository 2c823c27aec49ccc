package a2g.sidecar.record.store;

import a2g.sidecar.support.config.SettingException;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.Iterator;

/** The state directory, held by one process at a time: two would answer each turn twice. */
public final class StateDirectory implements StateFiles, Closeable {

    private final Path directory;
    private final Path resume;

    private final FileChannel lock;
    private OutputStream appender = OutputStream.nullOutputStream();

    private StateDirectory(Path directory, FileChannel lock) {
        this.directory = directory;
        this.resume = directory.resolve("resume.state");

        this.lock = lock;
    }

    public static StateDirectory open(Path directory) {
        try {
            PrivateFiles.createDirectories(directory);
            Path lockFile = directory.resolve("lock");
            if (Files.notExists(lockFile)) {
                PrivateFiles.append(lockFile).close();
            }
            FileChannel lock = FileChannel.open(lockFile, StandardOpenOption.WRITE);
            if (!tryLock(lock)) {
                lock.close();
                throw new SettingException(
                        "A2G_STATE_DIR (%s) is in use by another sidecar. Stop that one, or give this one its own directory."
                                .formatted(directory));
            }
            return new StateDirectory(directory, lock);
        } catch (IOException e) {
            throw unwritable(directory, e);
        }
    }

    public static SettingException unwritable(Path directory, IOException cause) {
        return new SettingException(
                "A2G_STATE_DIR (%s) cannot be written: %s. Name a writable directory with free space."
                        .formatted(directory, cause));
    }

    public Path path() {
        return directory;
    }

    private static boolean tryLock(FileChannel channel) throws IOException {
        try {
            return channel.tryLock() != null;
        } catch (OverlappingFileLockException e) {
            return false;
        }
    }

    @Override
    public InputStream readResume() throws IOException {
        return Files.notExists(resume) ? InputStream.nullInputStream() : Files.newInputStream(resume);
    }

    @Override
    public void appendResume(byte[] bytes) throws IOException {
        appender.write(bytes);
    }

    @Override
    public void replaceResume(Iterator<byte[]> lines) throws IOException {
        PrivateFiles.createDirectories(directory);
        appender.close();
        PrivateFiles.replace(resume, directory.resolve("resume.next"), lines);
        appender = PrivateFiles.append(resume);
    }

    @Override
    public String setResumeAside() throws IOException {
        return Files.move(resume, directory.resolve("resume.set-aside"), StandardCopyOption.REPLACE_EXISTING)
                .toString();
    }

    @Override
    public boolean has(Flag flag) {
        return !Files.notExists(directory.resolve(flag.file));
    }

    @Override
    public void set(Flag flag, boolean value) throws IOException {
        Path file = directory.resolve(flag.file);
        if (!value) {
            Files.deleteIfExists(file);
        } else if (!has(flag)) {
            try (OutputStream out = PrivateFiles.append(file)) {
                out.write(flag.content());
            }
            sync(file);
            if (PrivateFiles.isPosix(directory)) {
                sync(directory);
            }
        }
    }

    private static void sync(Path path) throws IOException {
        try (FileChannel channel =
                FileChannel.open(path, Files.isDirectory(path) ? StandardOpenOption.READ : StandardOpenOption.WRITE)) {
            channel.force(true);
        }
    }

    @Override
    public void close() throws IOException {
        try (lock) {
            appender.close();
        }
    }
}
