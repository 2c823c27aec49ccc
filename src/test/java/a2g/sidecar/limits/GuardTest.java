package a2g.sidecar.limits;

import static a2g.sidecar.testing.Jsons.json;
import static a2g.sidecar.testing.Jsons.text;
import static org.assertj.core.api.Assertions.assertThat;

import a2g.sidecar.config.LimitSettings;
import a2g.sidecar.problem.Code;
import a2g.sidecar.problem.Problem;
import a2g.sidecar.wire.Permissions;
import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class GuardTest {
    private static final Spend DEFAULT = spend("{'action':'land'}", "{}");
    private static final Spend FREE = spend("{'action':'wave'}", "{}");

    @ParameterizedTest
    @CsvSource({"10, 20, 10, owner", "20, 10, 10, server", "10, , 10, owner", ", 0, 0, server"})
    void theStricterLimitHolds(BigDecimal owner, BigDecimal server, BigDecimal limit, String source) {
        Guard guard = new Guard(new LimitSettings(owner, owner, null, null));
        guard.permit(new Permissions(server, server, null));
        guard.loss(BigDecimal.valueOf(-1));

        assertThat(guard.view(BigDecimal.ZERO).findValuesAsString("source")).containsExactly(source, source);
        assertThat(guard.checkJoin("g", limit)).isNull();
        assertThat(limit(guard.checkJoin("g", limit.add(new BigDecimal("1e-18")))))
                .isEqualTo("maxStakePerRound");
        guard.loss(limit);
        assertThat(limit(guard.checkJoin("g", null))).isEqualTo("dailyLoss");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            {'amount':4}      | {}                  | 6  | true
            {'amount':4.01}   | {}                  | 6  | false
            {'amount':'5'}    | {}                  | 6  | false
            {'amount':1}      | {'callAmount':5}    | 6  | false
            {'amount':5}      | {'callAmount':1}    | 6  | false
            {'amount':-9}     | {'callAmount':5}    | 6  | false
            {'amount':'lots'} | {}                  | 0  | false
            {}                | {'callAmount':[1]}  | 0  | false
            {}                | {}                  | 11 | true
            """)
    void aStakeIsTheLargerPriceAndAddsToTheRound(String action, String offer, BigDecimal staked, boolean allowed) {
        Guard guard = new Guard(new LimitSettings(BigDecimal.TEN, null, null, null));

        assertThat(limit(guard.checkAction("g", spend(action, offer), staked)))
                .isEqualTo(allowed ? null : "maxStakePerRound");
    }

    @Test
    void aGameMustBeOnBothLists() {
        Guard guard = new Guard(new LimitSettings(null, null, List.of("a", "b"), null));
        guard.permit(new Permissions(null, null, List.of("b", "c")));
        assertThat(Stream.of("a", "b", "c").filter(game -> guard.checkJoin(game, null) == null))
                .containsExactly("b");

        guard.permit(new Permissions(null, null, List.of("c")));
        assertThat(Stream.of("a", "b", "c").filter(game -> guard.checkJoin(game, null) == null))
                .isEmpty();
    }

    @Test
    void whateverStopsPlayLetsOnlyThePlainDefaultThroughAndAFullDiskNotEvenThat() {
        Map<Code, Consumer<Guard>> stops = Map.of(
                Code.PAUSED, guard -> guard.paused(true),
                Code.STORAGE_UNAVAILABLE, guard -> guard.storageError("The disk is full."),
                Code.LIMIT_EXCEEDED, guard -> guard.loss(null));

        stops.forEach((code, stop) -> {
            Guard guard = new Guard(new LimitSettings(null, BigDecimal.TEN, null, null));
            guard.loss(BigDecimal.ZERO);
            assertThat(guard.checkAction("g", FREE, BigDecimal.ZERO)).isNull();

            stop.accept(guard);

            assertThat(guard.checkAction("g", DEFAULT, BigDecimal.ZERO) == null)
                    .isEqualTo(code != Code.STORAGE_UNAVAILABLE);
            assertThat(guard.checkAction("g", FREE, BigDecimal.ZERO).code()).isEqualTo(code);
            assertThat(guard.checkAction("g", spend("{'action':'land','amount':1}", "{}"), BigDecimal.ZERO)
                            .code())
                    .isEqualTo(code);
            assertThat(guard.checkJoin("g", null).code()).isEqualTo(code);
        });
    }

    @Test
    void aDeniedActionIsRefusedInAnyLetterCase() {
        Guard guard = new Guard(new LimitSettings(null, null, null, List.of("WAVE")));

        assertThat(limit(guard.checkAction("g", FREE, BigDecimal.ZERO))).isEqualTo("deniedActions");
        assertThat(guard.checkAction("g", DEFAULT, BigDecimal.ZERO)).isNull();
    }

    private static Spend spend(String action, String offer) {
        return Spend.of(json(action), List.of(json(offer)), "land");
    }

    private static String limit(Problem refusal) {
        return refusal == null ? null : text(refusal.toJson(), "/limit");
    }
}
