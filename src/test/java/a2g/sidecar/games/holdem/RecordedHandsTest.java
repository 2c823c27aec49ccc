package a2g.sidecar.games.holdem;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import a2g.sidecar.games.cards.Card;
import a2g.sidecar.games.cards.Cards;
import a2g.sidecar.games.wire.Chips;
import a2g.sidecar.games.wire.Wire;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

class RecordedHandsTest {
    private static final Path HANDS = Path.of("../shared/vectors/holdem/hands.jsonl");

    @Test
    void everyRecordedHandEndsWithItsRecordedStacks() throws IOException {
        assumeTrue(Files.exists(HANDS), "the public hold'em hands are not in ../shared");
        List<String> lines = Files.readAllLines(HANDS);
        assertThat(lines).isNotEmpty();
        for (String line : lines) {
            JsonNode hand = Wire.read(line);
            assertThat(replay(hand)).as(Wire.text(hand, "source")).isEqualTo(cents(hand.path("finishing_stacks")));
        }
    }

    private static long[] replay(JsonNode hand) {
        long[] blinds = cents(hand.path("blinds"));
        Betting betting =
                new Betting(cents(hand.path("starting_stacks")), cents(hand.path("antes")), blinds[0], blinds[1]);
        List<List<Card>> holes = new ArrayList<>();
        List<Card> board = new ArrayList<>();
        for (JsonNode action : hand.path("actions")) {
            String[] words = action.stringValue().split(" ");
            String where = Wire.text(hand, "source") + ": " + action;
            boolean bets = List.of("f", "cc", "cbr").contains(words[1]);
            if (!words[1].equals("dh")) {
                assertThat(betting.turn()).as(where).isEqualTo(bets ? Integer.parseInt(words[0].substring(1)) - 1 : -1);
            }
            switch (words[1]) {
                case "dh" -> holes.add(Cards.of(words[3]));
                case "db" -> {
                    board.addAll(Cards.of(words[2]));
                    betting.nextStreet();
                }
                case "f" -> betting.fold();
                case "cc" -> betting.checkOrCall();
                case "cbr" -> betting.raiseTo(Long.parseLong(words[2]) * Chips.ONE);
                default -> assertThat(words[1]).as(where).isEqualTo("sm");
            }
        }
        assertThat(betting.turn()).isEqualTo(-1);
        Pots pots = new Pots(betting, player -> HandValue.score(holes.get(player), board), 0);
        return IntStream.range(0, betting.players())
                .mapToLong(player -> betting.stack(player) + pots.won(player) + pots.refund(player))
                .toArray();
    }

    private static long[] cents(JsonNode amounts) {
        return amounts.valueStream()
                .mapToLong(amount -> Chips.cents(amount.decimalValue()).orElseThrow())
                .toArray();
    }
}
