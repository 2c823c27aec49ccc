package a2g.sidecar.api.web;

import static a2g.sidecar.api.web.OpenApiDocument.MAPPER;
import static org.assertj.core.api.Assertions.assertThat;

import a2g.sidecar.play.table.CloseReason;
import a2g.sidecar.protocol.wire.Violation;
import a2g.sidecar.record.events.Kind;
import a2g.sidecar.support.problem.Code;
import a2g.sidecar.testing.RunningSidecar;
import com.networknt.schema.Schema;
import com.networknt.schema.SchemaLocation;
import com.networknt.schema.SchemaRegistry;
import com.networknt.schema.SpecificationVersion;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.web.reactive.DispatcherHandler;
import org.springframework.web.reactive.function.server.support.RouterFunctionMapping;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.BooleanNode;

/** The document against the code's own lists. {@link OpenApiTest} holds it against a running sidecar. */
class OpenApiDocumentTest {
    private final OpenApiDocument document = new OpenApiDocument();

    @Test
    void documentsEveryRouteAndNoOther(@TempDir Path state) {
        List<String> served;
        try (RunningSidecar sidecar = new RunningSidecar(state)) {
            RouterFunctionMapping routes = sidecar.bean(DispatcherHandler.class).getHandlerMappings().stream()
                    .filter(RouterFunctionMapping.class::isInstance)
                    .map(RouterFunctionMapping.class::cast)
                    .findFirst()
                    .orElseThrow();
            // A router function prints each route as "(GET && /path) -> handler".
            served = Pattern.compile("\\((\\w+) && (\\S+)\\) ->")
                    .matcher(String.valueOf(routes.getRouterFunction()))
                    .results()
                    // OpenAPI has no spelling for a parameter that spans folders.
                    .map(route -> route.group(1) + " " + route.group(2).replace("{*", "{"))
                    // A slash at the end is another spelling of the same route.
                    .filter(route -> !route.equals("POST /mcp/"))
                    .toList();
        }
        assertThat(document.routes()).containsExactlyInAnyOrderElementsOf(served);
    }

    @Test
    void namesEveryCodeEventAndReason() {
        assertLists("Problem/properties/code", Code.values(), Code::name);
        assertLists("Event/properties/name", Kind.values(), Kind::streamName);
        assertLists("HistoryEntry/properties/type", Kind.values(), Kind::historyType);
        assertLists("Violation/properties/code", Violation.values(), Violation::name);
        assertLists("CloseReason", CloseReason.values(), CloseReason::label);
    }

    @Test
    void givesEachEventAShape() {
        assertThat(document.root.at("/components/schemas/Event/allOf").findValuesAsString("const"))
                .isEqualTo(document.knownValues("Event/properties/name"));
    }

    @Test
    void leavesItsListsAndObjectsOpenToAdditions() {
        assertThat(document.root.findValues("enum")).isEmpty();
        assertThat(document.root.findValues("additionalProperties")).noneMatch(BooleanNode.FALSE::equals);
    }

    @Test
    void isWellFormed() {
        assertThat(document.root.findParents("$ref"))
                .isNotEmpty()
                .noneMatch(reference -> document.resolved(reference).isMissingNode());
        assertThat(document.root.findValuesAsString("operationId"))
                .hasSameSizeAs(document.routes())
                .doesNotHaveDuplicates();
        Schema metaschema = SchemaRegistry.withDefaultDialect(SpecificationVersion.DRAFT_2020_12)
                .getSchema(SchemaLocation.of(SpecificationVersion.DRAFT_2020_12.getDialectId()));
        document.root
                .at("/components/schemas")
                .forEachEntry((name, schema) ->
                        assertThat(metaschema.validate(schema)).as(name).isEmpty());
    }

    @Test
    void theStrictReadingFindsAFieldOrValueThatIsNotDocumented() {
        JsonNode schema = MAPPER.createObjectNode().put("$ref", "#/components/schemas/Event");
        Function<String, List<?>> faults = data -> document.faults(
                schema,
                MAPPER.readTree("{'id':'1','name':'table_left','data':%s}"
                        .formatted(data)
                        .replace('\'', '"')));
        assertThat(faults.apply("{'tableId':'t','reason':'left'}")).isEmpty();
        assertThat(faults.apply("{'tableId':'t','reason':'bored'}")).isNotEmpty();
        assertThat(faults.apply("{'tableId':'t','reason':'left','mood':1}")).isNotEmpty();
        assertThat(faults.apply("{'reason':'left'}")).isNotEmpty();
    }

    private <T> void assertLists(String schema, T[] values, Function<T, String> name) {
        assertThat(document.knownValues(schema))
                .as(schema)
                .containsExactlyInAnyOrderElementsOf(Arrays.stream(values)
                        .map(name)
                        .filter(Objects::nonNull)
                        .distinct()
                        .toList());
    }
}
