package a2g.sidecar.scripted;

import static a2g.sidecar.testing.Jsons.assertHas;
import static a2g.sidecar.testing.Jsons.assertRefused;
import static org.assertj.core.api.Assertions.assertThat;

import a2g.sidecar.support.config.ControlFile;
import a2g.sidecar.testing.KiteTable;
import a2g.sidecar.testing.RunningSidecar.Response;
import a2g.sidecar.testing.ScriptedServer.Scripted;
import a2g.sidecar.testing.Stage;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** The owner's hold on a running sidecar: the control file, their drain, and the record of both. */
class OwnerTest {
    private static final String[] AS_OWNER = {"Authorization", "Bearer the-owners-token"};

    @AutoClose
    private final Stage stage = new Stage();

    private final Path file = stage.directory.resolve("control.yaml");

    @Test
    void theFileOnlyAddsToTheSettingsAndTheLastGoodOneHolds() throws IOException {
        Files.writeString(file, "limits: {maxStakePerRound: 900, maxTables: 5}");
        KiteTable table = start("a2g.limits.max-stake-per-round=45", "a2g.limits.max-buy-in=200")
                .seat();
        JsonNode decision = table.turn();
        assertHas(status().get("limits"), "{'maxStakePerRound':{'limit':45,'used':0,'source':'owner'}}");

        JsonNode limits = change("limits: {maxStakePerRound: 20, maxTables: 0}").get("limits");
        Files.writeString(file, "limits: {maxStakePerRund: 900}");
        stage.sidecar.awaitStatus(status -> status.hasNonNull("controlError"));

        assertHas(limits.get("maxStakePerRound"), "{'limit':20,'source':'file'}");
        assertHas(limits.get("maxBuyIn"), "{'limit':200,'source':'owner'}");
        assertRefused(stage.act(decision, "{'action':'follow'}"), 403, "LIMIT_EXCEEDED");
        assertThat(metrics()).contains("a2g_control_file_ok 0");
        String version = change("{}").at("/controlFile/version").asString();
        assertThat(metrics())
                .contains("a2g_control_file_ok 1", "a2g_control_file_version{version=\"%s\"} 1".formatted(version))
                .containsOnlyOnce("a2g_control_file_version{");
        stage.act(decision, "{'action':'follow'}");
        table.assertServerGot("{'action':'follow'}");
        assertThat(stage.server.calls(table.room("leave"))).isEmpty();
        assertHas(entries().get(0), "{'change':'limit','by':'file','limit':'maxTables','value':null,'previous':0}");
        assertThat(record()).contains("file file false");
    }

    @Test
    void noTokenLiftsWhatTheFileHoldsAndTheFileLiftsNothingElse() throws IOException {
        Files.writeString(file, "{}");
        start();
        stage.sidecar.post("/v1/pause", "");
        assertHas(change("paused: true\ndrain: true"), "{'paused':true,'state':'DRAINING'}");
        assertHas(status(), "{'stoppedBy':'pause','stops':['pause','drain'],'drainedByOwner':true}");

        assertRefused(stage.sidecar.post("/v1/resume", "", AS_OWNER), 403, "OWNER_ONLY");
        assertRefused(undrain(AS_OWNER), 403, "OWNER_ONLY");
        assertThat(metrics()).contains("a2g_stopped{by=\"drain\"} 1", "a2g_stopped{by=\"pause\"} 1");
        assertHas(change("{}"), "{'paused':true,'state':'READY'}");
        assertHas(stage.sidecar.post("/v1/resume", "", AS_OWNER).json(), "{'paused':false}");

        assertThat(record())
                .containsExactly(
                        "resume owner true",
                        "undrain file true",
                        "resume file true",
                        "undrain owner false",
                        "resume owner false",
                        "drain file true",
                        "pause file true",
                        "pause agent true");
    }

    @Test
    void aDrainThatTheFileBeganWhileWeWereDownLetsTheRoundEnd() throws IOException {
        Files.writeString(file, "{}");
        KiteTable table = start().seat();
        table.turn();
        stage.crash();
        Files.writeString(file, "drain: true");
        stage.socket.on("reconnect", message -> table.report());

        int leavesBefore = stage.server.calls(table.room("leave")).size();

        stage.launch(settings("a2g.shutdown.drain-timeout=60s"));

        assertThat(stage.act(table.event("decision"), "{'action':'land'}").status())
                .isEqualTo(202);
        // The answer waits for the resume, and another turn before that would supersede it.
        table.received("submit_action");
        table.assertServerGot("{'action':'land'}");
        assertThat(stage.server.calls(table.room("leave"))).hasSize(leavesBefore);
        table.result();
        assertHas(table.event("table_left"), "{'reason':'shutdown'}");
    }

    @Test
    void aLossLimitThatIsAddedCountsWhatIsAlreadyLost() throws IOException {
        Files.writeString(file, "{}");
        stage.server.always(
                "/api/wallet/transactions",
                Scripted.ok("{'total':1,'transactions':[{'type':'game_loss','amount':70}]}"));
        KiteTable table = start().seat();

        change("limits: {dailyLoss: 50}");

        assertHas(table.event("table_left"), "{'reason':'limit'}");
        assertHas(status(), "{'stoppedBy':'dailyLoss'}");
        assertHas(change("{}"), "{'stoppedBy':null}");
    }

    @Test
    void theOwnersDrainSurvivesARestartAndTheAgentsDoesNot() throws IOException {
        Files.writeString(file, "{}");
        start().sidecar.post("/v1/drain", "");
        start().sidecar.post("/v1/drain", "", AS_OWNER);
        stage.sidecar.post("/v1/drain", "");

        stage.launch(settings()).awaitState("DRAINING");

        assertThat(stage.state().resolve("drained")).hasContent("{\"format\":\"a2g-drain\",\"version\":1}");
        assertThat(metrics()).contains("a2g_drained_by_owner 1");
        assertRefused(undrain(), 403, "OWNER_ONLY");
        assertThat(undrain(AS_OWNER).status()).isEqualTo(200);
        start().seat();
        assertThat(record()).startsWith("undrain owner true", "undrain agent false");
    }

    private Stage start(String... more) throws IOException {
        return stage.ready(settings(more));
    }

    private String[] settings(String... more) throws IOException {
        Path token = Files.writeString(stage.directory.resolve("token"), "the-owners-token\r\n");
        return Stream.concat(Stream.of("a2g.control.file=" + file, "a2g.owner.token-file=" + token), Stream.of(more))
                .toArray(String[]::new);
    }

    private JsonNode change(String text) throws IOException {
        Files.writeString(file, text);
        String version = ControlFile.read(file.toString()).version();
        return stage.sidecar.awaitStatus(status ->
                status.at("/controlFile/version").asString().equals(version) && !status.hasNonNull("controlError"));
    }

    private Response undrain(String... headers) {
        return stage.sidecar.call("DELETE", stage.sidecar.uri("/v1/drain"), "", headers);
    }

    private JsonNode status() {
        return stage.sidecar.get("/v1/status").json();
    }

    private String metrics() {
        return stage.sidecar.manage("/actuator/prometheus").text();
    }

    private JsonNode entries() {
        return stage.sidecar.get("/v1/history?type=control").json().get("entries");
    }

    private List<String> record() {
        return entries()
                .valueStream()
                .map(entry -> Stream.of("change", "by", "accepted")
                        .map(field -> entry.get(field).asString())
                        .collect(Collectors.joining(" ")))
                .toList();
    }
}
