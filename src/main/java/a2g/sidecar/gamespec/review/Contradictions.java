package a2g.sidecar.gamespec.review;

import a2g.sidecar.gamespec.action.FlatSchemas;
import a2g.sidecar.gamespec.budget.Budget;
import a2g.sidecar.gamespec.fault.Wording;
import a2g.sidecar.gamespec.schema.JsonValues;
import a2g.sidecar.gamespec.schema.LinkedSchema;
import a2g.sidecar.gamespec.schema.SchemaValidator;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** Finds plain reasons why no value can pass a linked schema. Where it finds none, there may still be one. */
record Contradictions(SchemaValidator validator, Budget budget) {
    private static final int MAX_DEPTH = 8;
    private static final List<String> TYPES =
            List.of("null", "boolean", "object", "array", "string", "number", "integer");

    private record Range(String type, String lower, String upper) {}

    private static final List<Range> RANGES = List.of(
            new Range("number", "minimum", "maximum"),
            new Range("number", "minimum", "exclusiveMaximum"),
            new Range("number", "exclusiveMinimum", "maximum"),
            new Range("number", "exclusiveMinimum", "exclusiveMaximum"),
            new Range("string", "minLength", "maxLength"),
            new Range("array", "minItems", "maxItems"),
            new Range("object", "minProperties", "maxProperties"));

    /** Whether it is one of the usual ways to forbid a value on purpose. */
    static boolean forbidsAll(JsonNode schema) {
        JsonNode not = schema.path("not");
        return schema.isBoolean()
                ? !schema.booleanValue()
                : not.isBoolean() ? not.booleanValue() : not.size() == 1 && not.has(LinkedSchema.COST);
    }

    /** Why no value passes all of these. */
    Optional<String> in(List<JsonNode> schemas) {
        return in(schemas, 0);
    }

    private Optional<String> in(List<JsonNode> schemas, int depth) {
        if (depth > MAX_DEPTH) {
            return Optional.empty();
        }
        List<JsonNode> parts = new ArrayList<>();
        schemas.forEach(schema -> collect(schema, parts));
        if (parts.stream().anyMatch(Contradictions::forbidsAll)) {
            return Optional.of("it forbids every value");
        }
        List<String> types = TYPES.stream()
                .filter(type -> parts.stream().allMatch(part -> allows(part, type)))
                .toList();
        if (types.isEmpty()) {
            return Optional.of("its types exclude each other");
        }
        return inValues(parts)
                .or(() -> RANGES.stream()
                        .filter(range -> isAbout(types, range.type))
                        .flatMap(range -> inRange(parts, range).stream())
                        .findFirst())
                .or(() -> isAbout(types, "object") ? inFields(parts, depth) : Optional.empty())
                .or(() -> inBranches(parts, depth));
    }

    /** The schema and those that must hold with it. */
    private void collect(JsonNode schema, List<JsonNode> parts) {
        budget.spend(64);
        parts.add(schema);
        if (schema.has("$ref")) {
            collect(validator.linked().target(schema.get("$ref")), parts);
        }
        schema.path("allOf").forEach(part -> collect(part, parts));
    }

    private static boolean allows(JsonNode schema, String type) {
        List<String> types = FlatSchemas.types(schema);
        return types.isEmpty() || types.contains(type) || (type.equals("integer") && types.contains("number"));
    }

    /** A schema with no type is taken to mean the one that its keywords are for. */
    private static boolean isAbout(List<String> types, String type) {
        return types.size() == TYPES.size()
                || types.stream()
                        .allMatch(one -> one.replace("integer", "number").equals(type));
    }

    private Optional<String> inValues(List<JsonNode> parts) {
        return parts.stream()
                .filter(part -> part.has("const") || part.has("enum"))
                .findFirst()
                .filter(part -> (part.has("const")
                                ? Stream.of(part.get("const"))
                                : part.get("enum").valueStream())
                        .noneMatch(value -> parts.stream().allMatch(other -> validator.admits(other, value, budget))))
                .map(part -> "its const or enum has no value that passes its other keywords");
    }

    private static Optional<String> inRange(List<JsonNode> parts, Range range) {
        Optional<JsonNode> lower = values(parts, range.lower).max(JsonValues::compare);
        Optional<JsonNode> upper = values(parts, range.upper).min(JsonValues::compare);
        if (lower.isEmpty() || upper.isEmpty()) {
            return Optional.empty();
        }
        int order = JsonValues.compare(lower.get(), upper.get());
        boolean isOpen = (range.lower + range.upper).contains("exclusive");
        return order > 0 || (order == 0 && isOpen)
                ? Optional.of("%s is %s and %s is %s"
                        .formatted(range.lower, Wording.value(lower.get()), range.upper, Wording.value(upper.get())))
                : Optional.empty();
    }

    private Optional<String> inFields(List<JsonNode> parts, int depth) {
        return values(parts, "required")
                .flatMap(JsonNode::valueStream)
                .map(JsonNode::stringValue)
                .distinct()
                .flatMap(name ->
                        inField(parts, name, depth)
                                .map(why -> Wording.clip(name) + " is required, but " + why)
                                .stream())
                .findFirst();
    }

    private Optional<String> inField(List<JsonNode> parts, String name, int depth) {
        budget.spend(16L * parts.size());
        if (parts.stream()
                .anyMatch(part -> FlatSchemas.isClosed(part)
                        && !part.has("patternProperties")
                        && !part.path("properties").has(name))) {
            return Optional.of("additionalProperties forbids it");
        }
        return in(
                values(parts, "properties")
                        .map(fields -> fields.get(name))
                        .filter(Objects::nonNull)
                        .toList(),
                depth + 1);
    }

    private Optional<String> inBranches(List<JsonNode> parts, int depth) {
        if (values(parts, "oneOf")
                .anyMatch(branches ->
                        branches.size() > 1 && branches.valueStream().allMatch(branches.get(0)::equals))) {
            return Optional.of("the branches of its oneOf are the same, so no value fits just one");
        }
        return Stream.concat(values(parts, "anyOf"), values(parts, "oneOf"))
                .filter(branches -> branches.valueStream()
                        .allMatch(branch -> in(List.of(branch), depth + 1).isPresent()))
                .findFirst()
                .map(branches -> "none of its branches can hold");
    }

    private static Stream<JsonNode> values(List<JsonNode> parts, String keyword) {
        return parts.stream().map(part -> part.get(keyword)).filter(Objects::nonNull);
    }
}
