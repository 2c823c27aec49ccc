package a2g.sidecar.gamespec.review;

import a2g.sidecar.gamespec.budget.Budget;
import a2g.sidecar.gamespec.fault.Findings;
import a2g.sidecar.gamespec.fault.Wording;
import a2g.sidecar.gamespec.schema.Keywords;
import a2g.sidecar.gamespec.schema.SchemaLinker.Root;
import a2g.sidecar.gamespec.schema.SchemaValidator;
import a2g.sidecar.support.json.Json;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Warns of the parts of a section's schemas that nothing can satisfy, or that their own {@code examples} fail. */
final class SchemaReview {
    private static final int MAX_DEPTH = 64;

    private final Budget budget = new Budget();
    private final Set<JsonNode> seen = Collections.newSetFromMap(new IdentityHashMap<>());
    private final SchemaValidator validator;
    private final Contradictions contradictions;
    private final Findings findings;

    SchemaReview(SchemaValidator validator, Findings findings) {
        this.validator = validator;
        this.contradictions = new Contradictions(validator, budget);
        this.findings = findings;
    }

    void review(Root root) {
        if (Contradictions.forbidsAll(root.schema())) {
            warn(root, "", "nothing can satisfy the schema: it forbids every value");
        }
        visit(root, root.schema(), "", 0);
    }

    /** Returns whether a contradiction was told, so that the schemas around it do not tell it again. */
    private boolean visit(Root root, JsonNode schema, String pointer, int depth) {
        if (!schema.isObject() || Contradictions.forbidsAll(schema) || depth > MAX_DEPTH || !seen.add(schema)) {
            return false;
        }
        Map<String, JsonNode> parts = new LinkedHashMap<>();
        for (Map.Entry<String, JsonNode> entry : schema.properties()) {
            String keyword = entry.getKey();
            if (keyword.equals("$ref")) {
                parts.put("/$ref", validator.linked().target(entry.getValue()));
            } else if (!keyword.equals("not") && !keyword.equals("if")) {
                Keywords.forEachSubschema(
                        keyword, entry.getValue(), (step, part) -> parts.put("/" + keyword + step, part));
            }
        }
        boolean isTold = false;
        for (Map.Entry<String, JsonNode> part : parts.entrySet()) {
            isTold |= visit(root, part.getValue(), pointer + part.getKey(), depth + 1);
        }
        for (JsonNode example : schema.path("examples")) {
            if (!validator.admits(schema, example, budget)) {
                warn(root, pointer, "the example " + Wording.value(example) + " fails " + place(pointer));
            }
        }
        return isTold || tell(root, pointer, List.of(schema)) || tellBranches(root, schema, pointer);
    }

    /** A branch may be fine alone, and ruled out by the keywords beside its list. */
    private boolean tellBranches(Root root, JsonNode schema, String pointer) {
        JsonNode beside = Json.object().setAll((ObjectNode) schema).without(List.of("anyOf", "oneOf"));
        boolean isTold = false;
        for (String keyword : List.of("anyOf", "oneOf")) {
            for (int i = 0; i < schema.path(keyword).size(); i++) {
                JsonNode branch = schema.get(keyword).get(i);
                isTold |= !Contradictions.forbidsAll(branch)
                        && tell(root, pointer + "/" + keyword + "/" + i, List.of(branch, beside));
            }
        }
        return isTold;
    }

    private boolean tell(Root root, String pointer, List<JsonNode> schemas) {
        Optional<String> reason = contradictions.in(schemas);
        reason.ifPresent(why -> warn(root, pointer, "nothing can satisfy " + place(pointer) + ": " + why));
        return reason.isPresent();
    }

    private static String place(String pointer) {
        return pointer.isEmpty() ? "the schema" : Wording.field(pointer);
    }

    private void warn(Root root, String pointer, String message) {
        // Finding a line reads the block again.
        budget.spend(root.block().place().code().text().length() / 4);
        findings.warning(
                root.block().line(pointer), "in the " + root.block().section().title() + ", " + message);
    }
}
