package a2g.sidecar.record.history;

import java.nio.charset.StandardCharsets;
import java.util.regex.Pattern;

/** pandas refuses a whole file over one number beyond 64 bits, such as an amount in wei. The history quotes those. */
final class LongNumbers {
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

    /** Few lines have such a number, and the pattern would be the largest cost of writing the others. */
    private static boolean mayHaveOne(byte[] json) {
        int start = 0;
        for (int i = 0; i < json.length; i++) {
            byte next = json[i];
            if (next < '0' || next > '9') {
                start = i + 1;
            } else if (i - start == 18 && (start == 0 || ":,[-".indexOf(json[start - 1]) >= 0)) {
                return true;
            }
        }
        return false;
    }
}
