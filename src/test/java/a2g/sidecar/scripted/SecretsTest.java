package a2g.sidecar.scripted;

import static a2g.sidecar.testing.Jsons.assertHas;
import static a2g.sidecar.testing.Jsons.quoted;
import static org.assertj.core.api.Assertions.assertThat;

import a2g.sidecar.support.json.Json;
import a2g.sidecar.testing.KiteTable;
import a2g.sidecar.testing.Printed;
import a2g.sidecar.testing.ScriptedServer;
import a2g.sidecar.testing.ScriptedServer.Scripted;
import a2g.sidecar.testing.Stage;
import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.node.ObjectNode;

/** A server that repeats our token or session id cannot get either shown. */
class SecretsTest {
    @AutoClose
    private final Printed log = new Printed();

    @AutoClose
    private final Stage stage = new Stage().ready();

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void echoedSecretsAreHiddenEverywhere(boolean escaped) throws IOException {
        String secrets = stage.server.token() + " " + ScriptedServer.SESSION_ID;
        // Some JSON writers escape letters that need no escape, such as the slash and the plus of base64.
        String echo = escaped ? secrets.replace("-", "\\u002d") : secrets;
        KiteTable table = stage.seat();
        stage.server.next("/api/wallet/config", new Scripted(400, quoted("{'code':'ODD','message':'%s'}", echo)));
        stage.server.next("/api/wallet/balance", Scripted.ok("{'%s':['%1$s']}", echo));

        for (ObjectNode message : List.of(
                table.message("game_error", "{'code':'ECHO','message':'ECHO'}"),
                table.message("game_state_update", "{'payload':{'ECHO':'ECHO'}}"),
                table.request(600, "{'wind':1,'note':'ECHO','availableActions':[]}"))) {
            stage.socket.sendText(Json.text(message).replace("ECHO", echo));
        }

        assertHas(table.event("decision"), "{'gameState':{'wind':1,'note':'[hidden] [hidden]'}}");
        List<String> shown = new ArrayList<>();
        for (String path : List.of("status", "tables", "decisions", "history", "wallet/config", "wallet/balance")) {
            shown.add(stage.sidecar.get("/v1/" + path).text());
        }
        shown.add(stage.sidecar.manage("/actuator/prometheus").text());
        shown.add(stage.events.events.all(event -> true).toString());
        shown.add(Files.readString(stage.state().resolve("history/history-000000001.jsonl")));
        shown.add(log.toString());
        assertThat(log.toString()).contains("[hidden]");
        assertThat(shown)
                .allSatisfy(one ->
                        assertThat(one).doesNotContain(stage.server.token(), ScriptedServer.SESSION_ID, Stage.KEY));
        assertThat(stage.server.requests.all(request -> request.target().contains("token-of")))
                .isEmpty();
    }
}
