package a2g.sidecar.gamespec.action;

import a2g.sidecar.gamespec.budget.Budget;
import a2g.sidecar.gamespec.fault.Wording;
import a2g.sidecar.gamespec.schema.JsonValues;
import a2g.sidecar.support.json.Json;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * What an entry of {@code availableActions} says about parameters: {@code minX} and {@code maxX} bound {@code x},
 * {@code minBet} and {@code maxBet} bound the stake, and an array {@code xs} lists the values of {@code x}, or the items
 * of an array {@code x} or {@code xs}.
 */
public final class Offer {
    public static final String AMOUNT = "amount";
    static final String BET = "bet";

    private static final int MAX_NUMERIC_TEXT = 200;

    private static final Set<String> BET_BOUNDS = Set.of("minBet", "maxBet", "min_bet", "max_bet");

    /**
     * An offer's limits on one parameter.
     *
     * @param isPlural whether the parameter has the list's own name, so that only an array is held to the values
     */
    public record Limit(
            @Nullable BigDecimal min,
            @Nullable BigDecimal max,
            @Nullable JsonNode values,
            boolean isPlural) {
        private Limit and(Limit other) {
            Limit listing = other.values == null ? this : other;
            return new Limit(
                    min == null ? other.min : other.min == null ? min : min.max(other.min),
                    max == null ? other.max : other.max == null ? max : max.min(other.max),
                    listing.values,
                    listing.isPlural);
        }

        /** What is left of it for a parameter with this schema, which may be missing. */
        public Limit on(JsonNode declared, boolean isArray) {
            // Beside a list of objects, as bets may be, plain values are those of a field of each.
            boolean listsFields = values != null
                    && !values.isEmpty()
                    && FlatSchemas.isObject(declared.path("items"))
                    && values.valueStream().noneMatch(JsonNode::isObject);
            return (isPlural && !isArray) || listsFields ? new Limit(min, max, null, false) : this;
        }

        /** Whether the values are those of an array's items. Listed arrays are whole values, unless the items are arrays. */
        public boolean listsItems(JsonNode declared) {
            JsonNode items = declared.path("items");
            return values != null
                    && (!values.path(0).isArray() || FlatSchemas.isList(items) || (isPlural && items.isEmpty()));
        }

        private boolean isListed(JsonNode value, Budget budget) {
            JsonNode listed = Objects.requireNonNull(values);
            budget.spend((1L + listed.size()) * (1 + value.size()));
            return listed.valueStream().anyMatch(one -> JsonValues.same(one, value));
        }

        private boolean hasListedItems(JsonNode value, JsonNode declared, Budget budget) {
            return value.isArray()
                    && listsItems(declared)
                    && (!value.isEmpty() || isPlural || FlatSchemas.isList(declared))
                    && value.valueStream().allMatch(item -> isListed(item, budget));
        }

        /** @param declared the parameter's schema; the bounds on a list are about its length */
        boolean admits(JsonNode value, JsonNode declared, Budget budget) {
            if (values != null && !isListed(value, budget) && !hasListedItems(value, declared, budget)) {
                return false;
            }
            boolean countsItems = value.isArray() && FlatSchemas.isList(declared);
            if (min == null && max == null) {
                return true;
            }
            BigDecimal number = countsItems ? BigDecimal.valueOf(value.size()) : decimal(value);
            return number != null
                    && (min == null || number.compareTo(min) >= 0)
                    && (max == null || number.compareTo(max) <= 0);
        }

        String inWords(JsonNode declared) {
            boolean countsItems = FlatSchemas.isList(declared);
            List<String> parts = new ArrayList<>();
            if (values != null && (countsItems || isPlural) && listsItems(declared)) {
                parts.add(
                        values.isEmpty() ? "an empty list" : "a list of items from " + Wording.values(values.values()));
            } else if (values != null) {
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
                singulars(name)
                        .forEach(parameter -> limits.merge(parameter, new Limit(null, null, value, false), Limit::and));
                if (name.endsWith("s") || name.equals("dice")) {
                    limits.merge(name, new Limit(null, null, value, true), Limit::and);
                }
                continue;
            }
            boolean isMin = name.startsWith("min");
            BigDecimal bound = (isMin || name.startsWith("max")) && name.length() > 3 ? decimal(value) : null;
            if (bound == null) {
                continue;
            }
            for (String parameter : bounded(name, isBetTheStake)) {
                limits.merge(
                        parameter,
                        isMin ? new Limit(bound, null, null, false) : new Limit(null, bound, null, false),
                        Limit::and);
            }
        }
        limits.remove(ActionKey.ACTION);
        return limits;
    }

    /** The limits on the fields of each object in a list of bets: the entry's lists, and its bounds on a bet. */
    public static Map<String, Limit> limitsOnEachBet(JsonNode entry, boolean isBetTheStake) {
        ObjectNode terms = Json.object();
        entry.properties().stream()
                .filter(field -> field.getValue().isArray() || BET_BOUNDS.contains(field.getKey()))
                .forEach(field -> terms.set(field.getKey(), field.getValue()));
        return limits(terms, isBetTheStake);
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
