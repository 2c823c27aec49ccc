package a2g.sidecar.support.json;

import java.math.BigDecimal;
import java.util.Map;
import tools.jackson.databind.JsonNode;

/**
 * A 64-bit hash of a JSON value that ignores key order and how numbers are written. It is stored
 * in the resume state, so the formula must not change.
 */
public final class Fingerprint {
    private Fingerprint() {}

    public static long of(JsonNode value) {
        if (value.isObject()) {
            long sum = 1;
            for (Map.Entry<String, JsonNode> field : value.properties()) {
                sum += mix(text(2, field.getKey()) * 31 + of(field.getValue()));
            }
            return mix(sum);
        }
        if (value.isArray()) {
            long chain = 3;
            for (JsonNode item : value) {
                chain = mix(chain * 31 + of(item));
            }
            return chain;
        }
        if (value.isNumber()) {
            BigDecimal number = value.decimalValue().stripTrailingZeros();
            return text(4, number.toString());
        }
        return value.isString() ? text(5, value.stringValue()) : text(6, value.asString(""));
    }

    /** The hash of a text. {@code kind} is the type of the value, or a salt. */
    public static long text(long kind, String text) {
        long hash = mix(kind);
        for (int i = 0; i < text.length(); i++) {
            hash = (hash ^ text.charAt(i)) * 0x100000001b3L;
        }
        return mix(hash);
    }

    private static long mix(long value) {
        long bits = (value ^ (value >>> 30)) * 0xbf58476d1ce4e5b9L;
        bits = (bits ^ (bits >>> 27)) * 0x94d049bb133111ebL;
        return bits ^ (bits >>> 31);
    }
}
