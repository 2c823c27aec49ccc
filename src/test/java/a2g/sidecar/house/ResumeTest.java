package a2g.sidecar.house;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import a2g.sidecar.games.wire.Wire;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

class ResumeTest extends HouseFixture {
    @Test
    void eachSeatReportsWhatFollowedTheLastMessageSeen() {
        Line line = visitor.enter();
        sit(line, "roulette-1");
        ObjectNode lastSeen = line.sync();
        ObjectNode request = sit(line, "blackjack-1");
        line.hangUp();
        advance(5000);

        Line resumed = visitor.resume(lastSeen);
        ObjectNode roulette = resumed.next("reconnect_state");
        ObjectNode blackjack = resumed.next("reconnect_state");
        assertThat(roulette.path("missedMessages")).isEmpty();
        assertThat(blackjack.path("missedMessages")).hasSize(3).last().isEqualTo(request.without("sequence"));
        assertThat(blackjack.path("timestamp").longValue()
                        - request.path("timestamp").longValue())
                .isEqualTo(5000);

        assertThat(missed(visitor.resume(blackjack)))
                .as("after the last report")
                .containsExactly(0, 0);
        assertThat(missed(visitor.resume(roulette)))
                .as("after the first report only")
                .containsExactly(0, 3);
        assertThat(missed(visitor.resume(Wire.object())))
                .as("after no known message")
                .containsExactly(3, 3);
    }

    @Test
    void anActionInDoubtIsAppliedOnceAndTheLedgerSaysSo() throws IOException {
        Line line = visitor.enter();
        ObjectNode request = sit(line, "blackjack-1");
        ObjectNode tooLarge = line.answer(request, BET.replace("10", "101.50"));
        assertThat(line.next("game_error").get("relatedMessageId")).isEqualTo(tooLarge.get("messageId"));
        ObjectNode bet = line.answer(request, BET);
        line.hangUp();

        Line resumed = visitor.resume(request);
        resumed.sendRaw(Wire.write(bet));
        assertThat(resumed.nextError()).isEqualTo("DUPLICATE_MESSAGE");
        resumed.answer(request.put("tableId", "blackjack-9"), BET);
        assertThat(resumed.nextError()).isEqualTo("TABLE_NOT_FOUND");
        await().until(() -> Files.readAllLines(ledger).size() == 4);
        List<ObjectNode> lines =
                Files.readAllLines(ledger).stream().map(Wire::read).toList();
        assertThat(lines)
                .extracting(entry -> Wire.text(entry, "outcome"))
                .containsExactly("INVALID_AMOUNT", "applied", "duplicate", "TABLE_NOT_FOUND");
        assertThat(lines.get(0).get("payload")).hasToString("{\"action\":\"place_bet\",\"amount\":101.50}");
        assertThat(lines.get(1).without("at"))
                .isEqualTo(bet.put("wallet", visitor.address)
                        .put("outcome", "applied")
                        .without(List.of("type", "gameType")));
    }

    @Test
    void aTurnTimesOutDuringAnOutageAndPlayGoesOnAfterIt() {
        Line line = visitor.enter();
        ObjectNode request = sit(line, "holdem-1");
        line.hangUp();
        advance(119_000);
        Line resumed = visitor.resume(request);
        JsonNode missed = resumed.next("reconnect_state").path("missedMessages");
        assertThat(Wire.text(missed.get(0), "code")).isEqualTo("TIMEOUT");
        assertThat(missed.get(0).get("relatedMessageId")).isEqualTo(request.get("messageId"));
        assertThat(Wire.text(missed.at("/1/payload"), "action")).isEqualTo("fold");
        advance(0);
        assertThat(Wire.text(resumed.next("seed_commitment"), "handId")).isEqualTo("holdem-1-2");
    }

    @Test
    void seatsAreFreedAfterTwoMinutes() {
        Line line = visitor.enter();
        ObjectNode request = sit(line, "roulette-1");
        line.hangUp();
        advance(120_000);
        assertThat(visitor.resume(request).nextError()).isEqualTo("AUTH_EXPIRED");
        assertThat(visitor.enter().sync().path("balance").intValue()).isEqualTo(1000);
    }

    @Test
    void aSessionWithNoSeatIsToldToAuthenticate() {
        assertThat(visitor.resume(visitor.enter().sync()).nextError()).isEqualTo("AUTH_REQUIRED");
    }

    private static List<Integer> missed(Line line) {
        return Stream.generate(() ->
                        line.next("reconnect_state").path("missedMessages").size())
                .limit(2)
                .toList();
    }
}
