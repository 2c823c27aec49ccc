package a2g.sidecar.record.history;

import java.nio.charset.StandardCharsets;
import java.util.regex.Pattern;

/** pandas refuses a whole file over one number beyond 64 bits, such as an amount in wei. The history quotes those. */
final class LongNumbers {
    private static final int DIGITS = 19;

    /** Group 1 is a long number. Strings and fractions are matched too, so that the digits in them are skipped. */
    private static final Pattern TOKEN =
            Pattern.compile("\"(?:[^\"\\\\]++|\\\\.)*+\"|\\.\\d++|(-?\\d{19,}+(?:\\.\\d++)?)");

    private LongNumbers() {}

    /** The JSON with each number of 19 or more whole digits made a string. */
    static byte[] quoted(byte[] json) {
        if (!mayHaveOne(json)) {
            return json;
        }
        return TOKEN.matcher(new String(json, StandardCharsets.US_ASCII))
                .replaceAll(token -> token.group(1) == null ? "$0" : "\"$0\"")
                .getBytes(StandardCharsets.US_ASCII);
    }

    /**
     * Few lines have such a number, and the pattern would be the largest cost of writing the others. A run of 19 digits
     * covers one of every 19 bytes, so only those are looked at first.
     */
    private static boolean mayHaveOne(byte[] json) {
        for (int at = DIGITS - 1; at < json.length; at += DIGITS) {
            int start = at;
            while (isDigit(json, start) && isDigit(json, start - 1)) {
                start--;
            }
            while (isDigit(json, at)) {
                at++;
            }
            if (at - start >= DIGITS && (start == 0 || ":,[-".indexOf(json[start - 1]) >= 0)) {
                return true;
            }
        }
        return false;
    }

    private static boolean isDigit(byte[] json, int at) {
        return at >= 0 && at < json.length && json[at] >= '0' && json[at] <= '9';
    }
}
