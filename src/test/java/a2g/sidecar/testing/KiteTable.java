package a2g.sidecar.testing;

import static a2g.sidecar.testing.Jsons.quoted;
import static a2g.sidecar.testing.Jsons.text;
import static org.assertj.core.api.Assertions.assertThat;

import a2g.sidecar.support.json.Json;
import a2g.sidecar.testing.RunningSidecar.Response;
import java.util.List;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** One table of a {@link Stage}: what the server says there, and what the agent and the server then get. */
public record KiteTable(Stage stage, String id, String gameType) {
    public static final String TURN = "{'wind':4,'availableActions':[{'type':'land'},{'type':'check'},{'type':'dive'},"
            + "{'type':'follow','callAmount':30},{'type':'climb','minAmount':5,'maxAmount':50}]}";
    public static final String WINDOW =
            "{'wind':0,'availableActions':[{'type':'wager','colours':['teal','amber'],'minBet':1,'maxBet':40}]}";
    public static final String RESULT = "{'winners':[{'grossAmount':20,'rake':1,'netAmount':19}],'totalRake':1}";
    /** Longer than any test. */
    public static final double AMPLE_SECONDS = 600;

    public Response join(String body) {
        return stage.sidecar.post("/v1/tables/" + id + "/join", quoted(body));
    }

    public KiteTable sit() {
        Response joined = join("{'buyIn':10}");
        assertThat(joined.status()).as(joined.text()).isEqualTo(200);
        return this;
    }

    public Response leave() {
        return stage.sidecar.post("/v1/tables/" + id + "/leave", "");
    }

    public JsonNode view() {
        return stage.sidecar.get("/v1/tables/" + id).json();
    }

    /** The server's path for a join or a leave. */
    public String room(String verb) {
        return "/api/rooms/" + id + "/" + verb;
    }

    public ObjectNode message(String type, String fields, Object... values) {
        return ScriptedSocket.message(type, fields, values).put("tableId", id).put("gameType", gameType);
    }

    public JsonNode say(String type, String fields, Object... values) {
        return stage.socket.send(message(type, fields, values));
    }

    public ObjectNode request(double seconds, String payload) {
        return message("game_action_request", "{'timeoutSeconds':%s,'payload':%s}", seconds, quoted(payload));
    }

    /** Gives the agent's decision. */
    public JsonNode turn() {
        return turn(AMPLE_SECONDS, TURN);
    }

    public JsonNode turn(double seconds, String payload) {
        stage.socket.send(request(seconds, payload));
        return event("decision");
    }

    public JsonNode window() {
        say("betting_window_open", "{'timeoutSeconds':%s,'payload':%s}", AMPLE_SECONDS, quoted(WINDOW));
        return event("decision");
    }

    /** Gives the agent's event. */
    public JsonNode result() {
        say("round_result", "{'payload':%s}", quoted(RESULT));
        return event("round_result");
    }

    /** Answers a resume for this table. */
    public void report(JsonNode... missed) {
        say(
                "reconnect_state",
                "{'currentState':{'wind':1},'missedMessages':%s}",
                Json.array().addAll(List.of(missed)));
    }

    public JsonNode event(String name) {
        return stage.events.take(name, id);
    }

    /** The next message of this type that the server gets for this table. */
    public JsonNode received(String type) {
        return stage.socket.received.take("the client's " + type, message -> is(message, type));
    }

    /** Plays a last turn, whose answer shows that all before it has arrived, and checks the earlier actions. */
    public void assertServerGot(String... payloads) {
        assertThat(stage.act(turn(), "{'action':'check'}").status()).isEqualTo(202);
        stage.socket.received.take(
                "the last turn's action",
                message -> is(message, "submit_action")
                        && text(message, "/payload/action").equals("check"));
        List<String> got = stage.socket.received.all(message -> is(message, "submit_action")).stream()
                .map(message -> Json.text(message.get("payload")))
                .toList();
        assertThat(got.subList(0, got.size() - 1))
                .isEqualTo(Stream.of(payloads).map(Jsons::quoted).toList());
    }

    private boolean is(JsonNode message, String type) {
        return text(message, "/type").equals(type) && text(message, "/tableId").equals(id);
    }
}
