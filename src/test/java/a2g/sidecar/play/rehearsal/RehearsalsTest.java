package a2g.sidecar.play.rehearsal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import a2g.sidecar.api.web.reply.Requests;
import a2g.sidecar.gamespec.GameSpec;
import a2g.sidecar.gamespec.fault.InvalidSpecException;
import a2g.sidecar.play.limits.price.Prices;
import a2g.sidecar.support.config.ControlFile;
import a2g.sidecar.support.config.PriceDeclarations;
import a2g.sidecar.support.json.Json;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

class RehearsalsTest {
    private static final String PAYLOAD =
            "'payload':{'wind':3,'availableActions':[{'type':'land'},{'type':'dive'},{'type':'wager','maxAmount':9}]}";
    private static final String WAGER = "{'action':'wager','colour':'red','amount':4}";

    private final CompletableFuture<GameSpec> fetched = new CompletableFuture<>();
    private final String markdown;
    private Prices prices = Prices.of(PriceDeclarations.NONE, List.of());
    private Rehearsals rehearsals = withCache(1 << 20);

    RehearsalsTest() throws IOException {
        markdown = Files.readString(Path.of("src/test/resources/scripted/kite-duel.md"));
    }

    @Test
    void anAnswerIsJudgedAndPricedAsInLivePlay() {
        JsonNode results = check(
                        "{%s,'answer':null}".formatted(PAYLOAD),
                        "{%s,'answer':{'action':'climb','amount':1}}".formatted(PAYLOAD),
                        "{%s,'answer':[%s]}".formatted(PAYLOAD, WAGER),
                        "{%s,'kind':'window','chips':50,'answer':[%s,{'action':'dive'}]}".formatted(PAYLOAD, WAGER),
                        "{'payload':{'wind':13,'availableActions':[]},'answer':null}")
                .path("results");

        assertThat(results.at("/0/prices")).isEqualTo(json("[{'action':'land','price':0,'priceBasis':'free'}]"));
        assertThat(results.at("/0/decision/gameState")).isEqualTo(json("{'wind':3}"));
        assertThat(results.at("/1/refusal/code").asString()).isEqualTo("ACTION_NOT_AVAILABLE");
        assertThat(results.at("/2/refusal/detail").asString()).startsWith("A turn takes one action");
        assertThat(results.at("/3/prices/1")).isEqualTo(json("{'action':'dive','price':46,'priceBasis':'whole_seat'}"));
        assertThat(results.at("/4/stateErrors/0/path").asString()).isEqualTo("/wind");
        assertThat(results.path(4).propertyNames()).containsExactly("stateErrors");
    }

    @Test
    void theOwnersDeclarationsCountAsTheyStandNow() {
        String dive = "{%s,'answer':{'action':'dive'}}".formatted(PAYLOAD);
        assertThat(check(dive).path("priceLines").asString()).contains("    dive: FILL_IN");

        prices = Prices.of(ControlFile.parse("prices: {kite-duel: {dive: 7}}").prices(), List.of());

        JsonNode reply = check(dive);
        assertThat(reply.at("/results/0/prices/0/price").asInt()).isEqualTo(7);
        assertThat(reply.path("priceLines").isNull()).isTrue();
    }

    @Test
    void aCallerWhoHangsUpHoldsItsPlaceUntilTheWorkEnds() throws InvalidSpecException {
        JsonNode named = json("{'gameType':'kite-duel','cases':[]}");
        for (int i = 0; i < Rehearsals.MAX_IN_FLIGHT; i++) {
            serve(named).cancel(false);
        }
        assertThatThrownBy(() -> serve(named)).hasMessageContaining("in flight");

        fetched.complete(GameSpec.parse(markdown));

        assertThat(serve(named).join().path("results")).isEmpty();
    }

    @Test
    void whatIsTooLargeOrUnclearIsRefusedAndHoldsNoPlace() {
        assertThatThrownBy(() -> check("{},".repeat(Rehearsals.MAX_TOKENS / 2) + "{}"))
                .hasMessageContaining("Send fewer cases");
        assertThatThrownBy(() -> check("{},".repeat(Rehearsal.MAX_CASES) + "{}"))
                .hasMessageContaining("at most 100");
        assertThatThrownBy(() -> check("{}")).hasMessageContaining("cases[0].payload");
        assertThatThrownBy(() -> check("{%s,'kind':'bet'}".formatted(PAYLOAD))).hasMessageContaining("cases[0].kind");
        assertThatThrownBy(() -> serve(json("{'spec':'a','gameType':'b'}")).join())
                .hasMessageContaining("Give either");

        rehearsals = withCache(1000);
        assertThatThrownBy(this::check).hasMessageContaining("raise -Xmx");
    }

    private Rehearsals withCache(long bytes) {
        return new Rehearsals(gameType -> fetched, () -> prices, Runnable::run, bytes);
    }

    private JsonNode check(String... cases) {
        JsonNode body = Json.object().put("spec", markdown).set("cases", json("[" + String.join(",", cases) + "]"));
        return json(Json.text(serve(body).join()).replace("'", ""));
    }

    private CompletableFuture<JsonNode> serve(JsonNode body) {
        return rehearsals.serve(Json.bytes(body), Requests::object, (game, given) -> game.check(given.path("cases")));
    }

    private static JsonNode json(String text) {
        return Requests.json(text.replace('\'', '"').getBytes(StandardCharsets.UTF_8));
    }
}
