package a2g.sidecar.house;

import static org.assertj.core.api.Assertions.assertThat;

import a2g.sidecar.games.Game;
import a2g.sidecar.games.blackjack.BlackjackTable;
import a2g.sidecar.games.holdem.HoldemTable;
import a2g.sidecar.games.roulette.RouletteTable;
import a2g.sidecar.games.wire.Chips;
import com.networknt.schema.Schema;
import com.networknt.schema.SchemaLocation;
import com.networknt.schema.SchemaRegistry;
import com.networknt.schema.SpecificationVersion;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import tools.jackson.databind.node.ObjectNode;

class SpecsTest {
    static List<Game> games() {
        return List.of(HoldemTable.GAME, BlackjackTable.GAME, RouletteTable.GAME);
    }

    @ParameterizedTest
    @MethodSource("games")
    void hasEverySectionAndAgreesWithItsTables(Game game) {
        SpecFile spec = new SpecFile(game.type());
        for (String title : List.of("Overview", "Rules", "Actions", "Rake", "Strategy Hints", "Variants", "Fairness")) {
            assertThat(spec.section(title)).hasSizeGreaterThan(title.length() + 20);
        }
        assertThat(Stream.of("gameType", "players/min", "players/max").map(spec::frontMatter))
                .containsExactly(
                        game.type(), "" + game.seats().min(), "" + game.seats().max());
        assertThat(spec.section("Rules"))
                .contains("Buy in for " + Chips.amount(game.stakes().minBuyIn()) + " to "
                        + Chips.amount(game.stakes().maxBuyIn()));
    }

    @ParameterizedTest
    @MethodSource("games")
    void itsSchemasAreValidAndStrictAndItsExamplesPassThem(Game game) {
        SpecFile spec = new SpecFile(game.type());
        Schema meta = SchemaRegistry.withDefaultDialect(SpecificationVersion.DRAFT_2020_12)
                .getSchema(SchemaLocation.of("https://json-schema.org/draft/2020-12/schema"));
        Set<String> shown = new HashSet<>();
        for (ObjectNode example : spec.blocks("Examples")) {
            String kind = example.has("action") ? "Action" : example.has("winners") ? "Result" : "State";
            shown.add(kind);
            assertThat(meta.validate(spec.blocks(kind + " Schema").get(0))).isEmpty();
            assertThat(spec.schema(kind).validate(example)).isEmpty();
            assertThat(spec.schema(kind).validate(example.put("extra", 1))).isNotEmpty();
        }
        assertThat(shown).hasSize(3);
    }
}
