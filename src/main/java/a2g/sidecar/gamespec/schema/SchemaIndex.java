package a2g.sidecar.gamespec.schema;

import a2g.sidecar.gamespec.fault.Fault;
import a2g.sidecar.gamespec.fault.Findings;
import a2g.sidecar.gamespec.fault.Wording;
import a2g.sidecar.support.json.Json;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonPointer;
import tools.jackson.databind.JsonNode;

/** Every subschema of a section's blocks, with its {@code $id}s and anchors: all that a reference may reach. */
final class SchemaIndex {
    static final int MAX_SUBSCHEMAS = 20_000;

    private static final int MAX_ID_LENGTH = 2000;
    private static final int MAX_IGNORED_TOLD = 10;
    private static final URI NO_ID = URI.create("spec://block/");

    /** A schema with an {@code $id}, or a whole block. */
    static final class Resource {
        private final URI id;
        private final Map<String, Place> anchors = new HashMap<>();
        private final Map<String, Place> dynamicAnchors = new HashMap<>();
        private final Place root;

        private Resource(URI id, SchemaBlock block, @Nullable Place parent, String step, JsonNode schema) {
            this.id = id;
            this.root = new Place(block, this, parent, step, schema);
        }

        Map<String, Place> dynamicAnchors() {
            return dynamicAnchors;
        }
    }

    /** A subschema and where it stands. Two are equal only if they are the same one. */
    static final class Place {
        final SchemaBlock block;
        final Resource resource;
        final JsonNode schema;
        private final @Nullable Place parent;
        private final String step;

        private Place(SchemaBlock block, Resource resource, @Nullable Place parent, String step, JsonNode schema) {
            this.block = block;
            this.resource = resource;
            this.parent = parent;
            this.step = step;
            this.schema = schema;
        }

        String pointer() {
            return parent == null ? step : parent.pointer() + step;
        }
    }

    private final Findings findings;
    private final List<Place> places = new ArrayList<>();
    private final IdentityHashMap<JsonNode, Place> byNode = new IdentityHashMap<>();
    private final IdentityHashMap<SchemaBlock, Map<URI, Resource>> resources = new IdentityHashMap<>();
    private final List<Place> roots = new ArrayList<>();
    private final Set<String> ignored = new HashSet<>();

    SchemaIndex(Findings findings) {
        this.findings = findings;
    }

    Place add(SchemaBlock block) {
        resources.put(block, new HashMap<>());
        Place root = checked(block, null, "", Drafts.current(block, findings));
        roots.add(root);
        return root;
    }

    /** Grows when a reference reaches a schema under a keyword that JSON Schema does not know. */
    List<Place> places() {
        return places;
    }

    /** Null for a boolean schema, which has no place of its own. */
    @Nullable
    Place placeOf(JsonNode schema) {
        return byNode.get(schema);
    }

    void error(Place place, String step, String message) {
        if (!findings.isFull()) {
            findings.error(
                    place.block.line(place.pointer() + step),
                    "in the " + place.block.section().title() + ", " + message);
        }
    }

    /** Looks in the reference's own block, then in the section's others. Null where it leads nowhere. */
    @Nullable
    Place resolve(Place from, String reference) {
        int hash = reference.indexOf('#');
        URI id = resolve(from.resource.id, hash < 0 ? reference : reference.substring(0, hash));
        String fragment;
        try {
            fragment = hash < 0
                    ? ""
                    : URLDecoder.decode(reference.substring(hash + 1).replace("+", "%2B"), StandardCharsets.UTF_8);
        } catch (IllegalArgumentException e) {
            fragment = reference.substring(hash + 1);
        }
        Place found = within(resource(from.block, id), fragment);
        for (int i = 0; found == null && i < roots.size(); i++) {
            Place root = roots.get(i);
            if (hash != 0) {
                found = within(resource(root.block, id), fragment);
            } else if (root.block.isOnlyDefinitions()) {
                found = within(root.resource, fragment);
            }
        }
        return found;
    }

    private @Nullable Resource resource(SchemaBlock block, @Nullable URI id) {
        return id == null ? null : Objects.requireNonNull(resources.get(block)).get(id);
    }

    private @Nullable Place within(@Nullable Resource resource, String fragment) {
        if (resource == null) {
            return null;
        }
        if (!fragment.isEmpty() && !fragment.startsWith("/")) {
            return resource.anchors.get(fragment);
        }
        JsonNode target = resource.root.schema.at(fragment);
        if (!target.isObject() && !target.isBoolean()) {
            return null;
        }
        Place known = byNode.get(target);
        return known != null ? known : checked(resource.root.block, resource.root, fragment, target);
    }

    private Place checked(SchemaBlock block, @Nullable Place parent, String step, JsonNode schema) {
        Place place = visit(block, parent, step, schema);
        if (places.size() <= MAX_SUBSCHEMAS && schema.isObject()) {
            for (Fault fault : Drafts.faults(schema)) {
                String advice = advice(schema, JsonPointer.compile(fault.path()));
                error(
                        place,
                        fault.path(),
                        fault.message() + (advice.isEmpty() ? ", as JSON Schema 2020-12 requires" : advice));
            }
        }
        return place;
    }

    /** For the innermost keyword on the way to a fault. A property that is merely named like one gets none. */
    private String advice(JsonNode schema, JsonPointer fault) {
        for (JsonPointer at = fault; !at.matches(); at = at.head()) {
            if (byNode.containsKey(schema.at(at.head()))) {
                return OlderKeywords.advice(at.last().getMatchingProperty(), schema.at(at));
            }
        }
        return "";
    }

    /** A reference may fail because its target is named in an older way. */
    String adviceOnReferences() {
        return ignored.contains("id") ? ". An id names nothing: in 2020-12, write $id or $anchor" : "";
    }

    private Place visit(SchemaBlock block, @Nullable Place parent, String step, JsonNode schema) {
        Place place = locate(block, parent, step, schema);
        places.add(place);
        if (places.size() == MAX_SUBSCHEMAS + 1) {
            error(place, "", "there are more than " + MAX_SUBSCHEMAS + " subschemas. Share the repeated ones by $ref");
        }
        if (schema.isObject()) {
            byNode.put(schema, place);
        }
        for (String keyword : List.of("$anchor", "$dynamicAnchor")) {
            String anchor = Json.string(schema.get(keyword));
            if (anchor != null) {
                place.resource.anchors.putIfAbsent(anchor, place);
                if (keyword.equals("$dynamicAnchor")) {
                    place.resource.dynamicAnchors.putIfAbsent(anchor, place);
                }
            }
        }
        for (Map.Entry<String, JsonNode> entry : schema.properties()) {
            warnIfIgnored(place, entry.getKey());
            Keywords.forEachSubschema(entry.getKey(), entry.getValue(), (rest, part) -> {
                if (places.size() <= MAX_SUBSCHEMAS) {
                    visit(block, place, "/" + entry.getKey() + rest, part);
                }
            });
        }
        return place;
    }

    /** A misspelt keyword is valid and checks nothing, which its author will want to know. */
    private void warnIfIgnored(Place place, String keyword) {
        boolean isTold =
                Keywords.RETIRED.contains(keyword) || (!Keywords.isKnown(keyword) && ignored.size() < MAX_IGNORED_TOLD);
        if (isTold && ignored.add(keyword)) {
            findings.warning(
                    place.block.line(place.pointer() + Wording.step(keyword)),
                    "in the %s, \"%s\" is not a keyword of JSON Schema 2020-12, and checks nothing%s"
                            .formatted(
                                    place.block.section().title(),
                                    Wording.clip(keyword),
                                    OlderKeywords.advice(keyword, place.schema.path(keyword))));
        }
    }

    private Place locate(SchemaBlock block, @Nullable Place parent, String step, JsonNode schema) {
        String declared = Json.string(schema.get("$id"));
        URI base = parent == null ? NO_ID : parent.resource.id;
        // An $id that is no URI can be named by no reference, but still starts a resource.
        URI id = declared == null ? base : resolve(base, declared.replaceFirst("#$", ""));
        if (parent != null && base.equals(id)) {
            return new Place(block, parent.resource, parent, step, schema);
        }
        Resource resource =
                new Resource(id != null ? id : NO_ID.resolve("unnamed-" + places.size()), block, parent, step, schema);
        if (Objects.requireNonNull(resources.get(block)).putIfAbsent(resource.id, resource) != null) {
            error(
                    resource.root,
                    "/$id",
                    "the $id " + Wording.value(schema.path("$id")) + " is used twice. Give each schema its own");
        }
        return resource.root;
    }

    private static @Nullable URI resolve(URI base, String reference) {
        if (reference.isEmpty()) {
            return base;
        }
        try {
            URI resolved = reference.length() > MAX_ID_LENGTH
                    ? null
                    : base.resolve(new URI(reference)).normalize();
            return resolved == null || resolved.toString().length() > MAX_ID_LENGTH ? null : resolved;
        } catch (URISyntaxException e) {
            return null;
        }
    }
}
