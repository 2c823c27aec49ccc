package a2g.sidecar.gamespec;

import a2g.sidecar.gamespec.SchemaLinker.Root;
import a2g.sidecar.json.Json;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Which blocks of the Action Schema apply to which action, and by which key. A lone block applies to all. Of several,
 * each applies to the actions that it names, or else to those that its subheading or title names. Blocks for the same
 * set of actions are alternatives; blocks for different sets must all hold.
 */
final class ActionSchema {
    static final String ACTION = "action";
    static final String TYPE = "type";
    static final Fault UNKNOWN_ACTION =
            new Fault("/action", "action is offered, but the game's Action Schema does not allow it. Choose another");

    private static final Pattern SHARED = Pattern.compile("(common|shared|base|envelope|general|all$|every$).*");

    /**
     * Blocks of which one must hold.
     *
     * @param describesKey false for blocks of parameters alone, which are shown the payload without its key
     */
    record Group(List<JsonNode> roots, boolean describesKey) {}

    /** How one action is checked. */
    record Plan(String key, List<Group> groups) {}

    /** @param key null where the block says nothing of it */
    private record Block(Root root, @Nullable String key, Set<String> names, Set<String> labels) {}

    private final SchemaValidator validator;
    private final Budget surveyBudget = new Budget();
    private final Map<String, Plan> byName = new HashMap<>();
    private final Map<String, Plan> byLabel = new HashMap<>();
    private final @Nullable Plan forAnyOther;

    ActionSchema(SchemaLinker.Result linked, Findings findings) {
        this.validator = new SchemaValidator(linked.schema());
        List<Block> blocks = linked.roots().stream().map(this::survey).toList();
        String usualKey = blocks.stream().anyMatch(block -> ACTION.equals(block.key))
                        || blocks.stream()
                                .noneMatch(block -> TYPE.equals(block.key) && !hasTypeParameter(block, blocks))
                ? ACTION
                : TYPE;
        if ((blocks.size() == 1 && !isOnlyParameters(blocks.get(0)))
                || blocks.stream().allMatch(block -> block.names.isEmpty() && block.labels.isEmpty())) {
            this.forAnyOther = new Plan(
                    usualKey,
                    List.of(new Group(
                            blocks.stream().map(block -> block.root.schema()).toList(), true)));
            return;
        }
        this.forAnyOther = null;
        List<Block> shared = new ArrayList<>();
        Map<String, List<Block>> named = new HashMap<>();
        Map<String, List<Block>> labelled = new HashMap<>();
        for (Block block : blocks) {
            if (!block.names.isEmpty() && !hasTypeParameter(block, blocks)) {
                block.names.forEach(name ->
                        named.computeIfAbsent(name, unused -> new ArrayList<>()).add(block));
            } else if (block.labels.stream().anyMatch(SHARED.asMatchPredicate())
                    || (block.labels.isEmpty() && block.key != null)) {
                shared.add(block);
            } else if (block.labels.isEmpty()) {
                findings.warning(
                        block.root.block().line(),
                        "this block of the Action Schema names no action, and is not used. Give it an action property with a const, or a subheading");
            } else {
                block.labels.forEach(label -> labelled.computeIfAbsent(label, unused -> new ArrayList<>())
                        .add(block));
            }
        }
        labelled.forEach((label, own) -> byLabel.put(label, plan(usualKey, own, shared)));
        named.forEach((name, own) -> {
            String key = own.stream().anyMatch(block -> ACTION.equals(block.key)) ? ACTION : TYPE;
            own.addAll(labelled.getOrDefault(Titles.key(name), List.of()));
            byName.put(name, plan(key, own, shared));
        });
    }

    SchemaValidator validator() {
        return validator;
    }

    /** Null where no block is for this action. */
    @Nullable
    Plan plan(String action) {
        Plan plan = forAnyOther != null ? forAnyOther : byName.get(action);
        return plan != null ? plan : byLabel.get(Titles.key(action));
    }

    List<Fault> check(Plan plan, ObjectNode payload) {
        Budget budget = new Budget();
        for (Group group : plan.groups) {
            JsonNode shown =
                    group.describesKey ? payload : Json.object().setAll(payload).without(plan.key);
            List<Fault> faults = validator.check(group.roots, shown, plan.key, budget);
            if (!faults.isEmpty()) {
                return faults;
            }
        }
        return List.of();
    }

    private Plan plan(String key, List<Block> own, List<Block> shared) {
        Map<List<Object>, Group> groups = new LinkedHashMap<>();
        for (Block block : Stream.concat(shared.stream(), own.stream()).toList()) {
            boolean describesKey = key.equals(block.key);
            Set<String> scope = block.names.isEmpty() ? block.labels : block.names;
            surveyBudget.spend(1L + scope.size());
            groups.computeIfAbsent(List.of(scope, describesKey), unused -> new Group(new ArrayList<>(), describesKey))
                    .roots
                    .add(block.root.schema());
        }
        return new Plan(key, List.copyOf(groups.values()));
    }

    /** Under a subheading such as {@code place_bet}, a {@code type} that lists red and black is a parameter. */
    private static boolean hasTypeParameter(Block block, List<Block> blocks) {
        return TYPE.equals(block.key)
                && blocks.size() > 1
                && block.names.size() > 1
                && !block.labels.isEmpty()
                && blocks.stream().noneMatch(other -> TYPE.equals(other.key) && isNamedAsLabelled(other))
                && blocks.stream().anyMatch(other -> !TYPE.equals(other.key));
    }

    /** It has no room for the action's name, so it cannot be a schema for all actions. */
    private static boolean isOnlyParameters(Block block) {
        return block.key == null && FlatSchemas.isClosed(block.root.schema());
    }

    private static boolean isNamedAsLabelled(Block block) {
        return block.names.size() == 1
                || block.names.stream().limit(20).map(Titles::key).anyMatch(block.labels::contains);
    }

    private Block survey(Root root) {
        Set<String> labels =
                new LinkedHashSet<>(Titles.actionKeys(root.block().place().heading()));
        labels.addAll(Titles.actionKeys(root.schema().path("title").asString("")));
        Set<JsonNode> parts = reach(root.schema());
        for (String key : List.of(ACTION, TYPE)) {
            Set<String> names = new HashSet<>();
            boolean isDeclared = false;
            boolean isRequired = false;
            for (JsonNode part : parts) {
                JsonNode property = part.path("properties").path(key);
                isDeclared |= property.isObject();
                isRequired |= part.path("required").valueStream().anyMatch(name -> key.equals(name.stringValue()));
                for (JsonNode schema : property.isObject() ? reach(property) : Set.<JsonNode>of()) {
                    Stream.concat(
                                    Stream.of(schema.path("const")),
                                    schema.path("enum").valueStream())
                            .filter(JsonNode::isString)
                            .forEach(name -> names.add(name.stringValue()));
                }
            }
            if (isDeclared || isRequired) {
                return new Block(root, key, names, labels);
            }
        }
        return new Block(root, null, Set.of(), labels);
    }

    /** The schema and all that apply to the same value, less those that it must not match. */
    private Set<JsonNode> reach(JsonNode schema) {
        Set<JsonNode> seen = Collections.newSetFromMap(new IdentityHashMap<>());
        Deque<JsonNode> waiting = new ArrayDeque<>(List.of(schema));
        while (!waiting.isEmpty()) {
            JsonNode next = waiting.pop();
            if (seen.add(next)) {
                surveyBudget.spend(1L + next.path("enum").size() + LinkedSchema.weight(next));
                waiting.addAll(LinkedSchema.inPlace(
                        next.has("not")
                                ? Json.object().setAll((ObjectNode) next).without("not")
                                : next,
                        validator.linked().targets()));
            }
        }
        return seen;
    }
}
