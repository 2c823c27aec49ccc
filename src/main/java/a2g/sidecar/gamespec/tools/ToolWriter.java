package a2g.sidecar.gamespec.tools;

import a2g.sidecar.gamespec.action.ActionKey;
import a2g.sidecar.gamespec.action.ActionSchema;
import a2g.sidecar.gamespec.action.FlatSchemas;
import a2g.sidecar.gamespec.action.Flattener;
import a2g.sidecar.gamespec.action.Offer;
import a2g.sidecar.gamespec.budget.Budget;
import a2g.sidecar.gamespec.document.Titles;
import a2g.sidecar.gamespec.fault.Wording;
import a2g.sidecar.gamespec.schema.JsonValues;
import a2g.sidecar.support.json.Json;
import a2g.sidecar.support.json.Text;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** Describes each offered action as a tool for an LLM: a name, a description and one flat schema of its parameters. */
public final class ToolWriter {
    private static final int MAX_NOTE = 400;
    private static final int MAX_OFFER_TEXT = 300;

    /** With the note and the offers, within the 1,024 characters that some function-calling APIs allow. */
    private static final int MAX_SUMMARY = 270;

    /** The name that opens a list item, a table row, a heading or a bold paragraph. */
    private static final Pattern ENTRY = Pattern.compile(
            "\\s*+(?:(#++|[-+|]|\\*(?=\\s)|\\d++[.)])\\s*+(?:[\\d.]++\\s++)?|(?=[*`]))[*_`]*+(\\p{L}[\\w -]{0,60}?)(?:[*`]++|\\s*+[:|({]|\\s\\p{Pd}|\\s*+$)");

    private final ActionSchema schema;
    private final Map<String, String> notes = new HashMap<>();

    /** @param actionsSection the markdown of the spec's Actions section */
    public ToolWriter(ActionSchema schema, String actionsSection) {
        this.schema = schema;
        List<String> lines = actionsSection.lines().toList();
        for (int i = 0; i < lines.size(); i++) {
            Matcher entry = ENTRY.matcher(lines.get(i));
            if (entry.lookingAt()) {
                notes.putIfAbsent(Titles.key(entry.group(2)), note(lines, i));
            }
        }
    }

    public ArrayNode tools(JsonNode availableActions) {
        Map<String, List<JsonNode>> byType = new LinkedHashMap<>();
        for (JsonNode entry : availableActions.isArray() ? availableActions : Json.array()) {
            String type = Offer.type(entry);
            if (type != null) {
                byType.computeIfAbsent(type, unused -> new ArrayList<>()).add(entry);
            }
        }
        Budget budget = new Budget();
        Budget forBranches = new Budget();
        ArrayNode tools = Json.array();
        byType.forEach((type, entries) -> {
            ObjectNode declared = Flattener.parameters(schema, type, budget);
            tools.addObject()
                    .put("name", type)
                    .put("description", description(type, declared, entries))
                    .set("inputSchema", inputSchema(type, offered(type, declared, entries, budget, forBranches)));
        });
        return tools;
    }

    /** A heading's first paragraph, or an item with the lines that continue it. */
    private static String note(List<String> lines, int first) {
        boolean isHeading = lines.get(first).stripLeading().startsWith("#");
        StringBuilder note = new StringBuilder(isHeading ? "" : lines.get(first).strip());
        for (int i = first + 1; i < lines.size() && note.length() < MAX_NOTE; i++) {
            String line = lines.get(i).strip();
            if (line.isEmpty()
                    ? !note.isEmpty()
                    : line.startsWith("#")
                            || line.startsWith("```")
                            || (!isHeading && ENTRY.matcher(lines.get(i)).lookingAt())) {
                break;
            }
            note.append(note.isEmpty() ? "" : " ").append(line);
        }
        return Text.oneLine(note.toString(), MAX_NOTE)
                .replaceAll("^[-+*|]\\s*|\\s*\\|$|\\*\\*?", "")
                .replaceAll("(\\s*+\\|)++\\s*+", ": ");
    }

    private String description(String type, JsonNode declared, List<JsonNode> entries) {
        String summary = Text.oneLine(declared.path("description").asString(""), MAX_SUMMARY);
        String note = notes.getOrDefault(Titles.key(type), "");
        if (summary.isBlank() && note.isBlank()) {
            summary = "Take the action " + Wording.clip(type) + ".";
        }
        String terms = entries.stream()
                .filter(entry -> entry.size() > 1)
                .map(entry -> Json.text(((ObjectNode) entry).deepCopy().without("type")))
                .collect(Collectors.joining(" or "));
        return Stream.of(
                        summary, note, terms.isEmpty() ? "" : "Offered now with " + Text.oneLine(terms, MAX_OFFER_TEXT))
                .filter(part -> !part.isBlank())
                .distinct()
                .collect(Collectors.joining("\n"));
    }

    /**
     * The parameters of the branches that each entry's limits leave, united over the entries.
     *
     * @param forBranches once this is spent, the limits narrow the declared parameters alone
     */
    private ObjectNode offered(
            String type, ObjectNode declared, List<JsonNode> entries, Budget budget, Budget forBranches) {
        FlatSchemas flat = new FlatSchemas(budget);
        try {
            ObjectNode either = null;
            for (JsonNode entry : entries) {
                ObjectNode limits = new OfferSchema(entry, flat).of(declared);
                ObjectNode left = limits.isEmpty() ? declared : Flattener.within(limits, schema, type, forBranches);
                either = flat.unite(either, left != null ? left : flat.intersect(declared, limits));
            }
            return either == null ? declared : either;
        } catch (Budget.Spent e) {
            return declared;
        }
    }

    private ObjectNode inputSchema(String type, ObjectNode flat) {
        ActionSchema.Plan plan = schema.plan(type);
        Set<String> keys = new HashSet<>(List.of(ActionKey.ACTION, plan == null ? ActionKey.ACTION : plan.key()));
        ObjectNode input = Json.object().put("type", "object");
        ObjectNode properties = input.putObject("properties");
        flat.path("properties").properties().stream()
                .filter(entry ->
                        !keys.contains(entry.getKey()) && entry.getValue().isObject())
                .forEach(entry -> properties.set(
                        entry.getKey(), tidy((ObjectNode) entry.getValue().deepCopy())));
        flat.path("required")
                .valueStream()
                .map(JsonNode::stringValue)
                .filter(name -> !keys.contains(name))
                .forEach(name -> {
                    input.withArrayProperty("required").add(name);
                    properties.putIfAbsent(name, Json.object());
                });
        if (FlatSchemas.isClosed(flat)) {
            input.put("additionalProperties", false);
        }
        return input;
    }

    /** Keeps the stricter of two bounds on one side, and names the type, which some APIs insist on. */
    private static ObjectNode tidy(ObjectNode parameter) {
        for (int side : new int[] {1, -1}) {
            String inclusive = side > 0 ? "minimum" : "maximum";
            String exclusive = side > 0 ? "exclusiveMinimum" : "exclusiveMaximum";
            if (parameter.has(inclusive) && parameter.has(exclusive)) {
                parameter.remove(
                        side * JsonValues.compare(parameter.get(inclusive), parameter.get(exclusive)) > 0
                                ? exclusive
                                : inclusive);
            }
        }
        JsonNode values = parameter.path("enum");
        if (!parameter.has("type") && !values.isEmpty()) {
            List<String> types =
                    values.valueStream().map(JsonValues::type).distinct().toList();
            if (types.equals(List.of("string")) || types.equals(List.of("number"))) {
                parameter.put("type", types.get(0));
            } else if (types.size() == 2 && types.contains("null")) {
                parameter.set("type", Json.strings(types));
            }
        }
        return parameter;
    }
}
