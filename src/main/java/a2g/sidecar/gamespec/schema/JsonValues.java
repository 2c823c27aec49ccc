package a2g.sidecar.gamespec.schema;

import a2g.sidecar.gamespec.budget.Budget;
import java.math.BigDecimal;
import java.util.Comparator;
import java.util.Locale;
import java.util.TreeSet;
import tools.jackson.databind.JsonNode;

/** Compares JSON as JSON Schema does: numbers by value and exactly, objects in any order. */
public final class JsonValues {
    private static final Comparator<JsonNode> BY_VALUE =
            (a, b) -> a.isNumber() && b.isNumber() ? compare(a, b) : a.equals(b) ? 0 : 1;

    private JsonValues() {}

    public static int compare(JsonNode a, JsonNode b) {
        return a.isInt() && b.isInt()
                ? Integer.compare(a.intValue(), b.intValue())
                : a.decimalValue().compareTo(b.decimalValue());
    }

    public static boolean same(JsonNode a, JsonNode b) {
        return a.equals(BY_VALUE, b);
    }

    /** A value's type as JSON Schema names it. An integer is a number. */
    public static String type(JsonNode value) {
        return value.getNodeType().name().toLowerCase(Locale.ROOT);
    }

    public static boolean isMultiple(BigDecimal value, BigDecimal unit) {
        int scale = Math.max(value.scale(), unit.scale());
        return value.setScale(scale)
                        .unscaledValue()
                        .mod(unit.setScale(scale).unscaledValue())
                        .signum()
                == 0;
    }

    /** The steps that arithmetic on a number costs: none to speak of, until it has many digits. */
    static long cost(JsonNode number) {
        if (number.isInt() || number.isLong()) {
            return 0;
        }
        BigDecimal value = number.decimalValue();
        long digits = value.precision() + (long) Math.abs(value.scale());
        return digits * digits / 16;
    }

    /** A text that two values share just when they are the same. */
    public static String key(JsonNode value, Budget budget) {
        StringBuilder key = new StringBuilder();
        append(key, value, budget);
        return key.toString();
    }

    private static void append(StringBuilder key, JsonNode value, Budget budget) {
        budget.spend(24);
        if (value.isNumber()) {
            budget.spend(cost(value));
            key.append(value.decimalValue().stripTrailingZeros()).append(';');
        } else if (value.isString()) {
            append(key, value.stringValue(), budget);
        } else if (value.isArray()) {
            key.append('[');
            value.forEach(item -> append(key, item, budget));
            key.append(']');
        } else if (value.isObject()) {
            key.append('{');
            for (String name : new TreeSet<>(value.propertyNames())) {
                append(key, name, budget);
                append(key, value.get(name), budget);
            }
            key.append('}');
        } else {
            key.append(value.isNull() ? 'n' : value.asBoolean(false) ? 't' : 'f');
        }
    }

    private static void append(StringBuilder key, String text, Budget budget) {
        budget.spend(8 + text.length() / 4);
        key.append('"').append(text.length()).append(':').append(text);
    }
}
