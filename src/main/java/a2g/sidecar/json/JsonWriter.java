package a2g.sidecar.json;

import java.util.Arrays;
import java.util.Map;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.DecimalNode;
import tools.jackson.databind.node.ObjectNode;
import tools.jackson.databind.node.POJONode;
import tools.jackson.databind.node.StringNode;

/**
 * Writes a tree as compact ASCII. A turn makes nine small documents, and setting up Jackson's generator for each was
 * the runtime's largest cost.
 */
final class JsonWriter {
    private static final int USUAL_BYTES = 4 << 10;
    private static final int MAX_KEPT_BYTES = 256 << 10;
    private static final String HEX = "0123456789ABCDEF";

    private byte[] buffer = new byte[USUAL_BYTES];
    private int size;

    byte[] bytes(JsonNode value) {
        size = 0;
        write(value);
        byte[] written = Arrays.copyOf(buffer, size);
        if (buffer.length > MAX_KEPT_BYTES) {
            buffer = new byte[USUAL_BYTES];
        }
        return written;
    }

    private void write(JsonNode value) {
        if (value instanceof StringNode text) {
            quote(text.stringValue());
        } else if (value instanceof ObjectNode object) {
            char before = '{';
            for (Map.Entry<String, JsonNode> field : object.properties()) {
                put(before);
                quote(field.getKey());
                put(':');
                write(field.getValue());
                before = ',';
            }
            put(object.isEmpty() ? "{}" : "}");
        } else if (value instanceof ArrayNode array) {
            for (int i = 0; i < array.size(); i++) {
                put(i == 0 ? '[' : ',');
                write(array.get(i));
            }
            put(array.isEmpty() ? "[]" : "]");
        } else if (value instanceof DecimalNode number) {
            put(number.decimalValue().toPlainString());
        } else if (value instanceof POJONode node && node.getPojo() instanceof byte[] encoded) {
            reserve(encoded.length);
            System.arraycopy(encoded, 0, buffer, size, encoded.length);
            size += encoded.length;
        } else {
            put(value.isNumber() || value.isBoolean() ? value.asString() : "null");
        }
    }

    private void quote(String text) {
        reserve(text.length() + 2);
        byte[] out = buffer;
        int at = size;
        out[at++] = '"';
        for (int i = 0; i < text.length(); i++) {
            char letter = text.charAt(i);
            if (!isPlain(letter)) {
                size = at;
                quoteRest(text, i);
                return;
            }
            out[at++] = (byte) letter;
        }
        out[at++] = '"';
        size = at;
    }

    private void quoteRest(String text, int from) {
        for (int i = from; i < text.length(); i++) {
            char letter = text.charAt(i);
            int shortForm = "\"\\\n\r\t".indexOf(letter);
            if (isPlain(letter)) {
                put(letter);
            } else if (shortForm >= 0) {
                put('\\');
                put("\"\\nrt".charAt(shortForm));
            } else {
                put("\\u");
                for (int shift = 12; shift >= 0; shift -= 4) {
                    put(HEX.charAt((letter >> shift) & 15));
                }
            }
        }
        put('"');
    }

    private static boolean isPlain(char letter) {
        return letter >= ' ' && letter < 127 && letter != '"' && letter != '\\';
    }

    private void put(String ascii) {
        reserve(ascii.length());
        for (int i = 0; i < ascii.length(); i++) {
            buffer[size++] = (byte) ascii.charAt(i);
        }
    }

    private void put(char ascii) {
        reserve(1);
        buffer[size++] = (byte) ascii;
    }

    private void reserve(int more) {
        if (size + more > buffer.length) {
            buffer = Arrays.copyOf(buffer, Math.max(size + more, buffer.length * 2));
        }
    }
}
