package a2g.sidecar.support.json;

import java.util.regex.Pattern;

/** Makes text from a server or an agent safe to put in an error message or a log line. */
public final class Text {
    private static final int MAX_LENGTH = 500;

    private static final Pattern UNPRINTABLE = Pattern.compile("[\\p{Cc}\\p{Cf}\\p{Cs}\\p{Zl}\\p{Zp}]");

    private Text() {}

    /** One line of at most 500 characters. */
    public static String oneLine(String text) {
        return oneLine(text, MAX_LENGTH);
    }

    public static String oneLine(String text, int max) {
        return UNPRINTABLE
                .matcher(text.length() <= max ? text : text.substring(0, max) + "...")
                .replaceAll(" ");
    }
}
