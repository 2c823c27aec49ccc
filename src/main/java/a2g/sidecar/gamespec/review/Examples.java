package a2g.sidecar.gamespec.review;

import a2g.sidecar.gamespec.document.Section;
import a2g.sidecar.gamespec.document.Sections;
import a2g.sidecar.gamespec.document.Sections.Placed;
import a2g.sidecar.gamespec.document.Titles;
import a2g.sidecar.support.json.Json;
import a2g.sidecar.support.json.MalformedJsonException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Finds the payloads that a spec shows as examples, and the schema that each is for. What is unclear is passed over. */
final class Examples {
    private static final int MAX_EXAMPLES = 50;
    private static final Map<String, Section> MESSAGES = Map.of(
            "game_action_request", Section.STATE_SCHEMA,
            "betting_window_open", Section.STATE_SCHEMA,
            "submit_action", Section.ACTION_SCHEMA,
            "round_result", Section.RESULT_SCHEMA);
    /** What a server may send beside a message's payload. */
    private static final List<String> BESIDE_PAYLOAD = List.of("availableActions", "winners", "totalRake");
    /** Words above a block that is wrong on purpose, is not whole, or is a message with no schema. */
    private static final Pattern NOT_MEANT_TO_PASS = Pattern.compile(
            "(?i)\\b(invalid|illegal|wrong|incorrect|bad|rejected|refused|malformed|excerpt|abridged|partial|broadcast)\\b|_broadcast|state[ _]update");

    /** @param message the type of the message around the payload, if one is shown */
    record Example(int line, Section schema, @Nullable String message, ObjectNode payload) {
        ExampleRequest asRequest() {
            return new ExampleRequest(line, message == null ? null : message.equals("betting_window_open"), payload);
        }
    }

    private final List<String> lines;
    private final Set<String> actions;
    private final List<Example> found = new ArrayList<>();

    private Examples(List<String> lines, Set<String> actions) {
        this.lines = lines;
        this.actions = actions;
    }

    /** @param actions the names of the actions that go by {@code type} */
    static List<Example> find(List<String> lines, Sections sections, Set<String> actions) {
        Examples examples = new Examples(lines, actions);
        Stream.of(Section.ACTIONS, Section.STATE_SCHEMA, Section.ACTION_SCHEMA, Section.RESULT_SCHEMA, Section.EXAMPLES)
                .forEach(section -> sections.blocks(section).stream()
                        .filter(place -> !place.isBeyond())
                        .forEach(place -> examples.read(place, section)));
        return examples.found;
    }

    private void read(Placed place, Section section) {
        int line = place.code().line();
        String above = place.heading() + "\n"
                + String.join("\n", lines.subList(Math.max(0, line - 4), Math.min(line, lines.size())));
        if (NOT_MEANT_TO_PASS.matcher(above).find() || place.code().text().contains("\"...\"")) {
            return;
        }
        try {
            JsonNode json = Json.parseCommented(place.code().text());
            for (JsonNode value : json.isArray() ? json.values() : List.of(json)) {
                if (value instanceof ObjectNode object && found.size() < MAX_EXAMPLES) {
                    // Elsewhere, an array or an object with only a type is likelier to show offers.
                    add(line, object, !json.isArray() && section == Section.EXAMPLES ? place.heading() : null);
                }
            }
        } catch (MalformedJsonException e) {
            // An example may be a sketch, or no JSON at all.
        }
    }

    private void add(int line, ObjectNode example, @Nullable String heading) {
        String type = example.path("type").asString("");
        Section ofMessage = MESSAGES.get(type);
        if (ofMessage != null) {
            ObjectNode payload = example.get("payload") instanceof ObjectNode given ? given : Json.object();
            BESIDE_PAYLOAD.stream()
                    .filter(example::has)
                    .forEach(field -> payload.putIfAbsent(field, example.get(field)));
            if (!payload.isEmpty()) {
                found.add(new Example(line, ofMessage, type, payload));
            }
            return;
        }
        Section schema = example.has("payload") || example.has("$schema") ? null : schemaOf(example, type, heading);
        if (schema != null) {
            found.add(new Example(line, schema, null, example));
        }
    }

    private @Nullable Section schemaOf(ObjectNode payload, String type, @Nullable String heading) {
        if (payload.path("availableActions").isArray()) {
            // Offers alone are an excerpt.
            return payload.size() > 1 ? Section.STATE_SCHEMA : null;
        }
        if (payload.has("winners") || payload.has("totalRake")) {
            return Section.RESULT_SCHEMA;
        }
        boolean goesByType = heading != null
                && actions.contains(type)
                && !Titles.key(heading).matches(".*(offer|available).*");
        boolean isAction = goesByType || payload.path("action").isString();
        // With a player, it is another's action, as broadcast.
        return isAction && !payload.has("playerId") ? Section.ACTION_SCHEMA : null;
    }
}
