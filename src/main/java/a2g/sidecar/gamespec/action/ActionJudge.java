package a2g.sidecar.gamespec.action;

import a2g.sidecar.gamespec.action.ActionSchema.Plan;
import a2g.sidecar.gamespec.budget.Budget;
import a2g.sidecar.gamespec.fault.Fault;
import a2g.sidecar.gamespec.schema.SchemaValidator;
import a2g.sidecar.support.json.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Lets an action through only if it is offered, fits an entry of its type and passes the Action Schema. */
public final class ActionJudge {
    private final ActionSchema schema;
    private final Plan plan;
    private final String action;
    private final List<JsonNode> entries;
    private final Budget budget = new Budget();
    private @Nullable JsonNode declared;

    private ActionJudge(ActionSchema schema, Plan plan, String action, List<JsonNode> entries) {
        this.schema = schema;
        this.plan = plan;
        this.action = action;
        this.entries = entries;
    }

    public static Verdict judge(ActionSchema schema, ObjectNode response, JsonNode availableActions) {
        String action = Json.string(response.get(ActionKey.ACTION));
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
                : new ActionJudge(schema, plan, action, entries).judge(response);
    }

    private Verdict judge(ObjectNode response) {
        try {
            return ToolArguments.needRestoring(response) ? checkRestored(response) : check(response);
        } catch (Budget.Spent e) {
            return new Verdict.Invalid(List.of(new Fault(
                    "",
                    "the action takes more than " + Budget.STEPS
                            + " steps to check against its offer. Make it shorter")));
        }
    }

    private Verdict checkRestored(ObjectNode response) {
        ObjectNode restored = new ToolArguments(Set.of(), budget).restore(response, declared());
        Verdict verdict = check(restored);
        if (!(verdict instanceof Verdict.Invalid invalid)) {
            return verdict;
        }
        // The offer, or one branch of the schema, may refuse a null that the flat schema admits.
        Set<String> refused = invalid.faults().stream().map(Fault::path).collect(Collectors.toSet());
        ObjectNode shorter = new ToolArguments(refused, budget).restore(restored, declared());
        return shorter.equals(restored) ? verdict : check(shorter);
    }

    private Verdict check(ObjectNode response) {
        OfferCheck offers =
                new OfferCheck(response, plan.key(), () -> declared().path("properties"), budget);
        ObjectNode payload = Json.object().put(plan.key(), action);
        for (Map.Entry<String, JsonNode> field : response.properties()) {
            if (!field.getKey().equals(ActionKey.ACTION) && !field.getKey().equals(plan.key())) {
                payload.set(field.getKey(), field.getValue().deepCopy());
            }
        }
        List<JsonNode> fitted = new ArrayList<>(1);
        for (JsonNode entry : entries) {
            if (offers.fits(entry)) {
                fitted.add(entry);
            }
        }
        List<Fault> bySchema = schema.check(plan, payload);
        boolean hasSecondName = hasSecondName(response);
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
            faults.addAll(offers.faults(entries));
        }
        Set<String> told = faults.stream().map(Fault::path).collect(Collectors.toSet());
        // Two lists of values for one parameter, the offer's and the schema's, would only confuse.
        bySchema.stream()
                .filter(fault -> !told.contains(fault.path()))
                .forEach(fault -> faults.add(offers.withOfferedRange(fault, fitted.isEmpty() ? entries : fitted)));
        return new Verdict.Invalid(
                faults.stream().limit(SchemaValidator.MAX_FAULTS).toList());
    }

    /** A server may read {@code type} as the action's name, so it may differ only where it is a known parameter. */
    private boolean hasSecondName(ObjectNode response) {
        JsonNode type = response.get(ActionKey.TYPE);
        if (type == null || action.equals(Json.string(type))) {
            return false;
        }
        return plan.key().equals(ActionKey.TYPE)
                || !(declared().path("properties").has(ActionKey.TYPE)
                        || entries.stream()
                                .allMatch(entry -> entry.path("types").isArray()));
    }

    /** The flat schema of this action's parameters. Few verdicts need it. */
    private JsonNode declared() {
        if (declared == null) {
            declared = Flattener.parameters(schema, action, new Budget());
        }
        return declared;
    }
}
