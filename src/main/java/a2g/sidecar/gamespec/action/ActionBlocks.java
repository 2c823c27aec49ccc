package a2g.sidecar.gamespec.action;

import static a2g.sidecar.gamespec.action.ActionKey.ACTION;
import static a2g.sidecar.gamespec.action.ActionKey.TYPE;

import a2g.sidecar.gamespec.budget.Budget;
import a2g.sidecar.gamespec.document.Titles;
import a2g.sidecar.gamespec.schema.LinkedSchema;
import a2g.sidecar.gamespec.schema.SchemaLinker;
import a2g.sidecar.gamespec.schema.SchemaLinker.Root;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** Reads what each block of the Action Schema says of the actions that it is for. */
record ActionBlocks(LinkedSchema linked, Budget budget) {
    private static final Pattern SHARED = Pattern.compile("(common|shared|base|envelope|general|all$|every$).*");

    /**
     * @param key null where the block says nothing of it
     * @param names the values that it lists for its key
     * @param labels the actions that its subheading and title may name
     * @param parts the schemas that it applies to the whole payload
     */
    record Block(Root root, @Nullable String key, Set<String> names, Set<String> labels, Set<JsonNode> parts) {
        boolean isShared() {
            return labels.stream().anyMatch(SHARED.asMatchPredicate());
        }

        String heading() {
            return root.block().place().heading();
        }

        private boolean hasSubheading() {
            return !Titles.actionKeys(heading()).isEmpty();
        }

        private boolean namesAnyOf(Set<String> keys) {
            return names.stream().map(Titles::key).anyMatch(keys::contains);
        }
    }

    static List<Block> of(SchemaLinker.Result linked, Budget budget) {
        ActionBlocks reader = new ActionBlocks(linked.schema(), budget);
        List<Block> applied = linked.roots().stream().map(reader::survey).toList();
        List<Block> blocks = new ArrayList<>(applied);
        for (Root root : linked.lent()) {
            Block own = reader.forItsOwnAction(root, applied);
            if (own != null) {
                blocks.add(own);
            }
        }
        boolean isTypeAParameter = isTypeAParameter(blocks);
        boolean hasOneAtTop =
                blocks.stream().filter(block -> !block.hasSubheading()).count() == 1;
        blocks.replaceAll(block -> {
            if (isTypeAParameter && TYPE.equals(block.key) && !block.names.isEmpty() && !block.labels.isEmpty()) {
                return new Block(block.root, null, Set.of(), block.labels, block.parts);
            }
            // Above the subheadings, the title of a schema that admits any name is not an action's.
            boolean isWhole = hasOneAtTop && !block.hasSubheading() && block.key != null && block.names.isEmpty();
            return isWhole ? new Block(block.root, block.key, Set.of(), Set.of(), block.parts) : block;
        });
        return blocks;
    }

    /** A block that another refers to still stands for the action in its label, unless that other does. */
    private @Nullable Block forItsOwnAction(Root root, List<Block> applied) {
        Block lent = survey(root);
        List<Block> borrowers = applied.stream()
                .filter(block -> block.parts.contains(root.schema()))
                .toList();
        if (lent.names.isEmpty()) {
            budget.spend(applied.stream().mapToLong(block -> block.names.size()).sum());
            boolean isForAnAction = !lent.labels.isEmpty()
                    && !lent.isShared()
                    && !borrowers.isEmpty()
                    && borrowers.stream()
                            .allMatch(block -> block.hasSubheading() && (block.key == null || !block.names.isEmpty()))
                    && applied.stream()
                            .noneMatch(block ->
                                    block.namesAnyOf(lent.labels) || !Collections.disjoint(block.labels, lent.labels));
            return isForAnAction ? lent : null;
        }
        Set<String> own = lent.names.stream()
                .filter(name -> lent.labels.contains(Titles.key(name)))
                .filter(name -> borrowers.stream().noneMatch(block -> block.names.contains(name)))
                .collect(Collectors.toSet());
        return own.isEmpty() ? null : new Block(root, lent.key, own, lent.labels, lent.parts);
    }

    /** Under a subheading such as {@code place_bet}, a {@code type} that lists red and black is a parameter. */
    private static boolean isTypeAParameter(List<Block> blocks) {
        List<Block> typed =
                blocks.stream().filter(block -> TYPE.equals(block.key)).toList();
        Set<String> labels = blocks.stream()
                .filter(block -> !ACTION.equals(block.key))
                .flatMap(block -> block.labels.stream())
                .collect(Collectors.toSet());
        if (typed.stream().anyMatch(block -> block.namesAnyOf(labels))) {
            return false;
        }
        if (blocks.stream().anyMatch(block -> ACTION.equals(block.key))) {
            return true;
        }
        if (typed.stream().anyMatch(Block::isShared)) {
            return false;
        }
        // One value is likelier an action's name, unless all the other blocks go by their labels.
        return typed.stream().anyMatch(block -> block.names.size() == 1)
                ? typed.size() == 1
                        && blocks.stream()
                                .anyMatch(block -> block.key == null && !block.isShared() && block.hasSubheading())
                : typed.size() < blocks.size();
    }

    private Block survey(Root root) {
        Set<String> labels =
                new LinkedHashSet<>(Titles.actionKeys(root.block().place().heading()));
        labels.addAll(Titles.actionKeys(root.schema().path("title").asString("")));
        Set<JsonNode> parts = reach(root.schema());
        for (String key : List.of(ACTION, TYPE)) {
            Set<String> names = new HashSet<>();
            boolean isDeclared = false;
            for (JsonNode part : parts) {
                JsonNode property = part.path("properties").path(key);
                isDeclared |= property.isObject() || FlatSchemas.requires(part, key);
                names.addAll(strings(values(part).map(payload -> payload.path(key))));
                for (JsonNode schema : property.isObject() ? reach(property) : Set.<JsonNode>of()) {
                    names.addAll(strings(values(schema)));
                }
            }
            if (isDeclared || !names.isEmpty()) {
                return new Block(root, key, narrowed(names, root.schema(), key), labels, parts);
            }
        }
        return new Block(root, null, Set.of(), labels, parts);
    }

    /** A block that builds on a wider one is only for the names that both list. */
    private Set<String> narrowed(Set<String> names, JsonNode schema, String key) {
        Set<String> left = new HashSet<>(names);
        for (JsonNode part : reach(schema, keyword -> keyword.equals("$ref") || keyword.equals("allOf"))) {
            Set<String> listed = strings(values(part.path("properties").path(key)));
            if (!listed.isEmpty()) {
                left.retainAll(listed);
            }
        }
        return left.isEmpty() ? names : left;
    }

    private static Stream<JsonNode> values(JsonNode schema) {
        return Stream.concat(
                Stream.of(schema.path("const")), schema.path("enum").valueStream());
    }

    private static Set<String> strings(Stream<JsonNode> values) {
        return values.filter(JsonNode::isString).map(JsonNode::stringValue).collect(Collectors.toSet());
    }

    /** The schema and all that apply to the same value, less those that it must not match. */
    private Set<JsonNode> reach(JsonNode schema) {
        return reach(schema, keyword -> !keyword.equals("not"));
    }

    private Set<JsonNode> reach(JsonNode schema, Predicate<String> isFollowed) {
        Set<JsonNode> seen = Collections.newSetFromMap(new IdentityHashMap<>());
        Deque<JsonNode> waiting = new ArrayDeque<>(List.of(schema));
        while (!waiting.isEmpty()) {
            JsonNode next = waiting.pop();
            if (seen.add(next)) {
                budget.spend(1L + next.path("enum").size() + LinkedSchema.weight(next));
                waiting.addAll(LinkedSchema.inPlace(next, linked.targets(), isFollowed));
            }
        }
        return seen;
    }
}
