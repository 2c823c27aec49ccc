package a2g.sidecar.gamespec.action;

import a2g.sidecar.gamespec.action.ActionSchema.Plan;
import a2g.sidecar.gamespec.budget.Budget;
import a2g.sidecar.gamespec.fault.Fault;
import a2g.sidecar.gamespec.fault.Wording;
import a2g.sidecar.gamespec.schema.SchemaValidator;
import a2g.sidecar.json.Json;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonPointer;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Lets an action through only if it is offered, fits an entry of its type and passes the Action Schema. */
public final class ActionJudge {
    private static final int MAX_ENTRIES_TOLD = 10;

    private final ActionSchema schema;
    private final Plan plan;
    private final String action;
    private final ObjectNode response;
    private @Nullable JsonNode declared;

    private ActionJudge(ActionSchema schema, Plan plan, String action, ObjectNode response) {
        this.schema = schema;
        this.plan = plan;
        this.action = action;
        this.response = response;
    }

    public static Verdict judge(ActionSchema schema, ObjectNode response, JsonNode availableActions) {
        String action = Json.string(response.get(ActionSchema.ACTION));
        List<JsonNode> entries = new ArrayList<>();
        for (int i = 0; action != null && availableActions.isArray() && i < availableActions.size(); i++) {
            if (action.equals(Offer.type(availableActions.get(i)))) {
                entries.add(availableActions.get(i));
            }
        }
        if (action == null || entries.isEmpty()) {
            return new Verdict.NotOffered();
        }
        Plan plan = schema.plan(action);
        return plan == null
                ? new Verdict.Invalid(List.of(Fault.UNKNOWN_ACTION))
                : new ActionJudge(schema, plan, action, response).against(entries);
    }

    private Verdict against(List<JsonNode> entries) {
        ObjectNode payload = Json.object().put(plan.key(), action);
        for (Map.Entry<String, JsonNode> field : response.properties()) {
            if (!field.getKey().equals(ActionSchema.ACTION) && !field.getKey().equals(plan.key())) {
                payload.set(field.getKey(), field.getValue().deepCopy());
            }
        }
        List<JsonNode> fitted = new ArrayList<>(1);
        for (JsonNode entry : entries) {
            if (misfits(entry).isEmpty()) {
                fitted.add(entry);
            }
        }
        List<Fault> bySchema = schema.check(plan, payload);
        boolean hasSecondName = hasSecondName(entries);
        if (bySchema.isEmpty() && !fitted.isEmpty() && !hasSecondName) {
            return new Verdict.Allowed(payload, fitted);
        }
        if (bySchema.contains(Fault.UNKNOWN_ACTION)) {
            return new Verdict.Invalid(bySchema);
        }
        List<Fault> faults = new ArrayList<>();
        if (hasSecondName) {
            faults.add(new Fault(
                    "/type",
                    "type is not a parameter of this action: leave it out, and name the action in action alone"));
        }
        if (fitted.isEmpty()) {
            faults.addAll(byOffers(entries));
        }
        Set<String> told = faults.stream().map(Fault::path).collect(Collectors.toSet());
        // Two lists of values for one parameter, the offer's and the schema's, would only confuse.
        bySchema.stream()
                .filter(fault -> !told.contains(fault.path()))
                .forEach(fault -> faults.add(withOfferedRange(fault, fitted.isEmpty() ? entries : fitted)));
        return new Verdict.Invalid(
                faults.stream().limit(SchemaValidator.MAX_FAULTS).toList());
    }

    /** A server may read {@code type} as the action's name, so it may differ only where it is a known parameter. */
    private boolean hasSecondName(List<JsonNode> entries) {
        JsonNode type = response.get(ActionSchema.TYPE);
        if (type == null || action.equals(Json.string(type))) {
            return false;
        }
        return plan.key().equals(ActionSchema.TYPE)
                || !(declared().has(ActionSchema.TYPE)
                        || entries.stream()
                                .allMatch(entry -> entry.path("types").isArray()));
    }

    /** The parameters that break the entry's limits. One that is absent breaks none: the schema says what is required. */
    private List<String> misfits(JsonNode entry) {
        if (entry.size() == 1 || response.size() == 1) {
            return List.of();
        }
        List<String> misfits = new ArrayList<>();
        Offer.limits(entry, isBetTheStake()).forEach((parameter, limit) -> {
            JsonNode value = response.get(parameter);
            if (value != null
                    && !parameter.equals(plan.key())
                    && !limit.admits(value, value.isArray() && isList(parameter))) {
                misfits.add(parameter);
            }
        });
        return misfits;
    }

    /** Tells of the entries that the action comes nearest. */
    private List<Fault> byOffers(List<JsonNode> entries) {
        Map<Integer, List<JsonNode>> byDistance = entries.stream().collect(Collectors.groupingBy(this::distance));
        List<JsonNode> nearest = Objects.requireNonNull(byDistance.get(Collections.min(byDistance.keySet())));
        List<String> parameters = misfits(nearest.get(0));
        List<JsonNode> alike = nearest.stream()
                .filter(entry -> misfits(entry).equals(parameters))
                .toList();
        return parameters.stream()
                .limit(SchemaValidator.MAX_FAULTS)
                .map(parameter -> new Fault(
                        Wording.step(parameter),
                        "%s must be %s, as offered, not %s"
                                .formatted(
                                        Wording.clip(parameter),
                                        allowed(parameter, alike),
                                        Wording.value(response.get(parameter)))))
                .toList();
    }

    /** A value that is not listed points to another entry more surely than an amount out of range does. */
    private int distance(JsonNode entry) {
        Map<String, Offer.Limit> limits = Offer.limits(entry, isBetTheStake());
        return misfits(entry).stream()
                .mapToInt(parameter ->
                        Objects.requireNonNull(limits.get(parameter)).values() == null ? 2 : 3)
                .sum();
    }

    private Fault withOfferedRange(Fault fault, List<JsonNode> entries) {
        String parameter =
                fault.path().isEmpty() ? "" : JsonPointer.compile(fault.path()).getMatchingProperty();
        String allowed = fault.path().equals(Wording.step(parameter)) && !response.has(parameter)
                ? allowed(parameter, entries)
                : "";
        return allowed.isEmpty()
                ? fault
                : new Fault(
                        fault.path(),
                        Wording.clip(parameter) + " is required, and must be " + allowed + ", as offered");
    }

    private String allowed(String parameter, List<JsonNode> entries) {
        boolean isBetBounded = response.has(Offer.BET) ? isBetTheStake() : Offer.declaresBetAsStake(declared());
        return entries.stream()
                .limit(MAX_ENTRIES_TOLD)
                .map(entry -> Offer.limits(entry, isBetBounded).get(parameter))
                .filter(Objects::nonNull)
                .map(limit -> limit.inWords(isList(parameter)))
                .distinct()
                .collect(Collectors.joining(", or "));
    }

    /** An amount that the schema does not know of frees no bet from its bounds. */
    private boolean isBetTheStake() {
        JsonNode bet = response.get(Offer.BET);
        return bet != null
                && Offer.decimal(bet) != null
                && (!response.has(Offer.AMOUNT) || Offer.declaresBetAsStake(declared()));
    }

    private boolean isList(String parameter) {
        return FlatSchemas.isList(declared().path(parameter));
    }

    /** The parameters that the schema declares for this action. Few verdicts need them. */
    private JsonNode declared() {
        if (declared == null) {
            declared = Flattener.parameters(schema, action, new Budget()).path("properties");
        }
        return declared;
    }
}
