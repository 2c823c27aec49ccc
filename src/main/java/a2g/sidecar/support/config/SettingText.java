package a2g.sidecar.support.config;

import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermission;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Reads a setting or its file, without the quotes, space and byte order mark that shells and editors add. */
public final class SettingText {
    public static final int MAX_FILE_BYTES = 64 * 1024;

    private static final Logger LOG = LoggerFactory.getLogger(SettingText.class);

    private SettingText() {}

    /** The value unwrapped, or null if it is unset or empty. */
    public static @Nullable String given(@Nullable String value) {
        String text = value == null ? "" : unwrapped(value);
        return text.isEmpty() ? null : text;
    }

    /** Removes a byte order mark, surrounding space and one pair of quotes. */
    public static String unwrapped(String value) {
        String text = withoutBom(value).strip();
        boolean quoted = text.length() >= 2
                && (text.charAt(0) == '"' || text.charAt(0) == '\'')
                && text.charAt(text.length() - 1) == text.charAt(0);
        return quoted ? text.substring(1, text.length() - 1).strip() : text;
    }

    /** Reads UTF-8, or UTF-16 as PowerShell writes it. No error shows the path: it may be the secret itself. */
    public static String ofFile(String path, String variable) {
        byte[] bytes;
        try (InputStream in = Files.newInputStream(Path.of(path))) {
            bytes = in.readNBytes(MAX_FILE_BYTES + 1);
        } catch (NoSuchFileException | InvalidPathException e) {
            throw new SettingException(variable + " names no file. It takes a file's path, not its content.");
        } catch (AccessDeniedException e) {
            throw new SettingException(
                    variable + " names a file that this user may not read. Check its owner and mode.");
        } catch (IOException e) {
            throw new SettingException(variable + " must be the path of a readable file, not a folder or its content.");
        }
        if (bytes.length > MAX_FILE_BYTES) {
            throw new SettingException(
                    variable + " names a file of over " + MAX_FILE_BYTES / 1024 + " KiB. Check the path.");
        }
        boolean utf16 = new String(bytes, StandardCharsets.ISO_8859_1).matches("(?s)(\\xFF\\xFE|\\xFE\\xFF).*");
        return withoutBom(new String(bytes, utf16 ? StandardCharsets.UTF_16 : StandardCharsets.UTF_8));
    }

    /** As {@link #ofFile}, with a warning if other users can read the file. */
    public static String ofSecretFile(String path, String variable) {
        String text = ofFile(path, variable);
        if (othersCanRead(Path.of(path))) {
            LOG.warn(
                    "{} names a file that other users can read. Run chmod 600 on it, or in Kubernetes set the volume's"
                            + " defaultMode to 0440.",
                    variable);
        }
        return text;
    }

    /** A read-only file may be open to its group, since that is how Kubernetes gives a secret to a pod with an fsGroup. */
    private static boolean othersCanRead(Path file) {
        try {
            Set<PosixFilePermission> mode = Files.getPosixFilePermissions(file);
            boolean isWritable = mode.contains(PosixFilePermission.OWNER_WRITE) && Files.isWritable(file);
            return mode.contains(PosixFilePermission.OTHERS_READ)
                    || (mode.contains(PosixFilePermission.GROUP_READ) && isWritable);
        } catch (IOException | UnsupportedOperationException noModes) {
            return false;
        }
    }

    private static String withoutBom(String text) {
        return text.replaceFirst("^\uFEFF", "");
    }
}
