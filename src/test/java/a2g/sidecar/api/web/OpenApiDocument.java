package a2g.sidecar.api.web;

import static org.assertj.core.api.Assertions.assertThat;

import com.networknt.schema.Error;
import com.networknt.schema.SchemaRegistry;
import com.networknt.schema.SchemaRegistryConfig;
import com.networknt.schema.SpecificationVersion;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.TreeSet;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

/**
 * {@code openapi.json}, read more strictly than a client would: its objects and its lists of values are open to
 * additions, but here a field or a value that it does not name is a fault.
 */
final class OpenApiDocument {
    static final JsonMapper MAPPER = JsonMapper.shared();
    static final String KNOWN_VALUES = "x-extensible-enum";

    final JsonNode root = MAPPER.readTree(OpenApiDocument.class.getResourceAsStream("/openapi.json"));
    private final JsonNode closed = close(root.deepCopy());

    /** Each as {@code GET /v1/tables/{tableId}}. */
    Set<String> routes() {
        Set<String> routes = new TreeSet<>();
        root.path("paths")
                .forEachEntry((path, item) -> item.propertyNames()
                        .forEach(method -> routes.add(method.toUpperCase(Locale.ROOT) + " " + path)));
        return routes;
    }

    JsonNode operation(String route) {
        String[] parts = route.split(" ");
        JsonNode operation = root.path("paths").path(parts[1]).path(parts[0].toLowerCase(Locale.ROOT));
        assertThat(operation.isObject()).as("%s is documented", route).isTrue();
        return operation;
    }

    JsonNode resolved(JsonNode node) {
        return node.has("$ref") ? root.at(node.path("$ref").asString().substring(1)) : node;
    }

    /** {@code schema} is a JSON Pointer below {@code components/schemas}. */
    List<String> knownValues(String schema) {
        return root.at("/components/schemas/" + schema + "/" + KNOWN_VALUES)
                .valueStream()
                .map(JsonNode::asString)
                .toList();
    }

    List<Error> faults(JsonNode schema, JsonNode value) {
        assertThat(schema.isObject()).as("a schema is documented for %s", value).isTrue();
        ObjectNode whole = (ObjectNode) close(schema.deepCopy());
        whole.set("components", closed.get("components"));
        SchemaRegistryConfig config =
                SchemaRegistryConfig.builder().formatAssertionsEnabled(true).build();
        return SchemaRegistry.withDefaultDialect(
                        SpecificationVersion.DRAFT_2020_12, registry -> registry.schemaRegistryConfig(config))
                .getSchema(whole)
                .validate(value);
    }

    private static JsonNode close(JsonNode node) {
        node.forEach(OpenApiDocument::close);
        if (node instanceof ObjectNode schema) {
            if (schema.has("type") && schema.has("properties") && !schema.has("additionalProperties")) {
                schema.put("additionalProperties", false);
            }
            if (schema.has(KNOWN_VALUES)) {
                schema.set("enum", schema.remove(KNOWN_VALUES));
            }
        }
        return node;
    }
}
