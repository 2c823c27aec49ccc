package a2g.sidecar.gamespec.document;

import a2g.sidecar.gamespec.fault.Findings;
import a2g.sidecar.gamespec.fault.Wording;
import a2g.sidecar.support.json.Json;
import a2g.sidecar.support.json.MalformedJsonException;
import a2g.sidecar.support.json.Text;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.snakeyaml.engine.v2.api.LoadSettings;
import org.snakeyaml.engine.v2.api.lowlevel.Compose;
import org.snakeyaml.engine.v2.api.lowlevel.Parse;
import org.snakeyaml.engine.v2.events.CollectionEndEvent;
import org.snakeyaml.engine.v2.events.CollectionStartEvent;
import org.snakeyaml.engine.v2.events.Event;
import org.snakeyaml.engine.v2.exceptions.Mark;
import org.snakeyaml.engine.v2.exceptions.MarkedYamlEngineException;
import org.snakeyaml.engine.v2.exceptions.YamlEngineException;
import org.snakeyaml.engine.v2.nodes.MappingNode;
import org.snakeyaml.engine.v2.nodes.Node;
import org.snakeyaml.engine.v2.nodes.NodeTuple;
import org.snakeyaml.engine.v2.nodes.ScalarNode;
import org.snakeyaml.engine.v2.nodes.SequenceNode;
import org.snakeyaml.engine.v2.nodes.Tag;
import org.snakeyaml.engine.v2.schema.CoreSchema;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.BooleanNode;
import tools.jackson.databind.node.NullNode;
import tools.jackson.databind.node.ObjectNode;
import tools.jackson.databind.node.StringNode;

/**
 * The YAML block that opens a spec. It is read as YAML nodes, which keep their lines and their spelling, so that
 * {@code version: 1.10} does not become the number 1.1.
 */
public final class FrontMatter {
    private static final int MAX_LENGTH = 65_536;
    private static final int MAX_DEPTH = 32;

    /** Characters and values once every alias is expanded. */
    private static final int MAX_EXPANDED = 4 * MAX_LENGTH;

    private static final Pattern OPENING = Pattern.compile("-{3,}+\\h*+(yaml|#.*)?");
    private static final Pattern CLOSING = Pattern.compile("(-{3,}+|\\.{3})\\h*+(#.*)?");
    private static final int MAX_LINES_ABOVE = 1000;
    private static final Pattern NEEDED_FIELD =
            Pattern.compile("[\\s{\"']*+(gameType|gameModel|defaultTimeoutAction|schemaFormat)[\"']?\\s*+:");
    private static final Pattern INNER_TAB = Pattern.compile("(?<=\\S) *+\t\\h*+");
    private static final Set<String> TEXT_FIELDS =
            Set.of("gameType", "version", "name", "category", "gameModel", "defaultTimeoutAction", "schemaFormat");

    private final Findings findings;
    private final Map<String, Integer> fieldLines = new HashMap<>();
    private final ObjectNode fields = Json.object();
    private int openingLine = 1;
    private int bodyStart;
    private int expanded;

    public FrontMatter(List<String> lines, Findings findings) {
        this.findings = findings;
        String yaml = cut(lines);
        if (yaml != null && read(yaml)) {
            check();
        }
    }

    public ObjectNode fields() {
        return fields;
    }

    /** Empty where the field is missing. */
    public String text(String field) {
        return Objects.requireNonNullElse(Json.string(fields.get(field)), "");
    }

    /** The index of the first line after the block. */
    public int bodyStart() {
        return bodyStart;
    }

    /**
     * Where the block should open. A site may put a banner, comments, imports, rules or front matter of its own above it,
     * so it is known by its fields; failing that, it is whatever comes first.
     */
    private static int opening(List<String> lines) {
        List<String> top = SiteMarkup.removed(lines.subList(0, Math.min(MAX_LINES_ABOVE, lines.size())), 0);
        int open = -1;
        for (int i = 0; i < top.size(); i++) {
            boolean isInside =
                    open >= 0 && top.get(i).indexOf('-') > top.get(open).indexOf('-') + 1;
            if (!isInside && OPENING.matcher(top.get(i).strip()).matches()) {
                open = i;
            } else if (open >= 0 && NEEDED_FIELD.matcher(top.get(i)).lookingAt()) {
                return open;
            }
        }
        return (int) lines.stream().takeWhile(String::isBlank).count();
    }

    private @Nullable String cut(List<String> lines) {
        int open = opening(lines);
        if (open == lines.size() || !OPENING.matcher(lines.get(open).strip()).matches()) {
            findings.error(
                    1,
                    "the front matter is missing. Start with a line of ---, then gameType and the other fields in YAML, then --- again");
            return null;
        }
        openingLine = open + 1;
        int indent = lines.get(open).indexOf('-');
        for (int close = open + 1; close < lines.size(); close++) {
            String line = lines.get(close);
            String mark = line.stripLeading();
            if (line.length() - mark.length() <= indent + 1
                    && CLOSING.matcher(mark).matches()) {
                bodyStart = close + 1;
                // The parser refuses a tab even where YAML allows it, between and after values.
                return lines.subList(open + 1, close).stream()
                        .map(text -> INNER_TAB.matcher(text.stripTrailing()).replaceAll(" "))
                        .collect(Collectors.joining("\n"));
            }
        }
        findings.error(openingLine, "the front matter is never closed. End it with a line of ---");
        return null;
    }

    private boolean read(String yaml) {
        try {
            if (yaml.length() > MAX_LENGTH) {
                throw new YamlEngineException("it is longer than " + MAX_LENGTH + " characters");
            }
            // One buffer for all of it, so that no surrogate pair is split between two reads.
            LoadSettings settings = LoadSettings.builder()
                    .setSchema(new CoreSchema())
                    .setBufferSize(yaml.length() + 2)
                    .build();
            int depth = 0;
            for (Event event : new Parse(settings).parseString(yaml)) {
                depth += event instanceof CollectionStartEvent ? 1 : event instanceof CollectionEndEvent ? -1 : 0;
                checkDepth(depth);
            }
            if (!(new Compose(settings).composeString(yaml).orElse(null) instanceof MappingNode root)) {
                throw new YamlEngineException("it holds no fields, such as gameType");
            }
            fill(fields, root, 1);
            return true;
        } catch (MarkedYamlEngineException e) {
            findings.error(
                    line(e.getProblemMark()),
                    "the front matter is not valid YAML: " + Text.oneLine(String.valueOf(e.getProblem()), 200)
                            + ". Indent with spaces, and quote a value that holds a colon or starts with a symbol");
        } catch (YamlEngineException e) {
            findings.error(
                    openingLine,
                    "the front matter cannot be read: " + Text.oneLine(String.valueOf(e.getMessage()), 200)
                            + ". Keep it to a short list of plain name: value lines");
        }
        return false;
    }

    private void fill(ObjectNode target, MappingNode mapping, int depth) {
        for (NodeTuple entry : mapping.getValue()) {
            if (!(entry.getKeyNode() instanceof ScalarNode key)) {
                throw new YamlEngineException("a field's name is not text");
            }
            String name = key.getValue();
            int line = line(key.getStartMark());
            expanded += name.length();
            JsonNode value = convert(entry.getValueNode(), depth);
            if (depth == 1) {
                fieldLines.put(name, line);
                if (TEXT_FIELDS.contains(name) && !value.isNull() && entry.getValueNode() instanceof ScalarNode text) {
                    value = StringNode.valueOf(text.getValue().strip());
                }
            }
            JsonNode earlier = target.replace(name, value);
            if (earlier != null && !earlier.equals(value)) {
                findings.error(line, "the front matter gives " + Wording.clip(name) + " two values. Keep one");
            }
        }
    }

    private JsonNode convert(Node node, int depth) {
        checkDepth(depth);
        expanded += 1 + (node instanceof ScalarNode scalar ? scalar.getValue().length() : 0);
        if (expanded > MAX_EXPANDED) {
            throw new YamlEngineException("its aliases expand to more than " + MAX_EXPANDED + " characters");
        }
        if (node instanceof MappingNode mapping) {
            ObjectNode object = Json.object();
            fill(object, mapping, depth + 1);
            return object;
        }
        if (node instanceof SequenceNode sequence) {
            ArrayNode array = Json.array();
            sequence.getValue().forEach(item -> array.add(convert(item, depth + 1)));
            return array;
        }
        return scalar((ScalarNode) node);
    }

    private static JsonNode scalar(ScalarNode node) {
        Tag tag = node.getTag();
        if (tag.equals(Tag.NULL)) {
            return NullNode.getInstance();
        }
        if (tag.equals(Tag.BOOL)) {
            return BooleanNode.valueOf(Boolean.parseBoolean(node.getValue()));
        }
        try {
            boolean isNumber = tag.equals(Tag.INT) || tag.equals(Tag.FLOAT);
            return isNumber ? Json.parse(node.getValue()) : StringNode.valueOf(node.getValue());
        } catch (MalformedJsonException e) {
            // JSON has no spelling for numbers such as 0x1F and .inf.
            return StringNode.valueOf(node.getValue());
        }
    }

    private static void checkDepth(int depth) {
        if (depth > MAX_DEPTH) {
            throw new YamlEngineException("it is nested deeper than " + MAX_DEPTH + " levels");
        }
    }

    private int line(Optional<Mark> mark) {
        return openingLine + mark.map(at -> at.getLine() + 1).orElse(0);
    }

    public int line(String field) {
        return fieldLines.getOrDefault(field, openingLine);
    }

    private void check() {
        require("gameType", "the game's id, as the server lists it");
        require("defaultTimeoutAction", "the action to take when time runs out");
        if (require("gameModel", "turn_based or phase_based")
                && !Set.of("turn_based", "phase_based").contains(text("gameModel"))) {
            findings.warning(line("gameModel"), is("gameModel") + "; A2G 1.0 knows turn_based and phase_based");
        }
        if (require("schemaFormat", "json-schema") && !text("schemaFormat").equalsIgnoreCase("json-schema")) {
            findings.error(line("schemaFormat"), is("schemaFormat") + ". Only json-schema can be read");
        }
        for (String field : List.of("version", "name", "category", "players", "houseEdge")) {
            if (!fields.hasNonNull(field)) {
                findings.warning(line(field), "the front matter has no " + field);
            }
        }
        if (fields.hasNonNull("version") && SpecVersion.parse(text("version")) == null) {
            findings.warning(line("version"), is("version") + "; write it as in 1.0.0");
        }
        JsonNode players = fields.path("players");
        if (fields.hasNonNull("players")
                && !(players.path("min").isNumber() && players.path("max").isNumber())) {
            findings.warning(line("players"), is("players") + "; write it as in {min: 2, max: 6}");
        }
    }

    private boolean require(String field, String meaning) {
        if (text(field).isEmpty()) {
            String lack = fields.hasNonNull(field) ? is(field) : "the front matter has no " + field;
            findings.error(line(field), lack + ". Set it to " + meaning);
        }
        return !text(field).isEmpty();
    }

    private String is(String field) {
        return "the front matter's " + field + " is " + Wording.value(fields.path(field));
    }
}
