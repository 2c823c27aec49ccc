package a2g.sidecar.gamespec.schema;

import a2g.sidecar.gamespec.fault.Fault;
import a2g.sidecar.gamespec.fault.Findings;
import a2g.sidecar.gamespec.fault.Wording;
import a2g.sidecar.support.json.Json;
import com.networknt.schema.Schema;
import com.networknt.schema.SchemaLocation;
import com.networknt.schema.SchemaRegistry;
import com.networknt.schema.SpecificationVersion;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.MissingNode;
import tools.jackson.databind.node.ObjectNode;

/** Checks a schema against the 2020-12 metaschema, having first rewritten what an older draft spells otherwise. */
public final class Drafts {
    public static final String CURRENT = "https://json-schema.org/draft/2020-12/schema";

    private static final Pattern OLDER = Pattern.compile("draft-0\\d|draft/2019-09");

    /** The one schema that is loaded by name. The library has it in its jar, and no spec shares its registry. */
    private static final Schema METASCHEMA = SchemaRegistry.withDefaultDialect(
                    SpecificationVersion.DRAFT_2020_12,
                    registry -> registry.schemaRegistryConfig(
                            SchemaValidator.config().build()))
            .getSchema(SchemaLocation.of(CURRENT));

    private Drafts() {}

    /** The block's schema as 2020-12 spells it. */
    static JsonNode current(SchemaBlock block, Findings findings) {
        String declared = Json.string(block.json().get("$schema"));
        if (declared == null || declared.contains("json-schema.org/draft/2020-12/schema")) {
            return block.json();
        }
        findings.warning(
                block.line("/$schema"),
                "the %s declares %s, and is read as JSON Schema 2020-12"
                        .formatted(block.section().title(), Wording.clip(declared)));
        if (!OLDER.matcher(declared).find()) {
            return block.json();
        }
        JsonNode copy = block.json().deepCopy();
        upgrade(copy);
        return copy;
    }

    static List<Fault> faults(JsonNode schema) {
        return new FaultWriter(location -> MissingNode.getInstance(), null, "the schema")
                .write(METASCHEMA.validate(schema));
    }

    private static void upgrade(JsonNode node) {
        if (!(node instanceof ObjectNode schema)) {
            return;
        }
        if (schema.path("items").isArray()) {
            rename(schema, "items", "prefixItems");
            rename(schema, "additionalItems", "items");
        }
        rename(schema, "$recursiveRef", "$ref");
        schema.remove("$recursiveAnchor");
        if (schema.path("id").isString()) {
            rename(schema, "id", "$id");
        }
        String id = Json.string(schema.get("$id"));
        if (id != null && id.startsWith("#")) {
            schema.remove("$id");
            if (id.length() > 1 && !id.contains("/")) {
                schema.put("$anchor", id.substring(1));
            }
        }
        Map.of("exclusiveMinimum", "minimum", "exclusiveMaximum", "maximum").forEach((exclusive, bound) -> {
            if (schema.path(exclusive).isBoolean() && schema.remove(exclusive).booleanValue()) {
                rename(schema, bound, exclusive);
            }
        });
        for (Map.Entry<String, JsonNode> entry : schema.path("dependencies").properties()) {
            String keyword = entry.getValue().isArray() ? "dependentRequired" : "dependentSchemas";
            ObjectNode target = schema.get(keyword) instanceof ObjectNode known ? known : schema.putObject(keyword);
            target.set(entry.getKey(), entry.getValue());
        }
        if (schema.path("dependencies").isObject()) {
            schema.remove("dependencies");
        }
        schema.forEachEntry(
                (keyword, value) -> Keywords.forEachSubschema(keyword, value, (step, part) -> upgrade(part)));
    }

    private static void rename(ObjectNode schema, String from, String to) {
        if (schema.has(from) && !schema.has(to)) {
            schema.set(to, schema.remove(from));
        }
    }
}
