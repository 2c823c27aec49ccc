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

class SpendingLimitsTest {
    private static final Spend DEFAULT = spend("{'action':'land'}", "{}");
    private static final Spend FREE = spend("{'action':'wave'}", "{}");

    @ParameterizedTest
    @CsvSource({"10, 20, 10, owner", "20, 10, 10, server", "10, , 10, owner", ", 0, 0, server"})
    void theStricterLimitHolds(BigDecimal owner, BigDecimal server, BigDecimal limit, String source) {
        SpendingLimits limits = new SpendingLimits(new LimitSettings(owner, owner, null, null));
        limits.permit(new Permissions(server, server, null));
        limits.loss(BigDecimal.valueOf(-1));

        assertThat(limits.view(BigDecimal.ZERO).findValuesAsString("source")).containsExactly(source, source);
        assertThat(limits.checkJoin("g", limit)).isNull();
        assertThat(limit(limits.checkJoin("g", limit.add(new BigDecimal("1e-18")))))
                .isEqualTo("maxStakePerRound");
        limits.loss(limit);
        assertThat(limit(limits.checkJoin("g", null))).isEqualTo("dailyLoss");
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
        SpendingLimits limits = new SpendingLimits(new LimitSettings(BigDecimal.TEN, null, null, null));

        assertThat(limit(limits.checkAction("g", spend(action, offer), staked)))
                .isEqualTo(allowed ? null : "maxStakePerRound");
    }

    @Test
    void aGameMustBeOnBothLists() {
        SpendingLimits limits = new SpendingLimits(new LimitSettings(null, null, List.of("a", "b"), null));
        limits.permit(new Permissions(null, null, List.of("b", "c")));
        assertThat(Stream.of("a", "b", "c").filter(game -> limits.checkJoin(game, null) == null))
                .containsExactly("b");

        limits.permit(new Permissions(null, null, List.of("c")));
        assertThat(Stream.of("a", "b", "c").filter(game -> limits.checkJoin(game, null) == null))
                .isEmpty();
    }

    @Test
    void whateverStopsPlayLetsOnlyThePlainDefaultThroughAndAFullDiskNotEvenThat() {
        Map<Code, Consumer<SpendingLimits>> stops = Map.of(
                Code.PAUSED, limits -> limits.paused(true),
                Code.STORAGE_UNAVAILABLE, limits -> limits.storageError("The disk is full."),
                Code.LIMIT_EXCEEDED, limits -> limits.loss(null));

        stops.forEach((code, stop) -> {
            SpendingLimits limits = new SpendingLimits(new LimitSettings(null, BigDecimal.TEN, null, null));
            limits.loss(BigDecimal.ZERO);
            assertThat(limits.checkAction("g", FREE, BigDecimal.ZERO)).isNull();

            stop.accept(limits);

            assertThat(limits.checkAction("g", DEFAULT, BigDecimal.ZERO) == null)
                    .isEqualTo(code != Code.STORAGE_UNAVAILABLE);
            assertThat(limits.checkAction("g", FREE, BigDecimal.ZERO).code()).isEqualTo(code);
            assertThat(limits.checkAction("g", spend("{'action':'land','amount':1}", "{}"), BigDecimal.ZERO)
                            .code())
                    .isEqualTo(code);
            assertThat(limits.checkJoin("g", null).code()).isEqualTo(code);
        });
    }

    @Test
    void aDeniedActionIsRefusedInAnyLetterCase() {
        SpendingLimits limits = new SpendingLimits(new LimitSettings(null, null, null, List.of("WAVE")));

        assertThat(limit(limits.checkAction("g", FREE, BigDecimal.ZERO))).isEqualTo("deniedActions");
        assertThat(limits.checkAction("g", DEFAULT, BigDecimal.ZERO)).isNull();
    }

    private static Spend spend(String action, String offer) {
        return Spend.of(json(action), List.of(json(offer)), "land");
    }

    private static String limit(Problem refusal) {
        return refusal == null ? null : text(refusal.toJson(), "/limit");
    }
}
