package a2g.sidecar.gamespec.action;

import a2g.sidecar.gamespec.budget.Budget;
import a2g.sidecar.gamespec.schema.LinkedSchema;
import a2g.sidecar.gamespec.schema.PayloadSchema;
import a2g.sidecar.gamespec.schema.SchemaLinker.Root;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.StringNode;

/** Works out each action's {@link ActionShape} when it is first asked for, and keeps it. Any thread may call it. */
public final class ActionShapes {
    /** A schema may admit any name, so the names that are listed and kept need a limit. */
    private static final int MAX_ACTIONS = 256;

    private final ActionSchema actions;
    private final PayloadSchema state;
    private final List<String> names;
    private final Map<String, ActionShape> known = new ConcurrentHashMap<>();

    public ActionShapes(ActionSchema actions, PayloadSchema state, String defaultAction) {
        this.actions = actions;
        this.state = state;
        Set<String> all = new TreeSet<>(actions.names());
        all.add(defaultAction);
        // One budget for all, so that listing a game's actions costs no more than judging one.
        Budget budget = new Budget();
        this.names = all.stream().limit(MAX_ACTIONS).toList();
        names.forEach(name -> known.put(name, shape(name, budget)));
    }

    /** The default action and those that the Action Schema names, in order, up to 256. */
    public List<String> names() {
        return names;
    }

    public ActionShape of(String action) {
        ActionShape shape = known.get(action);
        if (shape == null) {
            shape = shape(action, new Budget());
            if (known.size() < 2 * MAX_ACTIONS) {
                known.put(action, shape);
            }
        }
        return shape;
    }

    private ActionShape shape(String action, Budget budget) {
        try {
            return new ActionShape(Flattener.parameters(actions, action, budget), offerFields(action, budget));
        } catch (Budget.Spent | StackOverflowError e) {
            return ActionShape.UNKNOWN;
        }
    }

    private Set<String> offerFields(String action, Budget budget) {
        List<JsonNode> schemas = state.roots().stream().map(Root::schema).toList();
        for (String step : List.of("/properties/availableActions", "/items")) {
            schemas = branches(schemas, schema -> true, budget).stream()
                    .map(schema -> schema.at(step))
                    .toList();
        }
        JsonNode name = StringNode.valueOf(action);
        Predicate<JsonNode> isForAction = schema -> {
            JsonNode type = schema.path("properties").get(ActionKey.TYPE);
            return type == null || state.validator().admits(type, name, budget);
        };
        Set<String> fields = new HashSet<>();
        branches(schemas, isForAction, budget)
                .forEach(schema -> fields.addAll(schema.path("properties").propertyNames()));
        fields.remove(ActionKey.TYPE);
        return fields;
    }

    /** These schemas and all that apply in their place, less the branches that are not wanted. */
    private List<JsonNode> branches(List<JsonNode> schemas, Predicate<JsonNode> isWanted, Budget budget) {
        Set<JsonNode> seen = Collections.newSetFromMap(new IdentityHashMap<>());
        List<JsonNode> found = new ArrayList<>();
        Deque<JsonNode> waiting = new ArrayDeque<>(schemas);
        while (!waiting.isEmpty()) {
            JsonNode schema = waiting.pop();
            budget.spend(16L + schema.path("properties").size());
            if (schema.isObject() && seen.add(schema) && isWanted.test(schema)) {
                found.add(schema);
                waiting.addAll(LinkedSchema.inPlace(
                        schema, state.validator().linked().targets(), keyword -> !keyword.equals("not")));
            }
        }
        return found;
    }
}
