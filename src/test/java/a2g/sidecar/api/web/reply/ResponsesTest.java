package a2g.sidecar.api.web.reply;

import static org.assertj.core.api.Assertions.assertThat;

import a2g.sidecar.support.json.Json;
import a2g.sidecar.support.json.MalformedJsonException;
import a2g.sidecar.testing.Jsons;
import a2g.sidecar.testing.RunningSidecar.Response;
import a2g.sidecar.testing.Stage;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.StringNode;

/** Long replies are written in pieces, and read the same as short ones. */
class ResponsesTest {
    @ParameterizedTest
    @ValueSource(
            strings = {"null", "{}", "[1,2]", "{'a':[]}", "{'a':[1.50]}", "{'\u00e9':[{},[2]],'b':[],'c':[3],'d':'x'}"})
    void aShortReplyIsOneChunkOfTheSameBytes(String text) throws MalformedJsonException {
        JsonNode reply = Json.parse(Jsons.quoted(text));
        JsonChunks chunks = new JsonChunks(reply);

        assertThat(chunks.next()).isEqualTo(Json.bytes(reply));
        assertThat(chunks.hasNext()).isFalse();
    }

    @Test
    void aListLargerThanAnyArrayIsEncodedAnItemAtATime() {
        JsonNode state = Json.encoded(StringNode.valueOf("x".repeat(60_000)));
        ArrayNode tables = Json.array();
        for (int i = 0; i < 40_000; i++) {
            tables.add(state);
        }

        JsonChunks chunks = new JsonChunks(Json.object().set("tables", tables));

        assertThat(chunks.next()).asString().startsWith("{\"tables\":[\"xxx").hasSize(60_013);
        assertThat(chunks.next()).asString().startsWith(",\"xxx").hasSize(60_003);
    }

    @Test
    void aLongLobbyArrivesWholeInChunks() throws IOException {
        try (Stage stage = new Stage().ready()) {
            List<String> ids = new ArrayList<>();
            for (int i = 0; i < 3000; i++) {
                ids.add(stage.table().id());
            }

            Response lobby = stage.sidecar.get("/v1/lobby");

            assertThat(lobby.headers().firstValue("Transfer-Encoding")).contains("chunked");
            assertThat(lobby.json().findValuesAsString("tableId"))
                    .hasSameSizeAs(ids)
                    .containsAll(ids);
            assertThat(stage.sidecar.get("/v1/tables").headers().firstValue("Content-Length"))
                    .contains("13");
        }
    }
}
