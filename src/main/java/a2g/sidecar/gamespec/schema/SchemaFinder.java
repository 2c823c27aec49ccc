package a2g.sidecar.gamespec.schema;

import a2g.sidecar.gamespec.document.Outline.CodeBlock;
import a2g.sidecar.gamespec.document.Section;
import a2g.sidecar.gamespec.document.Sections;
import a2g.sidecar.gamespec.document.Sections.Placed;
import a2g.sidecar.gamespec.document.Titles;
import a2g.sidecar.gamespec.fault.Findings;
import a2g.sidecar.support.json.Json;
import a2g.sidecar.support.json.MalformedJsonException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import tools.jackson.databind.JsonNode;

/** Tells a section's schemas from the examples and other code beside them. */
public final class SchemaFinder {
    private static final int MAX_BLOCKS = 500;
    private static final Set<String> TYPES = Keywords.words("object array string number integer boolean null");
    private static final Pattern SCHEMA_TEXT = Pattern.compile("[\"']\\$(schema|defs|ref)[\"']"
            + "|[\"']properties[\"']\\s*+:\\s*+\\{|[\"'](oneOf|anyOf|allOf)[\"']\\s*+:\\s*+[{\\[]");
    private static final Pattern PINNED_NAME = Pattern.compile("\"(action|type)\"\\s*+:\\s*+\\{[^{}]*?\"(const|enum)\""
            + "|\"(const|enum)\"\\s*+:[\\s\\[]*+\\{\\s*+\"(action|type)\"");

    /** How sure it is that a block is a schema, least first. */
    private enum Likeness {
        EXAMPLE,
        /** Such as {@code {}} or {@code {"type": "fold"}}: a schema only where there is nothing better. */
        POSSIBLE,
        /** Schema keywords among others. */
        LIKELY,
        CERTAIN
    }

    private final Section section;
    private final Findings findings;

    private SchemaFinder(Section section, Findings findings) {
        this.section = section;
        this.findings = findings;
    }

    /** Empty only after an error has been recorded. */
    public static List<SchemaBlock> find(Section section, Sections sections, Findings findings) {
        int line = sections.line(section);
        List<Placed> places = sections.blocks(section);
        if (line == 0) {
            findings.error(
                    1,
                    "there is no " + section.title()
                            + " section. Add that heading, and under it a JSON Schema in a code block");
            return List.of();
        }
        if (places.size() > MAX_BLOCKS) {
            findings.error(
                    line,
                    "the " + section.title() + " has more than " + MAX_BLOCKS + " code blocks. Join or remove some");
            return List.of();
        }
        int errors = findings.errorCount();
        SchemaFinder finder = new SchemaFinder(section, findings);
        List<SchemaBlock> found = new ArrayList<>(
                finder.choose(places.stream().filter(place -> !place.isBeyond()).toList(), true));
        // Where levels are careless, a subheading is level with its section's heading.
        boolean hasNothing = found.isEmpty() && errors == findings.errorCount();
        found.addAll(finder.choose(
                places.stream()
                        .filter(place -> place.isBeyond()
                                && (hasNothing || (section == Section.ACTION_SCHEMA && namesAnAction(place))))
                        .toList(),
                false));
        if (found.isEmpty() && errors == findings.errorCount()) {
            findings.error(
                    line,
                    "the " + section.title()
                            + " section holds no schema. Add a JSON Schema in a code block, with a $schema line");
        }
        return found;
    }

    /** False for what is plainly an example or other code. A schema that is broken is still one. */
    public static boolean mayBeSchema(CodeBlock code) {
        try {
            JsonNode json = parse(code);
            Likeness likeness = likeness(json, true);
            return likeness != Likeness.EXAMPLE && !(likeness == Likeness.POSSIBLE && json.has("type"));
        } catch (MalformedJsonException e) {
            return SCHEMA_TEXT.matcher(code.text()).find();
        }
    }

    private static JsonNode parse(CodeBlock code) throws MalformedJsonException {
        return code.language().matches("json[c5].*") ? Json.parseCommented(code.text()) : Json.parse(code.text());
    }

    private static boolean namesAnAction(Placed place) {
        if (PINNED_NAME.matcher(place.code().text()).find()) {
            return true;
        }
        String words = Titles.key(place.code().text());
        return Titles.actionKeys(place.heading()).stream()
                .anyMatch(name -> words.contains("const" + name) || words.contains("enum" + name));
    }

    private List<SchemaBlock> choose(List<Placed> places, boolean mayGuess) {
        Map<Likeness, List<SchemaBlock>> parsed = new EnumMap<>(Likeness.class);
        Map<Placed, MalformedJsonException> broken = new LinkedHashMap<>();
        for (Placed place : places) {
            try {
                JsonNode json = parse(place.code());
                parsed.computeIfAbsent(likeness(json, places.size() == 1), unused -> new ArrayList<>())
                        .add(new SchemaBlock(section, place, json));
            } catch (MalformedJsonException e) {
                broken.put(place, e);
            }
        }
        List<SchemaBlock> chosen = new ArrayList<>(parsed.getOrDefault(Likeness.CERTAIN, List.of()));
        for (SchemaBlock block : parsed.getOrDefault(Likeness.LIKELY, List.of())) {
            if (!parsed.containsKey(Likeness.CERTAIN)) {
                chosen.add(block);
            } else if (block.json().path("properties").isObject()) {
                findings.warning(
                        block.line(),
                        "this block of the " + section.title()
                                + " has keys that are not schema keywords, so it is read as an example. If it is a schema, give it a $schema line");
            }
        }
        boolean hasNothing = chosen.isEmpty() && mayGuess;
        broken.forEach((place, fault) -> {
            String text = place.code().text().strip();
            boolean isObject = text.startsWith("{") || text.startsWith("/");
            boolean mayBeTheSchema =
                    hasNothing && (isObject || place.code().language().startsWith("json"));
            if (mayBeTheSchema || (isObject && SCHEMA_TEXT.matcher(text).find())) {
                String cause = String.valueOf(fault.getMessage()).replaceFirst(" at line \\d+, column \\d+$", "");
                findings.error(
                        place.code().line() + Math.max(0, fault.line() - 1),
                        "a block of the " + section.title() + " cannot be read: " + cause
                                + ". Make it one well-formed JSON value");
            }
        });
        List<SchemaBlock> possible = parsed.getOrDefault(Likeness.POSSIBLE, List.of());
        if (section == Section.ACTION_SCHEMA && mayGuess) {
            Set<String> taken = chosen.stream()
                    .map(block -> block.place().heading())
                    .collect(Collectors.toCollection(HashSet::new));
            for (SchemaBlock block : possible) {
                if (isBlankForAnAction(block) && taken.add(block.place().heading())) {
                    chosen.add(block);
                }
            }
        }
        if (chosen.isEmpty() && mayGuess) {
            possible.stream()
                    .min(Comparator.comparing(block -> block.json().has("type")))
                    .ifPresent(chosen::add);
        }
        return chosen;
    }

    /** As {@code {}} is, under the subheading of an action that has no parameters. */
    private static boolean isBlankForAnAction(SchemaBlock block) {
        Set<String> labels = Titles.actionKeys(block.place().heading());
        return block.json().isObject()
                && block.json().propertyNames().stream().noneMatch(Keywords::constrains)
                && !labels.isEmpty()
                && labels.stream().noneMatch(label -> label.contains("example") || label.contains("sample"));
    }

    private static Likeness likeness(JsonNode json, boolean isAlone) {
        if (!json.isObject()) {
            return json.isBoolean() ? Likeness.POSSIBLE : Likeness.EXAMPLE;
        }
        if (json.has("$schema")) {
            return Likeness.CERTAIN;
        }
        boolean onlyKeywords = json.propertyNames().stream().allMatch(Keywords::isKnown);
        if (json.properties().stream().anyMatch(entry -> marksSchema(entry.getKey(), entry.getValue()))) {
            return onlyKeywords ? Likeness.CERTAIN : Likeness.LIKELY;
        }
        if (onlyKeywords
                && !json.has("type")
                && json.properties().stream()
                        .anyMatch(entry -> constrainsAsWritten(entry.getKey(), entry.getValue()))) {
            return Likeness.CERTAIN;
        }
        boolean isPossible =
                onlyKeywords || (isAlone && json.propertyNames().stream().anyMatch(Keywords::constrains));
        return isPossible ? Likeness.POSSIBLE : Likeness.EXAMPLE;
    }

    private static boolean constrainsAsWritten(String name, JsonNode value) {
        return Keywords.ONE_SCHEMA.contains(name)
                ? value.isObject() || value.isBoolean()
                : Keywords.ASSERTIONS.contains(name) && !name.equals("required");
    }

    /** A payload's field may be called {@code type}, {@code items} or {@code maximum}, too. */
    private static boolean marksSchema(String name, JsonNode value) {
        if (name.equals("type")) {
            String type = Json.string(value.isArray() ? value.path(0) : value);
            return type != null && TYPES.contains(type);
        }
        if (Keywords.SCHEMA_LIST.contains(name) || name.equals("required")) {
            return value.isArray();
        }
        if (Keywords.SCHEMA_MAP.contains(name) || Keywords.DEFINITIONS.contains(name) || name.equals("if")) {
            return value.isObject()
                    && value.valueStream().allMatch(part -> name.equals("if") || part.isObject() || part.isBoolean());
        }
        return Keywords.REFERENCES.contains(name) || name.equals("additionalProperties");
    }
}
