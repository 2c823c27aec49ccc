package a2g.sidecar.gamespec.action;

import a2g.sidecar.gamespec.fault.Wording;
import a2g.sidecar.gamespec.schema.JsonValues;
import a2g.sidecar.json.Json;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * What an entry of {@code availableActions} says about parameters: {@code minX} and {@code maxX} bound {@code x},
 * {@code minBet} and {@code maxBet} bound the stake, and an array {@code xs} lists the values of {@code x}.
 */
public final class Offer {
    public static final String AMOUNT = "amount";
    static final String BET = "bet";

    private static final int MAX_NUMERIC_TEXT = 200;

    /** An offer's limits on one parameter. */
    public record Limit(
            @Nullable BigDecimal min,
            @Nullable BigDecimal max,
            @Nullable JsonNode values) {
        private Limit and(Limit other) {
            return new Limit(
                    min == null ? other.min : other.min == null ? min : min.max(other.min),
                    max == null ? other.max : other.max == null ? max : max.min(other.max),
                    other.values == null ? values : other.values);
        }

        /** @param countsItems whether the parameter is a list, whose length the bounds are about */
        boolean admits(JsonNode value, boolean countsItems) {
            if (values != null && values.valueStream().noneMatch(listed -> JsonValues.same(listed, value))) {
                return false;
            }
            if (min == null && max == null) {
                return true;
            }
            BigDecimal number = countsItems ? BigDecimal.valueOf(value.size()) : decimal(value);
            return number != null
                    && (min == null || number.compareTo(min) >= 0)
                    && (max == null || number.compareTo(max) <= 0);
        }

        String inWords(boolean countsItems) {
            List<String> parts = new ArrayList<>();
            if (values != null) {
                parts.add(Wording.oneOf(values.values()));
            }
            if (min != null || max != null) {
                String range = min == null
                        ? "at most " + text(max)
                        : max == null ? "at least " + text(min) : text(min) + " to " + text(max);
                parts.add(
                        countsItems
                                ? "a list of " + range + " items"
                                : (min != null && max != null ? "a number from " : "a number of ") + range);
            }
            return String.join(" and ", parts);
        }

        private static String text(@Nullable BigDecimal bound) {
            return Wording.clip(Objects.requireNonNull(bound).toPlainString());
        }
    }

    private Offer() {}

    /** Null for an entry that is junk. */
    public static @Nullable String type(JsonNode entry) {
        return Json.string(entry.get("type"));
    }

    /** Whether an action with these declared parameters has its stake in {@code bet}, for want of an amount. */
    public static boolean declaresBetAsStake(JsonNode parameters) {
        return !parameters.path(AMOUNT).isObject() && FlatSchemas.isNumeric(parameters.path(BET));
    }

    /**
     * By parameter. A field may name its parameter in more than one way, and limits each.
     *
     * @param isBetTheStake false where a parameter {@code bet} says what is bet on, which no bound is about
     */
    public static Map<String, Limit> limits(JsonNode entry, boolean isBetTheStake) {
        Map<String, Limit> limits = new LinkedHashMap<>();
        for (Map.Entry<String, JsonNode> field : entry.properties()) {
            String name = field.getKey();
            JsonNode value = field.getValue();
            if (value.isArray()) {
                singulars(name).forEach(parameter -> limits.merge(parameter, new Limit(null, null, value), Limit::and));
                continue;
            }
            boolean isMin = name.startsWith("min");
            BigDecimal bound = (isMin || name.startsWith("max")) && name.length() > 3 ? decimal(value) : null;
            if (bound == null) {
                continue;
            }
            for (String parameter : bounded(name, isBetTheStake)) {
                limits.merge(
                        parameter, isMin ? new Limit(bound, null, null) : new Limit(null, bound, null), Limit::and);
            }
        }
        limits.remove(ActionSchema.ACTION);
        return limits;
    }

    private static List<String> bounded(String field, boolean isBetTheStake) {
        if (field.equals("minAmount") || field.equals("maxAmount")) {
            return List.of(AMOUNT);
        }
        char first = field.charAt(3);
        if (first != '_' && !Character.isUpperCase(first)) {
            return List.of();
        }
        String name = first == '_' ? field.substring(4) : Character.toLowerCase(first) + field.substring(4);
        if (!name.equals(BET)) {
            return List.of(name);
        }
        return isBetTheStake ? List.of(AMOUNT, BET) : List.of(AMOUNT);
    }

    /** The plain singular comes first. */
    private static List<String> singulars(String field) {
        if (field.length() < 2 || !field.endsWith("s")) {
            return List.of();
        }
        String plain = field.substring(0, field.length() - 1);
        if (field.endsWith("ies")) {
            return List.of(plain, field.substring(0, field.length() - 3) + "y");
        }
        boolean addsEs = field.endsWith("xes") || field.endsWith("ses") || field.endsWith("hes");
        return addsEs ? List.of(plain, field.substring(0, field.length() - 2)) : List.of(plain);
    }

    static @Nullable BigDecimal decimal(JsonNode value) {
        return value.isString() && value.stringValue().length() > MAX_NUMERIC_TEXT ? null : Json.decimal(value);
    }
}
