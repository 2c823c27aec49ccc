package a2g.sidecar.boot;

import io.netty.util.internal.PlatformDependent;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.springframework.core.io.ClassPathResource;
import org.sqlite.util.LibraryLoaderUtil;

/** Copies native libraries out of the jar. Otherwise they are unpacked at each start, into a folder that may be noexec. */
public final class NativeLibraries {
    private NativeLibraries() {}

    public static void unpack(Path directory) throws IOException {
        Files.createDirectories(directory);
        for (String name : List.of(
                LibraryLoaderUtil.getNativeLibResourcePath() + "/" + LibraryLoaderUtil.getNativeLibName(),
                "/META-INF/native/libnetty_transport_native_epoll_" + PlatformDependent.normalizedArch() + ".so")) {
            ClassPathResource library = new ClassPathResource(name, NativeLibraries.class);
            if (library.exists()) {
                Files.write(
                        directory.resolve(name.substring(name.lastIndexOf('/') + 1)), library.getContentAsByteArray());
            }
        }
    }
}
