package a2g.sidecar.gamespec.action;

import static a2g.sidecar.gamespec.action.ActionKey.ACTION;
import static a2g.sidecar.gamespec.action.ActionKey.TYPE;

import a2g.sidecar.gamespec.action.ActionBlocks.Block;
import a2g.sidecar.gamespec.budget.Budget;
import a2g.sidecar.gamespec.document.Titles;
import a2g.sidecar.gamespec.fault.Fault;
import a2g.sidecar.gamespec.fault.Findings;
import a2g.sidecar.gamespec.schema.SchemaLinker;
import a2g.sidecar.gamespec.schema.SchemaValidator;
import a2g.sidecar.support.json.Json;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Which blocks of the Action Schema apply to which action, and by which key. A lone block applies to all. Of several,
 * each applies to the actions that it names, or else to those that its subheading or title names. Blocks for the same
 * set of actions are alternatives; blocks for different sets must all hold.
 */
public final class ActionSchema {

    /**
     * Blocks of which one must hold.
     *
     * @param describesKey false for blocks of parameters alone, which are shown the payload without its key
     */
    record Group(List<JsonNode> roots, boolean describesKey) {}

    /** How one action is checked. */
    public record Plan(String key, List<Group> groups) {}

    private final SchemaValidator validator;
    private final Budget surveyBudget = new Budget();
    private final Map<String, Plan> byName = new HashMap<>();
    private final Map<String, Plan> byLabel = new HashMap<>();
    private final Set<String> names = new TreeSet<>();
    private final @Nullable Plan forAnyOther;

    public ActionSchema(SchemaLinker.Result linked, Findings findings) {
        this.validator = new SchemaValidator(linked.schema());
        List<Block> blocks = ActionBlocks.of(linked, surveyBudget);
        blocks.forEach(block -> names.addAll(block.names()));
        String usualKey = blocks.stream().anyMatch(block -> ACTION.equals(block.key()))
                        || blocks.stream().noneMatch(block -> TYPE.equals(block.key()))
                ? ACTION
                : TYPE;
        if ((blocks.size() == 1 && !isOnlyParameters(blocks.get(0)))
                || blocks.stream()
                        .allMatch(block ->
                                block.names().isEmpty() && block.labels().isEmpty())) {
            this.forAnyOther = new Plan(
                    usualKey,
                    List.of(new Group(
                            blocks.stream().map(block -> block.root().schema()).toList(), true)));
            return;
        }
        List<Block> shared = new ArrayList<>();
        Map<String, List<Block>> named = new HashMap<>();
        Map<String, List<Block>> labelled = new HashMap<>();
        for (Block block : blocks) {
            if (!block.names().isEmpty()) {
                block.names()
                        .forEach(name -> named.computeIfAbsent(name, unused -> new ArrayList<>())
                                .add(block));
            } else if (block.isShared() || (block.labels().isEmpty() && block.key() != null)) {
                shared.add(block);
            } else if (block.labels().isEmpty()) {
                findings.warning(
                        block.root().block().line(),
                        "this block of the Action Schema names no action, and is not used. Give it an action property with a const, or a subheading");
            } else {
                block.labels()
                        .forEach(label -> labelled.computeIfAbsent(label, unused -> new ArrayList<>())
                                .add(block));
            }
        }
        boolean hasWhole = shared.stream().anyMatch(block -> block.labels().isEmpty());
        this.forAnyOther = hasWhole ? plan(usualKey, "", List.of(), shared) : null;
        labelled.forEach((label, own) -> byLabel.put(label, plan(usualKey, label, own, shared)));
        named.forEach((name, own) -> {
            String key = own.stream().anyMatch(block -> ACTION.equals(block.key())) ? ACTION : TYPE;
            own.addAll(labelled.getOrDefault(Titles.key(name), List.of()));
            byName.put(name, plan(key, Titles.key(name), own, shared));
        });
    }

    public SchemaValidator validator() {
        return validator;
    }

    /** The names that a {@code const} or an {@code enum} gives to actions. */
    public Set<String> names() {
        return Collections.unmodifiableSet(names);
    }

    /** Null where no block is for this action. */
    @Nullable
    public Plan plan(String action) {
        Plan plan = byName.get(action);
        return plan != null ? plan : byLabel.getOrDefault(Titles.key(action), forAnyOther);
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

    private Plan plan(String key, String label, List<Block> own, List<Block> shared) {
        Map<List<Object>, Group> groups = new LinkedHashMap<>();
        for (Block block : Stream.concat(shared.stream(), own.stream()).toList()) {
            boolean describesKey = key.equals(block.key());
            Set<String> scope = scope(block, label);
            surveyBudget.spend(1L + scope.size());
            groups.computeIfAbsent(List.of(scope, describesKey), unused -> new Group(new ArrayList<>(), describesKey))
                    .roots
                    .add(block.root().schema());
        }
        return new Plan(key, List.copyOf(groups.values()));
    }

    /** The variants of one action, such as {@code place_bet: red} and {@code place_bet: odd}, share a scope. */
    private static Set<String> scope(Block block, String label) {
        if (!block.names().isEmpty()) {
            return block.names();
        }
        return Titles.isVariantOf(block.heading(), label) ? Set.of(label + ":") : block.labels();
    }

    /** It has no room for the action's name, so it cannot be a schema for all actions. */
    private static boolean isOnlyParameters(Block block) {
        return block.key() == null && FlatSchemas.isClosed(block.root().schema());
    }
}
