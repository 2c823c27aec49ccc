package a2g.sidecar.house;

import static org.assertj.core.api.Assertions.assertThat;

import a2g.sidecar.games.wire.Wire;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

class RestTest extends HouseFixture {
    private Line line;

    @BeforeEach
    void enter() {
        line = visitor.enter();
    }

    @Test
    void servesEachGameWithItsSpecAndATable() {
        JsonNode games = visitor.get("/api/games").json().path("games");
        assertThat(games)
                .hasSize(3)
                .allSatisfy(game -> assertThat(visitor.get("/api/games/" + Wire.text(game, "gameType") + "/spec")
                                .text())
                        .contains("version: " + game.get("specVersion")));
        assertThat(visitor.get("/api/lobby").json().findValuesAsString("id"))
                .containsExactly("holdem-1", "blackjack-1", "roulette-1");
        assertThat(Wire.text(
                        visitor.post("/api/rooms", "{'gameType':'blackjack'}").json(), "id"))
                .isEqualTo("blackjack-2");
        assertThat(visitor.get("/api/wallet/config").json().path("playMoney").booleanValue())
                .isTrue();
    }

    @Test
    void joiningAndLeavingTwiceMovesChipsOnce() {
        visitor.join("roulette-1");
        visitor.join("roulette-1");
        assertThat(visitor.balance()).isEqualByComparingTo("900");
        visitor.post("/api/rooms/roulette-1/leave", "");
        assertThat(visitor.post("/api/rooms/roulette-1/leave", "").status()).isEqualTo(200);
        assertThat(visitor.balance()).isEqualByComparingTo("1000");
    }

    @Test
    void refusalsHaveAStatusAndACode() {
        assertThat(Stream.of(
                                visitor.post("/api/rooms/nowhere/join", ""),
                                visitor.post("/api/rooms/roulette-1/join", "{'buyIn':19.99}"),
                                visitor.post("/api/rooms/roulette-1/join", "{'buyIn':1000.01}"),
                                visitor.post("/api/rooms", "{'gameType':'craps'}"),
                                visitor.post("/api/rooms", "{'gameType':'texas-holdem','maxPlayers':1}"),
                                visitor.get("/api/wallet/transactions?startDate=yesterday"),
                                visitor.get("/api/wallet/transactions?limit=-1"),
                                visitor.get("/api/nothing"),
                                visitor.post("/api/rooms", " ".repeat(Wire.MAX_BYTES + 1)))
                        .map(Visitor.Reply::refusal))
                .containsExactly(
                        "404 TABLE_NOT_FOUND",
                        "400 INVALID_AMOUNT",
                        "409 INSUFFICIENT_BALANCE",
                        "404 GAME_NOT_FOUND",
                        "400 INVALID_REQUEST",
                        "400 INVALID_REQUEST",
                        "400 INVALID_REQUEST",
                        "404 NOT_FOUND",
                        "413 REQUEST_TOO_LARGE");
    }

    @Test
    void thePagesOfTransactionsAddUpToTheTrueLoss() {
        advance(1000);
        ObjectNode request = sit(line, "holdem-1");
        for (int turn = 0; turn < 100; turn++) {
            line.answer(request, "{'action':" + request.at("/payload/availableActions/1/type") + "}");
            line.send("balance_query", "{}");
            request = nextRequest();
        }
        visitor.post("/api/rooms/holdem-1/leave", "");
        advance(1000);
        List<JsonNode> all = new ArrayList<>();
        ObjectNode page;
        do {
            page = visitor.get(
                            "/api/wallet/transactions?startDate=2030-01-01T01:00:01+01:00&limit=7&offset=" + all.size())
                    .json();
            page.path("transactions").forEach(all::add);
        } while (all.size() < page.path("total").intValue());
        BigDecimal loss = BigDecimal.ZERO;
        for (JsonNode transaction : all) {
            BigDecimal amount = transaction.path("amount").decimalValue();
            loss = loss.add(Wire.text(transaction, "type").equals("game_win") ? amount.negate() : amount);
        }
        assertThat(all)
                .extracting(transaction -> Wire.text(transaction, "type"))
                .containsOnly("game_win", "game_loss", "rake");
        assertThat(visitor.balance().add(loss)).isEqualByComparingTo("1000");
        assertThat(visitor.get("/api/wallet/transactions?endDate=2030-01-01T00:00:00Z")
                        .json()
                        .findValuesAsString("type"))
                .containsExactly("deposit");
        assertThat(visitor.get("/api/wallet/transactions?endDate=2030-01-01&limit=999")
                        .json()
                        .path("transactions"))
                .hasSize(all.size() + 1);
    }

    /** The next request may come before or after the answer to the balance query. */
    private ObjectNode nextRequest() {
        int from = line.read.size();
        line.next("balance_response");
        advance(0);
        line.sync();
        return line.read.subList(from, line.read.size()).stream()
                .filter(message -> message.has("timeoutSeconds"))
                .findFirst()
                .orElseThrow();
    }
}
