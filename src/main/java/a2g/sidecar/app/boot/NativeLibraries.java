package a2g.sidecar.app.boot;

import a2g.sidecar.record.store.PrivateFiles;
import a2g.sidecar.record.store.StateDirectory;
import a2g.sidecar.support.config.SettingException;
import io.netty.util.internal.PlatformDependent;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import org.springframework.core.io.ClassPathResource;
import org.sqlite.SQLiteJDBCLoader;
import org.sqlite.util.LibraryLoaderUtil;

/** Copies native libraries out of the jar, so that nothing depends on the temporary folder. */
public final class NativeLibraries {
    private static final String SQLITE_PATH = "org.sqlite.lib.path";

    /**
     * Loads SQLite's library now, so that a failure stops the start. By itself the driver would unpack it under a new name
     * at each start, and every crash would leave a copy.
     */
    NativeLibraries(StateDirectory state) {
        if (System.getProperty(SQLITE_PATH) == null) {
            Path directory = state.path().resolve("lib").toAbsolutePath();
            try {
                PrivateFiles.createDirectories(directory);
                copy(sqlite(), directory);
            } catch (IOException e) {
                throw StateDirectory.unwritable(state.path(), e);
            }
            System.setProperty(SQLITE_PATH, directory.toString());
        }
        try {
            SQLiteJDBCLoader.initialize();
        } catch (Exception e) {
            throw new SettingException(("SQLite's library loads neither from %s nor from the temporary folder. Put"
                            + " A2G_STATE_DIR on a disk that is not mounted noexec. Or run the command unpack-native DIR"
                            + " with a folder on such a disk, and start java with -D%s=DIR.")
                    .formatted(System.getProperty(SQLITE_PATH), SQLITE_PATH));
        }
    }

    public static void unpack(Path directory) throws IOException {
        Files.createDirectories(directory);
        copy(sqlite(), directory);
        copy(
                "/META-INF/native/libnetty_transport_native_epoll_" + PlatformDependent.normalizedArch() + ".so",
                directory);
    }

    private static String sqlite() {
        return LibraryLoaderUtil.getNativeLibResourcePath() + "/" + LibraryLoaderUtil.getNativeLibName();
    }

    private static void copy(String resource, Path directory) throws IOException {
        ClassPathResource library = new ClassPathResource(resource, NativeLibraries.class);
        if (library.exists()) {
            try (InputStream content = library.getInputStream()) {
                Path file = directory.resolve(resource.substring(resource.lastIndexOf('/') + 1));
                Files.copy(content, file, StandardCopyOption.REPLACE_EXISTING);
            }
        }
    }
}
