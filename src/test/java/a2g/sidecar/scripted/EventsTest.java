package a2g.sidecar.scripted;

import static a2g.sidecar.testing.Jsons.assertHas;
import static a2g.sidecar.testing.Jsons.assertRefused;
import static a2g.sidecar.testing.Jsons.text;
import static org.assertj.core.api.Assertions.assertThat;

import a2g.sidecar.support.json.Json;
import a2g.sidecar.testing.EventReader;
import a2g.sidecar.testing.KiteTable;
import a2g.sidecar.testing.RunningSidecar.Response;
import a2g.sidecar.testing.Stage;
import java.io.IOException;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** The event stream, its replay, and the two long-polls. */
class EventsTest {
    @AutoClose
    private static final Stage STAGE = new Stage().ready();

    private final KiteTable table = STAGE.seat();
    private final String filter = "?tableId=" + table.id();

    @Test
    void aNewStreamGetsTheStatusAndItsTablesOpenDecision() throws IOException {
        JsonNode decision = table.turn();
        KiteTable other = STAGE.seat();
        other.turn();

        try (EventReader stream = new EventReader(STAGE.sidecar, filter)) {
            other.result();
            table.result();
            stream.take("round_result", table.id());

            assertThat(stream.head())
                    .containsIgnoringCase("text/event-stream")
                    .containsIgnoringCase("X-Accel-Buffering: no");
            assertThat(stream.names()).containsExactly("status", "decision", "decision_closed", "round_result");
            assertHas(stream.take("decision", table.id()), "{'decisionId':%s}", decision.get("decisionId"));
        }
    }

    @Test
    void aResumedStreamGetsWhatItMissedLessClosedDecisions() throws IOException {
        table.say("game_state_update", "{'payload':{'mark':'seen'}}");
        String lastId = STAGE.events
                .events
                .take("the update", event -> event.line().contains("seen"))
                .id();
        table.turn();
        table.result();
        JsonNode open = table.turn();

        try (EventReader stream = new EventReader(STAGE.sidecar, filter, "Last-Event-ID: " + lastId)) {
            assertHas(stream.take("decision", table.id()), "{'decisionId':%s}", open.get("decisionId"));
            assertThat(stream.names()).containsExactly("status", "decision_closed", "round_result", "decision");
        }
    }

    @Test
    void anIdThatIsGoneGivesAGap() throws IOException {
        table.turn();

        try (EventReader stream = new EventReader(STAGE.sidecar, filter, "Last-Event-ID: of-another-life")) {
            stream.take("decision", table.id());
            assertThat(stream.names()).containsExactly("status", "gap", "decision");
        }
    }

    @Test
    void dataIsOneLineOfAscii() {
        String sky = "\u00e9\u2028\n\nevent: decision";

        STAGE.socket.sendText(table.message("game_state_update", "{}")
                .set("payload", Json.object().put("sky", sky))
                .toString());

        EventReader.Sent sent =
                STAGE.events.events.take("the update", event -> event.line().contains("sky"));
        assertThat(sent.line()).matches("[ -~]+");
        assertThat(text(sent.data(), "/payload/sky")).isEqualTo(sky);
    }

    @Test
    void theDecisionPollWaitsAndClaimsNothing() throws Exception {
        String next = "/v1/decisions/next" + filter;
        assertThat(STAGE.sidecar.get(next + "&wait=0.05").status()).isEqualTo(204);
        assertRefused(STAGE.sidecar.get(next + "&wait=soon"), 400, "MALFORMED_REQUEST");
        CompletableFuture<Response> waiting = CompletableFuture.supplyAsync(() -> STAGE.sidecar.get(next + "&wait=60"));

        JsonNode window = table.window();

        assertHas(waiting.get().json(), "{'decisionId':%s}", window.get("decisionId"));
        assertHas(STAGE.sidecar.get(next).json(), "{'decisionId':%s}", window.get("decisionId"));
        STAGE.act(window, "{'action':'wager','colour':'teal','amount':1}");
        assertThat(STAGE.sidecar.get(next + "&wait=0").status()).isEqualTo(204);
    }

    @Test
    void theNearestDeadlineComesFirst() {
        table.turn();
        JsonNode urgent = STAGE.seat().turn(200, KiteTable.TURN);

        assertHas(STAGE.sidecar.get("/v1/decisions/next").json(), "{'decisionId':%s}", urgent.get("decisionId"));
        assertHas(
                STAGE.sidecar.get("/v1/decisions").json().at("/decisions/0"),
                "{'decisionId':%s}",
                urgent.get("decisionId"));
    }

    @Test
    void theEventPollGoesOnFromItsLastId() {
        String poll = "/v1/events/poll" + filter + "&wait=0&after=";
        JsonNode first = STAGE.sidecar.get(poll).json();
        table.result();
        table.turn();

        JsonNode second = STAGE.sidecar.get(poll + text(first, "/lastId")).json();
        JsonNode third = STAGE.sidecar.get(poll + text(second, "/lastId")).json();

        assertThat(first.findValuesAsString("name")).containsExactly("status");
        assertThat(second.findValuesAsString("name")).containsExactly("round_result", "decision");
        assertHas(third, "{'events':[],'lastId':%s}", second.get("lastId"));
    }

    @Test
    void theHistoryHasTheRoundNewestFirst() {
        STAGE.act(table.turn(), "{'action':'dive'}");
        table.result();

        JsonNode entries = STAGE.sidecar.get("/v1/history" + filter).json().get("entries");

        assertThat(entries.valueStream().map(entry -> text(entry, "/type")))
                .containsExactly("result", "decision_closed", "action", "decision", "table_joined");
        assertHas(entries.get(2), "{'v':1,'action':{'action':'dive'},'automatic':false}");
    }
}
