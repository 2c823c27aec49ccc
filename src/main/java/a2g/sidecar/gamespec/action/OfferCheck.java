package a2g.sidecar.gamespec.action;

import a2g.sidecar.gamespec.action.Offer.Limit;
import a2g.sidecar.gamespec.budget.Budget;
import a2g.sidecar.gamespec.fault.Fault;
import a2g.sidecar.gamespec.fault.Wording;
import a2g.sidecar.gamespec.schema.SchemaValidator;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import tools.jackson.core.JsonPointer;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.MissingNode;
import tools.jackson.databind.node.ObjectNode;

/** Holds one action's parameters to the limits of the entries that offer it. */
final class OfferCheck {
    private static final int MAX_ENTRIES_TOLD = 10;

    private record Misfit(String path, JsonNode value, Limit limit, JsonNode declared) {}

    private final ObjectNode response;
    private final String key;
    private final Supplier<JsonNode> declared;
    private final Budget budget;

    /** @param declared the schemas of the action's parameters, which few checks need */
    OfferCheck(ObjectNode response, String key, Supplier<JsonNode> declared, Budget budget) {
        this.response = response;
        this.key = key;
        this.declared = declared;
        this.budget = budget;
    }

    /** A parameter that is absent breaks no limit: the schema says what is required. */
    boolean fits(JsonNode entry) {
        return misfits(entry).isEmpty();
    }

    /** Tells of the entries that the action comes nearest. It must fit none. */
    List<Fault> faults(List<JsonNode> entries) {
        List<List<Misfit>> all = entries.stream().map(this::misfits).toList();
        List<Misfit> nearest = Collections.min(all, Comparator.comparingInt(OfferCheck::distance));
        List<List<Misfit>> alike = all.stream()
                .filter(misfits ->
                        distance(misfits) == distance(nearest) && paths(misfits).equals(paths(nearest)))
                .limit(MAX_ENTRIES_TOLD)
                .toList();
        return IntStream.range(0, Math.min(nearest.size(), SchemaValidator.MAX_FAULTS))
                .mapToObj(
                        i -> fault(alike.stream().map(misfits -> misfits.get(i)).toList()))
                .toList();
    }

    /** Adds what is offered to a fault about a missing parameter. */
    Fault withOfferedRange(Fault fault, List<JsonNode> entries) {
        String parameter =
                fault.path().isEmpty() ? "" : JsonPointer.compile(fault.path()).getMatchingProperty();
        if (!fault.path().equals(Wording.step(parameter)) || response.has(parameter)) {
            return fault;
        }
        JsonNode schema = declared.get().path(parameter);
        boolean isBetBounded = response.has(Offer.BET) ? isBetTheStake() : Offer.declaresBetAsStake(declared.get());
        String allowed = either(entries.stream()
                .limit(MAX_ENTRIES_TOLD)
                .map(entry -> Offer.limits(entry, isBetBounded).get(parameter))
                .filter(Objects::nonNull)
                .map(limit -> limit.on(schema, FlatSchemas.isList(schema)).inWords(schema)));
        return allowed.isEmpty()
                ? fault
                : new Fault(
                        fault.path(),
                        Wording.clip(parameter) + " is required, and must be " + allowed + ", as offered");
    }

    private List<Misfit> misfits(JsonNode entry) {
        if (entry.size() == 1 || response.size() == 1) {
            return List.of();
        }
        List<Misfit> misfits = new ArrayList<>();
        Offer.limits(entry, isBetTheStake()).forEach((parameter, limit) -> {
            JsonNode value = response.get(parameter);
            if (value == null || parameter.equals(key)) {
                return;
            }
            // The usual value fits without a look at the schema.
            if (value.isArray() || !limit.admits(value, MissingNode.getInstance(), budget)) {
                check(Wording.step(parameter), value, limit, declared.get().path(parameter), misfits);
            }
        });
        response.forEachEntry((parameter, value) -> {
            budget.spend(1L + value.size());
            if (value.isArray() && value.valueStream().anyMatch(JsonNode::isObject)) {
                checkBets(entry, parameter, value, misfits);
            }
        });
        return misfits;
    }

    private void checkBets(JsonNode entry, String parameter, JsonNode bets, List<Misfit> misfits) {
        budget.spend(64L * entry.size());
        JsonNode fields = declared.get().path(parameter).path("items").path("properties");
        Map<String, Limit> byAmount = Offer.limitsOnEachBet(entry, false);
        Map<String, Limit> byBet = Offer.limitsOnEachBet(entry, true);
        for (int i = 0; i < bets.size() && misfits.size() < SchemaValidator.MAX_FAULTS; i++) {
            String path = Wording.step(parameter) + "/" + i;
            Map<String, Limit> limits = isBetTheStake(bets.get(i), () -> fields) ? byBet : byAmount;
            for (Map.Entry<String, JsonNode> field : bets.get(i).properties()) {
                budget.spend(8);
                Limit limit = limits.get(field.getKey());
                if (limit != null) {
                    check(
                            path + Wording.step(field.getKey()),
                            field.getValue(),
                            limit,
                            fields.path(field.getKey()),
                            misfits);
                }
            }
        }
    }

    private void check(String path, JsonNode value, Limit whole, JsonNode schema, List<Misfit> misfits) {
        Limit limit = whole.on(schema, value.isArray());
        if (!limit.admits(value, schema, budget)) {
            misfits.add(new Misfit(path, value, limit, schema));
        }
    }

    private boolean isBetTheStake() {
        return isBetTheStake(response, declared);
    }

    /** An amount that the schema does not know of frees no bet from its bounds. */
    private static boolean isBetTheStake(JsonNode given, Supplier<JsonNode> schemas) {
        JsonNode bet = given.get(Offer.BET);
        return bet != null
                && Offer.decimal(bet) != null
                && (!given.has(Offer.AMOUNT) || Offer.declaresBetAsStake(schemas.get()));
    }

    /** A value that is not listed points to another entry more surely than an amount out of range does. */
    private static int distance(List<Misfit> misfits) {
        return misfits.stream()
                .mapToInt(misfit -> misfit.limit.values() == null ? 2 : 3)
                .sum();
    }

    private static List<String> paths(List<Misfit> misfits) {
        return misfits.stream().map(Misfit::path).toList();
    }

    private static Fault fault(List<Misfit> ofOneField) {
        Misfit first = ofOneField.get(0);
        String allowed = either(ofOneField.stream().map(misfit -> misfit.limit.inWords(misfit.declared)));
        return new Fault(
                first.path,
                "%s must be %s, as offered, not %s"
                        .formatted(Wording.field(first.path), allowed, Wording.value(first.value)));
    }

    private static String either(Stream<String> choices) {
        return choices.filter(choice -> !choice.isEmpty()).distinct().collect(Collectors.joining(", or "));
    }
}
