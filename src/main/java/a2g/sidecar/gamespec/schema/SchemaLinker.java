package a2g.sidecar.gamespec.schema;

import a2g.sidecar.gamespec.document.Section;
import a2g.sidecar.gamespec.fault.Findings;
import a2g.sidecar.gamespec.fault.Wording;
import a2g.sidecar.gamespec.regex.EcmaPattern;
import a2g.sidecar.gamespec.schema.SchemaIndex.Place;
import a2g.sidecar.support.json.Json;
import a2g.sidecar.support.json.Text;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.PatternSyntaxException;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Resolves every reference and compiles every pattern of a section at load, so that validation has nothing left to
 * look up. A {@code $dynamicRef} is resolved here too, by linking a schema once for each dynamic scope that reaches it.
 */
public final class SchemaLinker {
    /** References and applicators in a row that all apply to one value. */
    private static final int MAX_CHAIN = 200;

    private static final int MAX_LINKED = 2 * SchemaIndex.MAX_SUBSCHEMAS;
    private static final int MAX_DYNAMIC_ANCHORS = 32;
    private static final int MAX_PATTERN_TEXT = 20_000;
    private static final Set<String> NOTES = Keywords.words("title description default format examples");

    /** @param scope for each dynamic anchor's name, the outermost schema that has it */
    private record Target(Place place, Map<String, Place> scope) {}

    private final SchemaIndex index;
    private final Findings findings;
    private final Map<Place, Map<String, Place>> references = new HashMap<>();
    private final Set<String> dynamicNames = new HashSet<>();
    private final Map<String, EcmaPattern> patterns = new HashMap<>();
    private final Map<Target, Integer> numbers = new HashMap<>();
    private final List<Target> targets = new ArrayList<>();
    private final ArrayNode linked = Json.array();
    private final IdentityHashMap<JsonNode, Place> origins = new IdentityHashMap<>();
    private final IdentityHashMap<JsonNode, Integer> chains = new IdentityHashMap<>();
    private int patternText;
    private int programAllowance = EcmaPattern.PROGRAM_ALLOWANCE;

    /**
     * A section's schemas, linked.
     *
     * @param roots the blocks that apply to a payload, each with its linked form
     * @param lent the blocks of the Action Schema that another refers to as a whole
     */
    public record Result(LinkedSchema schema, List<Root> roots, List<Root> lent) {}

    public record Root(SchemaBlock block, JsonNode schema) {}

    private SchemaLinker(Findings findings) {
        this.findings = findings;
        this.index = new SchemaIndex(findings);
    }

    /** Null after an error has been recorded. */
    public static @Nullable Result link(List<SchemaBlock> blocks, Findings findings) {
        return blocks.isEmpty() ? null : new SchemaLinker(findings).link(blocks);
    }

    private @Nullable Result link(List<SchemaBlock> blocks) {
        int errors = findings.errorCount();
        List<Place> all = blocks.stream().map(index::add).toList();
        for (int i = 0; i < index.places().size() && i < SchemaIndex.MAX_SUBSCHEMAS && !findings.isFull(); i++) {
            resolveReferences(index.places().get(i));
            compilePatterns(index.places().get(i));
        }
        if (findings.errorCount() > errors || findings.isFull()) {
            return null;
        }
        Set<Place> lent = new HashSet<>();
        references.forEach((from, found) -> found.values().stream()
                .filter(to -> to.block.line() != from.block.line())
                .forEach(lent::add));
        List<Place> applied = all.stream()
                .filter(root -> !root.block.isOnlyDefinitions() && !lent.contains(root))
                .toList();
        List<Place> roots = applied.isEmpty() ? all.subList(0, 1) : applied;
        List<Place> borrowed = all.stream()
                .filter(root -> root.block.section() == Section.ACTION_SCHEMA)
                .filter(root -> lent.contains(root) && !root.block.isOnlyDefinitions() && !roots.contains(root))
                .toList();
        roots.forEach(root -> number(root, Map.of()));
        borrowed.forEach(root -> number(root, Map.of()));
        for (int i = 0; i < targets.size(); i++) {
            if (origins.size() > MAX_LINKED) {
                index.error(
                        roots.get(0),
                        "",
                        "the references expand to more than " + MAX_LINKED + " subschemas. Use fewer dynamic ones");
                return null;
            }
            linked.add(copy(targets.get(i).place.schema, targets.get(i).scope));
        }
        for (JsonNode schema : linked) {
            if (!checkChains(schema)) {
                return null;
            }
        }
        return new Result(new LinkedSchema(linked, patterns), linkedForms(roots), linkedForms(borrowed));
    }

    private List<Root> linkedForms(List<Place> blocks) {
        return blocks.stream()
                .map(root -> new Root(root.block, linked.get(number(root, Map.of()))))
                .toList();
    }

    private void resolveReferences(Place place) {
        for (String keyword : List.of("$ref", "$dynamicRef")) {
            String reference = Json.string(place.schema.get(keyword));
            if (reference == null) {
                continue;
            }
            Place target = index.resolve(place, reference);
            if (target == null) {
                index.error(
                        place,
                        "/" + keyword,
                        "the %s \"%s\" leads to no schema inside this section, and nothing is ever fetched. Put the schema under $defs and refer to it as #/$defs/name%s"
                                .formatted(keyword, Text.oneLine(reference, 200), index.adviceOnReferences()));
                continue;
            }
            references.computeIfAbsent(place, unused -> new HashMap<>()).put(keyword, target);
            String name = keyword.equals("$dynamicRef") ? dynamicName(place, target) : null;
            if (name != null && dynamicNames.add(name) && dynamicNames.size() > MAX_DYNAMIC_ANCHORS) {
                index.error(
                        place,
                        "/" + keyword,
                        "more than " + MAX_DYNAMIC_ANCHORS + " dynamic anchors are in use. Use $ref for some");
            }
        }
    }

    /** Null where the {@code $dynamicRef} does not land on a {@code $dynamicAnchor}, and so acts as a plain reference. */
    private static @Nullable String dynamicName(Place from, Place target) {
        String name = Json.string(target.schema.get("$dynamicAnchor"));
        return name != null && from.schema.path("$dynamicRef").asString("").endsWith("#" + name) ? name : null;
    }

    private void compilePatterns(Place place) {
        String pattern = Json.string(place.schema.get("pattern"));
        if (pattern != null) {
            compile(place, "/pattern", pattern);
        }
        for (String name : place.schema.path("patternProperties").propertyNames()) {
            compile(place, "/patternProperties" + Wording.step(name), name);
        }
    }

    private void compile(Place place, String step, String source) {
        try {
            if (!patterns.containsKey(source) && patternText <= MAX_PATTERN_TEXT) {
                patternText += source.length();
                if (patternText > MAX_PATTERN_TEXT) {
                    index.error(
                            place,
                            step,
                            "the patterns add up to more than " + MAX_PATTERN_TEXT
                                    + " characters. Use fewer or shorter ones");
                }
                EcmaPattern pattern = new EcmaPattern(source, programAllowance);
                programAllowance -= pattern.programSize();
                patterns.put(source, pattern);
            }
        } catch (PatternSyntaxException e) {
            index.error(
                    place,
                    step,
                    "the pattern \"%s\" cannot be used: %s. Write it as an ECMA-262 regular expression"
                            .formatted(Wording.clip(source), Wording.clip(e.getDescription())));
        }
    }

    private int number(Place place, Map<String, Place> scope) {
        return numbers.computeIfAbsent(new Target(place, scope), target -> {
            targets.add(target);
            return targets.size() - 1;
        });
    }

    private JsonNode copy(JsonNode schema, Map<String, Place> outer) {
        Place place = index.placeOf(schema);
        if (place == null) {
            return schema;
        }
        Map<String, Place> scope = enter(place, outer);
        ObjectNode copy = Json.object().put(LinkedSchema.COST, LinkedSchema.weight(schema));
        origins.put(copy, place);
        schema.forEachEntry((keyword, value) -> {
            if (Keywords.ONE_SCHEMA.contains(keyword)) {
                copy.set(keyword, copy(value, scope));
            } else if (Keywords.SCHEMA_LIST.contains(keyword)) {
                ArrayNode parts = copy.putArray(keyword);
                value.forEach(part -> parts.add(copy(part, scope)));
            } else if (Keywords.SCHEMA_MAP.contains(keyword)) {
                ObjectNode parts = copy.putObject(keyword);
                value.forEachEntry((name, part) -> parts.set(name, copy(part, scope)));
            } else if (Keywords.ASSERTIONS.contains(keyword) || NOTES.contains(keyword)) {
                copy.set(keyword, value);
            }
        });
        references.getOrDefault(place, Map.of()).forEach((keyword, target) -> {
            String name = keyword.equals("$dynamicRef") ? dynamicName(place, target) : null;
            int number = number(name == null ? target : scope.getOrDefault(name, target), scope);
            (copy.has("$ref") ? copy.withArrayProperty("allOf").addObject() : copy).put("$ref", number);
        });
        return copy;
    }

    private Map<String, Place> enter(Place place, Map<String, Place> outer) {
        Map<String, Place> scope = outer;
        for (String name : dynamicNames) {
            Place anchor = place.resource.dynamicAnchors().get(name);
            if (anchor != null && !scope.containsKey(name)) {
                scope = new HashMap<>(scope);
                scope.put(name, anchor);
            }
        }
        return scope;
    }

    private boolean checkChains(JsonNode schema) {
        if (chain(schema, 0) > MAX_CHAIN) {
            index.error(
                    Objects.requireNonNull(origins.get(schema)),
                    "",
                    "a $ref leads back to itself, or on through more than " + MAX_CHAIN
                            + " schemas, without moving into a property or an item. Recurse only under properties or items");
            return false;
        }
        List<JsonNode> parts = new ArrayList<>();
        schema.properties()
                .forEach(entry ->
                        Keywords.forEachSubschema(entry.getKey(), entry.getValue(), (step, part) -> parts.add(part)));
        return parts.stream().allMatch(this::checkChains);
    }

    /** The longest run of schemas from this one that all apply to the same value; over the limit for a cycle. */
    private int chain(JsonNode schema, int depth) {
        if (!schema.isObject() || depth > MAX_CHAIN) {
            return schema.isObject() ? depth : 0;
        }
        Integer known = chains.putIfAbsent(schema, MAX_CHAIN + 1);
        if (known != null) {
            return known;
        }
        int longest = 0;
        for (JsonNode next : LinkedSchema.inPlace(schema, linked)) {
            longest = Math.max(longest, chain(next, depth + 1));
        }
        chains.put(schema, longest + 1);
        return longest + 1;
    }
}
