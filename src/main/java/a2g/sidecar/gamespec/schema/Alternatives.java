package a2g.sidecar.gamespec.schema;

import com.networknt.schema.Error;
import com.networknt.schema.path.NodePath;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** Of the errors from every branch of a failed {@code oneOf} or {@code anyOf}, keeps those of the branch that was meant. */
final class Alternatives {
    private static final int MAX_ERRORS = 2000;
    private static final int OTHER_KIND = 100;
    private static final Map<String, Integer> DISTANCES = Map.of("const", 12, "enum", 8, "type", 3, "false", 3);

    /**
     * An error, with the branches that led to it, outermost first.
     *
     * @param allowed the values that a failed {@code const} or {@code enum} asks for; else empty
     */
    record Miss(Error error, String path, List<Branch> branches, Collection<JsonNode> allowed) {
        boolean is(String keyword) {
            return keyword.equals(error.getKeyword());
        }
    }

    /** @param choice the library's path to one use of the keyword; all errors under that use share the object */
    record Branch(NodePath choice, int index) {}

    private final @Nullable String actionPath;

    private Alternatives(@Nullable String actionPath) {
        this.actionPath = actionPath;
    }

    static List<Miss> narrow(List<Error> errors, @Nullable String actionPath) {
        Set<NodePath> overmatched = Collections.newSetFromMap(new IdentityHashMap<>());
        errors.stream().filter(Alternatives::isOvermatch).forEach(error -> overmatched.add(error.getEvaluationPath()));
        List<Miss> misses = errors.stream()
                .filter(error -> !"oneOf".equals(error.getKeyword()) || isOvermatch(error))
                .limit(MAX_ERRORS)
                .map(Alternatives::miss)
                .filter(miss -> miss.branches.stream().noneMatch(branch -> overmatched.contains(branch.choice)))
                .toList();
        List<Miss> kept = new Alternatives(actionPath).narrow(misses, 0);
        // A failed branch evaluates nothing, which makes every property look unknown.
        List<Miss> causes = kept.stream()
                .filter(miss -> !miss.is("unevaluatedProperties") && !miss.is("unevaluatedItems"))
                .toList();
        return !causes.isEmpty() ? causes : !kept.isEmpty() || errors.isEmpty() ? kept : List.of(miss(errors.get(0)));
    }

    private static boolean isOvermatch(Error error) {
        return "oneOf.indexes".equals(error.getMessageKey());
    }

    private static Miss miss(Error error) {
        List<Branch> branches = new ArrayList<>();
        for (NodePath at = error.getEvaluationPath(); at != null && at.getParent() != null; at = at.getParent()) {
            Object keyword =
                    at.getParent().getParent() == null ? null : at.getParent().getElement(-1);
            if (at.getElement(-1) instanceof Integer index && ("oneOf".equals(keyword) || "anyOf".equals(keyword))) {
                branches.add(new Branch(at.getParent(), index));
            }
        }
        Collections.reverse(branches);
        Collection<JsonNode> allowed = "const".equals(error.getKeyword())
                ? List.of(error.getSchemaNode())
                : "enum".equals(error.getKeyword()) ? error.getSchemaNode().values() : List.of();
        return new Miss(error, error.getInstanceLocation().toString(), branches, allowed);
    }

    private List<Miss> narrow(List<Miss> misses, int depth) {
        List<Miss> kept = new ArrayList<>();
        IdentityHashMap<NodePath, Map<Integer, List<Miss>>> choices = new IdentityHashMap<>();
        List<Map<Integer, List<Miss>>> inOrder = new ArrayList<>();
        for (Miss miss : misses) {
            if (miss.branches.size() == depth) {
                kept.add(miss);
                continue;
            }
            Branch branch = miss.branches.get(depth);
            Map<Integer, List<Miss>> choice = choices.computeIfAbsent(branch.choice, unused -> new LinkedHashMap<>());
            if (choice.isEmpty()) {
                inOrder.add(choice);
            }
            choice.computeIfAbsent(branch.index, unused -> new ArrayList<>()).add(miss);
        }
        for (Map<Integer, List<Miss>> choice : inOrder) {
            kept.addAll(choose(choice.values().stream()
                    .map(branch -> narrow(branch, depth + 1))
                    .toList()));
        }
        return kept;
    }

    private List<Miss> choose(List<List<Miss>> all) {
        List<List<Miss>> branches = all.stream()
                .filter(branch -> branch.stream().noneMatch(miss -> miss.path.equals(actionPath)))
                .toList();
        if (branches.isEmpty()) {
            return all.get(0).stream()
                    .filter(miss -> miss.path.equals(actionPath))
                    .toList();
        }
        List<Miss> nearest = Collections.min(branches, Comparator.comparingInt(Alternatives::distance));
        // A field that every branch pins to other values is what tells them apart: list all of its values.
        for (Miss tag : nearest.stream()
                .filter(miss -> !miss.allowed.isEmpty())
                .limit(SchemaValidator.MAX_FAULTS)
                .toList()) {
            List<Miss> pins = branches.stream()
                    .flatMap(branch -> branch.stream()
                            .filter(miss -> miss.path.equals(tag.path) && !miss.allowed.isEmpty())
                            .limit(1))
                    .toList();
            if (pins.size() == branches.size() && pins.size() > 1) {
                Collection<JsonNode> allowed = pins.stream()
                        .flatMap(pin -> pin.allowed.stream())
                        .limit(MAX_ERRORS)
                        .distinct()
                        .toList();
                return List.of(new Miss(tag.error, tag.path, tag.branches, allowed));
            }
        }
        return nearest;
    }

    /** A wrong constant says "another branch" more loudly than a broken bound, and the wrong type outright louder still. */
    private static int distance(List<Miss> branch) {
        return branch.stream()
                .mapToInt(miss -> miss.is("type") && isOfTheBranchItself(miss)
                        ? OTHER_KIND
                        : DISTANCES.getOrDefault(miss.error.getKeyword(), 1))
                .sum();
    }

    private static boolean isOfTheBranchItself(Miss miss) {
        NodePath at = miss.error.getEvaluationPath().getParent();
        while (at.getParent() != null && "$ref".equals(at.getElement(-1))) {
            at = at.getParent();
        }
        return at.getParent() != null && at.getParent().equals(miss.branches.get(miss.branches.size() - 1).choice);
    }
}
