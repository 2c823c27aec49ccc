package a2g.sidecar.play.runtime;

import static a2g.sidecar.play.runtime.ScriptedEngine.turn;
import static a2g.sidecar.testing.Jsons.assertHas;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import a2g.sidecar.record.events.Kind;
import a2g.sidecar.support.problem.Problem;
import java.io.IOException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

/** What the status tells an owner of the limits. */
class OwnersStatusTest {
    @Test
    void aLimitIsNamedFromItsFirstRefusalUntilAStakePasses() throws IOException {
        ScriptedEngine play = new ScriptedEngine("max-stake-per-round=15", "max-buy-in=100");
        play.say(turn("a"));
        int statusEvents = play.fields(Kind.STATUS, "state").size();
        for (int i = 0; i < 3; i++) {
            assertThatThrownBy(() -> play.bet(20)).isInstanceOf(Problem.class);
            play.settle();
        }
        JsonNode limitedBy = play.engine.status.view().get("limitedBy");
        assertHas(limitedBy, "{'limit':'maxStakePerRound','refusals':3}");
        assertThat(limitedBy.get("remaining").decimalValue()).isEqualByComparingTo("15");
        assertThat(play.fields(Kind.STATUS, "state")).hasSize(statusEvents + 1);

        play.engine.answers.pass(play.engine.decisions.next("t").id(), null);
        play.say(turn("b"));
        assertThat(play.engine.status.view().hasNonNull("limitedBy")).isTrue();
        play.bet(15);
        assertThat(play.engine.status.view().get("limitedBy").isNull()).isTrue();
    }

    @ParameterizedTest
    @ValueSource(strings = {"BET", "b-e_t", "b\u2011et"})
    void aDeniedNameMatchesInAnySpelling(String name) throws IOException {
        ScriptedEngine play = new ScriptedEngine("denied-actions=" + name);
        play.say(turn("a"));
        assertThatThrownBy(() -> play.bet(20)).hasMessageContaining("denied 'bet'");
        assertThat(play.engine.status.view().get("warnings")).isEmpty();
    }

    @Test
    void aDeniedNameThatNoListedGameHasGetsAWarning() throws IOException {
        ScriptedEngine play = new ScriptedEngine("denied-actions=all-in,shove");
        assertThat(play.engine.status.view().get("warnings"))
                .singleElement()
                .asString()
                .contains("deniedActions has 'shove'");
    }
}
