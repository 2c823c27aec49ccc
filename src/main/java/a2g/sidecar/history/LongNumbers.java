package a2g.sidecar.history;

import java.util.regex.Pattern;

/** pandas refuses a whole file over one number beyond 64 bits, such as an amount in wei. The history quotes those. */
final class LongNumbers {
    /** Group 1 is a long number. Strings and fractions are matched too, so that the digits in them are skipped. */
    private static final Pattern TOKEN =
            Pattern.compile("\"(?:[^\"\\\\]++|\\\\.)*+\"|\\.\\d++|(-?\\d{19,}+(?:\\.\\d++)?)");

    private LongNumbers() {}

    /** The JSON with each number of 19 or more whole digits made a string. */
    static String quoted(String json) {
        return TOKEN.matcher(json).replaceAll(token -> token.group(1) == null ? "$0" : "\"$0\"");
    }
}
