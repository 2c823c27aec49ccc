package a2g.sidecar.history;

import java.io.ByteArrayOutputStream;

/** pandas refuses a whole file over one number beyond 64 bits, as amounts in wei are. The history quotes those. */
final class LongNumbers {
    private static final int TOO_MANY_DIGITS = 19;

    private LongNumbers() {}

    /** Compact JSON as it is, or with each number of 19 or more whole digits made a string. */
    static byte[] quoted(byte[] json) {
        return mayHoldOne(json) ? rewritten(json) : json;
    }

    /** A run of 19 digits covers one of every 19 places, so only those need a look. */
    private static boolean mayHoldOne(byte[] json) {
        for (int probe = TOO_MANY_DIGITS - 1; probe < json.length; probe += TOO_MANY_DIGITS) {
            int start = probe;
            while (isDigit(json[start])) {
                start--;
            }
            boolean startsNumber = json[start] == ':' || json[start] == ',' || json[start] == '[' || json[start] == '-';
            if (startsNumber && digitsEnd(json, start + 1) - start > TOO_MANY_DIGITS) {
                return true;
            }
        }
        return false;
    }

    private static byte[] rewritten(byte[] json) {
        ByteArrayOutputStream out = new ByteArrayOutputStream(json.length + 16);
        for (int start = 0, end; start < json.length; start = end) {
            end = start + 1;
            boolean tooLong = false;
            if (json[start] == '"') {
                while (json[end] != '"') {
                    end += json[end] == '\\' ? 2 : 1;
                }
                end++;
            } else if (json[start] == '-' || isDigit(json[start])) {
                end = digitsEnd(json, end);
                tooLong = end - start - (json[start] == '-' ? 1 : 0) >= TOO_MANY_DIGITS;
                end = json[end] == '.' ? digitsEnd(json, end + 1) : end;
            }
            byte[] quote = tooLong ? new byte[] {'"'} : new byte[0];
            out.writeBytes(quote);
            out.write(json, start, end - start);
            out.writeBytes(quote);
        }
        return out.toByteArray();
    }

    /** The text is an object, so a brace stops this before the end. */
    private static int digitsEnd(byte[] json, int from) {
        int end = from;
        while (isDigit(json[end])) {
            end++;
        }
        return end;
    }

    private static boolean isDigit(byte letter) {
        return letter >= '0' && letter <= '9';
    }
}
