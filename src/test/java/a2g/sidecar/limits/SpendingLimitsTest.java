package a2g.sidecar.limits;

import static a2g.sidecar.testing.Jsons.assertHas;
import static a2g.sidecar.testing.Jsons.json;
import static a2g.sidecar.testing.Jsons.text;
import static java.math.BigDecimal.ZERO;
import static org.assertj.core.api.Assertions.assertThat;

import a2g.sidecar.problem.Code;
import a2g.sidecar.problem.Problem;
import a2g.sidecar.testing.Jsons;
import a2g.sidecar.testing.Limits;
import a2g.sidecar.time.Time;
import a2g.sidecar.wire.Permissions;
import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

class SpendingLimitsTest {

    private static final Spend DEFAULT = spend("{'action':'land'}", "{}");
    private static final Spend FREE = spend("{'action':'wave'}", "{}");

    @ParameterizedTest
    @CsvSource({"10, 20, 10, owner", "20, 10, 10, server", "10, , 10, owner", "'', 0, 0, server"})
    void theStricterLimitHolds(String owner, BigDecimal server, BigDecimal limit, String source) {
        SpendingLimits limits = limits(-1, "max-stake-per-round=" + owner, "daily-loss=" + owner);
        limits.permit(new Permissions(server, server, null));

        assertThat(limits.view(new Usage(ZERO, ZERO, 0, 0)).findValuesAsString("source"))
                .containsOnly(source);
        assertThat(limits.checkJoin("g", limit, 0)).isNull();
        assertThat(limit(limits.checkJoin("g", limit.add(new BigDecimal("1e-18")), 0)))
                .isEqualTo("maxStakePerRound");
        limits.losses().ended("r", limit.add(BigDecimal.ONE).negate());
        assertThat(limit(limits.checkJoin("g", null, 0))).isEqualTo("dailyLoss");
    }

    @ParameterizedTest
    @CsvSource({"200, , 1, ", "201, , 1, maxBuyIn", "101, 100, 1, maxStakePerRound", "1, , 2, maxTables"})
    void aJoinHasLimitsOfItsOwn(BigDecimal buyIn, BigDecimal server, int seats, String refusedBy) {
        SpendingLimits limits = limits(0, "max-stake-per-round=10", "max-buy-in=200", "max-tables=2");
        limits.permit(new Permissions(server, null, null));

        assertThat(limit(limits.checkJoin("g", buyIn, seats))).isEqualTo(refusedBy);
    }

    @ParameterizedTest
    @CsvSource({
        "max-stake-per-round=10, 4, 6, 99, ",
        "max-stake-per-round=10, 4.01, 6, 6, maxStakePerRound",
        "max-stake-per-round=10, 0, 11, 11, ",
        "max-stake-per-round=10, '\"lots\"', 0, 0, maxStakePerRound",
        "daily-loss=30, 4, 0, 6, ",
        "daily-loss=30, 4.01, 0, 6, dailyLoss",
        "daily-loss=30, 0, 0, 99, ",
        "total-loss=30, 5, 0, 6, totalLoss",
        "total-loss=30, '\"lots\"', 0, 0, totalLoss",
        "max-tables=1, '\"lots\"', 0, 0, "
    })
    void aPriceAddsToWhatIsUsed(String setting, String amount, BigDecimal staked, BigDecimal inPlay, String refusedBy) {
        Spend spend = spend("{'amount':" + amount + "}", "{}");

        assertThat(limit(limits(20, setting).checkAction("g", spend, staked, inPlay)))
                .isEqualTo(refusedBy);
    }

    @Test
    void aRefusalSaysWhatIsUsedAndHowThePriceCameAbout() {
        Spend allIn = spend("{'action':'all_in'}", "{}").atWholeSeat(BigDecimal.TEN);

        JsonNode problem = Jsons.parse(limits(20, "daily-loss=30")
                .checkAction("g", allIn, ZERO, BigDecimal.ONE)
                .toJson()
                .toString());

        assertHas(
                problem,
                "{'limit':'dailyLoss','limitValue':30,'used':21,'price':10,'priceBasis':'whole_seat','remaining':9}");
        assertThat(text(problem, "/detail")).contains("all that the seat may hold", "a loss of 20 and 1 in play");
    }

    @Test
    void aGameMustBeOnBothLists() {
        SpendingLimits limits = limits(0, "allowed-games=a,b");

        limits.permit(new Permissions(null, null, List.of("b", "c")));
        assertThat(Stream.of("a", "b", "c").filter(game -> limits.checkJoin(game, null, 0) == null))
                .containsExactly("b");
        limits.permit(new Permissions(null, null, List.of("c")));
        assertThat(Stream.of("a", "b", "c").filter(game -> limits.checkJoin(game, null, 0) == null))
                .isEmpty();
    }

    @Test
    void whateverStopsPlayLetsOnlyThePlainDefaultThroughAndAFullDiskNotEvenThat() {
        Map<Code, Consumer<SpendingLimits>> stops = Map.of(
                Code.PAUSED, limits -> limits.paused(true),
                Code.STORAGE_UNAVAILABLE, limits -> limits.storageError("The disk is full."),
                Code.LIMIT_EXCEEDED, limits -> limits.losses().expire(Time.DAY));
        stops.forEach((code, stop) -> {
            SpendingLimits limits = limits(0, "daily-loss=10");
            assertThat(check(limits, FREE)).isNull();

            stop.accept(limits);

            assertThat(check(limits, DEFAULT) == null).isEqualTo(code != Code.STORAGE_UNAVAILABLE);
            assertThat(check(limits, FREE).code()).isEqualTo(code);
            assertThat(check(limits, spend("{'action':'land','bet':1}", "{}")).code())
                    .isEqualTo(code);
            assertThat(limits.checkJoin("g", null, 0).code()).isEqualTo(code);
        });
    }

    @Test
    void aDefaultThatCostsIsHeldByTheLossLimit() {
        assertThat(limit(check(limits(10, "total-loss=10"), spend("{'action':'land'}", "{'cost':1}"))))
                .isEqualTo("totalLoss");
    }

    @Test
    void aDeniedActionIsRefusedInAnyLetterCase() {
        SpendingLimits limits = limits(0, "denied-actions=WAVE");

        assertThat(limit(check(limits, FREE))).isEqualTo("deniedActions");
        assertThat(check(limits, DEFAULT)).isNull();
    }

    private static SpendingLimits limits(long loss, String... settings) {
        SpendingLimits limits = new SpendingLimits(Limits.of(settings));
        limits.losses().booked(LossesTest.books(loss, null, 1), 0);
        return limits;
    }

    private static Problem check(SpendingLimits limits, Spend spend) {
        return limits.checkAction("g", spend, ZERO, ZERO);
    }

    private static Spend spend(String action, String offer) {
        return Spend.of(json(action), List.of(json(offer)), "land");
    }

    private static String limit(Problem refusal) {
        return refusal == null ? null : text(refusal.toJson(), "/limit");
    }
}
