package a2g.sidecar.games.holdem;

import static org.assertj.core.api.Assertions.assertThat;

import a2g.sidecar.games.GameSeat;
import a2g.sidecar.games.RandomAgent;
import a2g.sidecar.games.RecordingPlayer;
import a2g.sidecar.games.Rig;
import a2g.sidecar.games.Trial;
import a2g.sidecar.games.cards.Draws;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class BotStyleTest {
    private static final int HANDS = 4000;

    @ParameterizedTest
    @ValueSource(strings = {"caller", "maniac", "tight", "standard", "caller maniac tight standard"})
    void theStrongStyleWins(String rivals) {
        Trial.Series won = match("strong", List.of(rivals.split(" ")), HANDS);
        assertThat(won.mean()).isGreaterThan(2 * won.error());
    }

    /** The sums are those of the first release of these bots. */
    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '"',
            value = {
                "{'rounds':300}|4180e60877ac6ac3",
                "{'rounds':300,'seed':1}|b06834ee2be6a93b",
                "{'rounds':300,'seed':1,'bots':['standard','standard','standard','standard','standard']}|b06834ee2be6a93b"
            })
    void theStandardBotsPlayAsTheyAlwaysHave(String options, String sum) {
        Rig rig = new Rig(HoldemTable.GAME, "t", options);
        GameSeat seat = rig.seat("agent", 200);
        RecordingPlayer player = Rig.player(seat);
        Random random = new Random(1);
        while (player.request != null || rig.timers.step()) {
            if (player.request != null) {
                rig.act(seat, RandomAgent.answer(player.request, random));
            }
        }
        String played = player.payloads("player_action_broadcast").toString() + player.payloads("round_result");
        assertThat(Draws.sha256Hex(played)).startsWith(sum);
    }

    /** Prints the table in docs/practice-house.md. */
    @Test
    @EnabledIfSystemProperty(named = "hands", matches = "\\d+")
    void theStrongStyleWinsMostAtAMixedTable() {
        int hands = Integer.getInteger("hands");
        Map<String, Double> mixed = new HashMap<>();
        System.out.println("| Style | " + String.join(" | ", BotStyle.NAMES) + " | All four |");
        for (String style : BotStyle.NAMES) {
            StringBuilder row = new StringBuilder("| `" + style + "` |");
            for (String rival : BotStyle.NAMES) {
                row.append(rival.equals(style) ? " |" : cell(match(style, List.of(rival), hands)));
            }
            Trial.Series won = match(
                    style,
                    BotStyle.NAMES.stream()
                            .filter(rival -> !rival.equals(style))
                            .toList(),
                    hands);
            mixed.put(style, won.mean());
            System.out.println(row + cell(won));
        }
        assertThat(mixed.get("strong")).isEqualTo(Collections.max(mixed.values()));
    }

    /** Chips a hand, with luck taken out. */
    private static Trial.Series match(String style, List<String> rivals, int hands) {
        String options = "{'seed':'styles','rake':false,'bots':['%s']}".formatted(String.join("','", rivals));
        return new Trial(HoldemTable.GAME, options, hands, new StyledAgent(BotStyle.named(style)), 200).skill;
    }

    /** In big blinds of 2 chips per 100 hands, with a 95% interval. */
    private static String cell(Trial.Series won) {
        return String.format(Locale.ROOT, " %+.0f ± %.0f |", 50 * won.mean(), 50 * 1.96 * won.error());
    }
}
