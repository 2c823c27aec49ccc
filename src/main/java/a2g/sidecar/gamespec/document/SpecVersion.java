package a2g.sidecar.gamespec.document;

import java.util.Arrays;
import java.util.Comparator;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A semantic version, read generously: {@code 1.0}, {@code v1.0.0} and {@code 1.0.0+build} are equal.
 *
 * @param preRelease empty for a release
 */
public record SpecVersion(long major, long minor, long patch, String preRelease) implements Comparable<SpecVersion> {
    private static final int MAX_LENGTH = 200;
    private static final Pattern FORM = Pattern.compile(
            "[vV]?(\\d{1,18})(?:\\.(\\d{1,18}))?(?:\\.(\\d{1,18}))?(?:-([0-9A-Za-z.-]+))?(?:\\+[0-9A-Za-z.-]+)?");
    private static final Comparator<SpecVersion> ORDER = Comparator.comparingLong(SpecVersion::major)
            .thenComparingLong(SpecVersion::minor)
            .thenComparingLong(SpecVersion::patch)
            .thenComparing(version -> version.preRelease.isEmpty())
            .thenComparing(
                    version -> version.preRelease.split("\\.", -1),
                    (a, b) -> Arrays.compare(a, b, SpecVersion::compareIdentifiers));

    /** Null where the text is no version. */
    public static @Nullable SpecVersion parse(@Nullable String text) {
        if (text == null || text.length() > MAX_LENGTH) {
            return null;
        }
        Matcher parts = FORM.matcher(text.strip());
        if (!parts.matches()) {
            return null;
        }
        return new SpecVersion(
                number(parts.group(1)),
                number(parts.group(2)),
                number(parts.group(3)),
                Objects.requireNonNullElse(parts.group(4), ""));
    }

    @Override
    public int compareTo(SpecVersion other) {
        return ORDER.compare(this, other);
    }

    @Override
    public String toString() {
        return major + "." + minor + "." + patch + (preRelease.isEmpty() ? "" : "-" + preRelease);
    }

    private static long number(@Nullable String digits) {
        return digits == null ? 0 : Long.parseLong(digits);
    }

    /** Numbers come before words, and a longer number is the larger. */
    private static int compareIdentifiers(String a, String b) {
        int bySize = Integer.compare(digits(a), digits(b));
        return bySize != 0 ? bySize : a.compareTo(b);
    }

    private static int digits(String identifier) {
        return identifier.chars().allMatch(Character::isDigit) ? identifier.length() : Integer.MAX_VALUE;
    }
}
