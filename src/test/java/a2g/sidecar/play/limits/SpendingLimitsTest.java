package a2g.sidecar.play.limits;

import static a2g.sidecar.testing.Jsons.assertHas;
import static a2g.sidecar.testing.Jsons.text;
import static java.math.BigDecimal.ZERO;
import static org.assertj.core.api.Assertions.assertThat;

import a2g.sidecar.play.limits.price.Price;
import a2g.sidecar.play.runtime.ModelGames;
import a2g.sidecar.protocol.wire.Permissions;
import a2g.sidecar.record.books.report.BookedLosses;
import a2g.sidecar.support.json.Json;
import a2g.sidecar.support.problem.Code;
import a2g.sidecar.support.problem.Problem;
import a2g.sidecar.support.time.Time;
import a2g.sidecar.testing.Jsons;
import a2g.sidecar.testing.Limits;
import a2g.sidecar.testing.StillTime;
import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

class SpendingLimitsTest {

    private static final Price DEFAULT = new Price("fold", ZERO, Price.Basis.FREE);
    private static final Price FREE = new Price("check", ZERO, Price.Basis.DECLARED);

    private final StillTime time = new StillTime();
    private final Stake stake = new Stake("t", "r");

    @ParameterizedTest
    @CsvSource({"10, 20, 10, owner", "20, 10, 10, server", "10, , 10, owner", "'', 0, 0, server"})
    void theStricterLimitHolds(String owner, BigDecimal server, BigDecimal limit, String source) {
        SpendingLimits limits = limits(-1, "max-stake-per-round=" + owner, "daily-loss=" + owner);
        limits.permit(new Permissions(server, server, null));

        assertThat(limits.view(new Usage(ZERO, ZERO, 0, 0)).findValuesAsString("source"))
                .containsOnly(source);
        assertThat(limits.checkJoin("t", "g", limit, 0)).isNull();
        assertThat(limit(limits.checkJoin("t", "g", limit.add(new BigDecimal("1e-18")), 0)))
                .isEqualTo("maxStakePerRound");
        limits.exposure().abandon(staked(limits, stake, limit.add(BigDecimal.ONE)), true);
        assertThat(limit(limits.checkJoin("t", "g", null, 0))).isEqualTo("dailyLoss");
    }

    @ParameterizedTest
    @CsvSource({"200, , 1, ", "201, , 1, maxBuyIn", "101, 100, 1, maxStakePerRound", "1, , 2, maxTables"})
    void aJoinHasLimitsOfItsOwn(BigDecimal buyIn, BigDecimal server, int seats, String refusedBy) {
        SpendingLimits limits = limits(0, "max-stake-per-round=10", "max-buy-in=200", "max-tables=2");
        limits.permit(new Permissions(server, null, null));

        assertThat(limit(limits.checkJoin("t", "g", buyIn, seats))).isEqualTo(refusedBy);
    }

    @ParameterizedTest
    @CsvSource({
        "max-stake-per-round=10, 4, 6, 99, ",
        "max-stake-per-round=10, 4.01, 6, 6, maxStakePerRound",
        "max-stake-per-round=10, 0, 11, 11, ",
        "daily-loss=30, 4, 0, 6, ",
        "daily-loss=30, 4.01, 0, 6, dailyLoss",
        "daily-loss=30, 0, 0, 99, ",
        "total-loss=30, 5, 0, 6, totalLoss"
    })
    void aPriceAddsToWhatIsUsed(
            String setting, BigDecimal price, BigDecimal inRound, BigDecimal inPlay, String refusedBy) {
        SpendingLimits limits = limits(20, setting);
        staked(limits, stake, inRound);
        staked(limits, new Stake("other", "other"), inPlay.subtract(inRound));

        assertThat(limit(check(limits, new Price("bet", price, Price.Basis.STATED))))
                .isEqualTo(refusedBy);
    }

    @Test
    void aJoinMayBringWhatTheTighterLossLimitLeavesBesideEverySeat() {
        SpendingLimits limits = limits(20, "daily-loss=300", "total-loss=200");
        limits.exposure().buyIn("other", BigDecimal.valueOf(100));

        assertThat(limits.checkJoin("t", "g", BigDecimal.valueOf(80), 1)).isNull();
        assertHas(
                Jsons.parse(limits.checkJoin("t", "g", BigDecimal.valueOf(400), 1)
                        .toJson()
                        .toString()),
                "{'limit':'totalLoss','remaining':80}");
    }

    @Test
    void aSeatWithNoKnownBuyInLeavesNoRoom() {
        SpendingLimits limits = limits(0, "daily-loss=300");
        limits.exposure().buyIn("t", null);

        assertThat(limits.lossLimitOverrun()).isEqualTo("dailyLoss");
        assertThat(limit(limits.checkJoin("other", "g", BigDecimal.ONE, 1))).isEqualTo("dailyLoss");
        assertThat(check(limits, new Price("shove", ZERO, Price.Basis.WHOLE_SEAT))
                        .detail())
                .contains("no buyIn");
    }

    @Test
    void aRefusalSaysWhatIsUsedAndHowThePriceCameAbout() {
        SpendingLimits limits = limits(20, "daily-loss=30");
        limits.exposure().buyIn("t", BigDecimal.TEN);
        staked(limits, new Stake("other", "other"), BigDecimal.ONE);
        JsonNode problem = Jsons.parse(check(limits, new Price("all_in", BigDecimal.TEN, Price.Basis.WHOLE_SEAT))
                .toJson()
                .toString());

        assertHas(
                problem,
                "{'limit':'dailyLoss','limitValue':30,'used':21,'price':10,'priceBasis':'whole_seat','remaining':9}");
        assertThat(text(problem, "/detail")).contains("21 lost or in play", "prices:", "all_in");
    }

    @Test
    void aGameMustBeOnBothLists() {
        SpendingLimits limits = limits(0, "allowed-games=a,b");

        limits.permit(new Permissions(null, null, List.of("b", "c")));
        assertThat(Stream.of("a", "b", "c").filter(game -> limits.checkJoin("t", game, null, 0) == null))
                .containsExactly("b");
        limits.permit(new Permissions(null, null, List.of("c")));
        assertThat(Stream.of("a", "b", "c").filter(game -> limits.checkJoin("t", game, null, 0) == null))
                .isEmpty();
    }

    @Test
    void whateverStopsPlayLetsOnlyFreeActionsThroughAndAFullDiskNotEvenThose() {
        Map<Code, Consumer<SpendingLimits>> stops = Map.of(
                Code.PAUSED, limits -> limits.paused(true),
                Code.STORAGE_UNAVAILABLE, limits -> limits.storageError("The disk is full."),
                Code.LIMIT_EXCEEDED, limits -> time.pass(Time.DAY));
        stops.forEach((code, stop) -> {
            SpendingLimits limits = limits(0, "daily-loss=10");
            assertThat(check(limits, FREE)).isNull();

            stop.accept(limits);

            assertThat(check(limits, DEFAULT) == null).isEqualTo(code != Code.STORAGE_UNAVAILABLE);
            assertThat(check(limits, FREE) == null).isEqualTo(code != Code.STORAGE_UNAVAILABLE);
            assertThat(check(limits, new Price("shove", ZERO, Price.Basis.WHOLE_SEAT))
                            .code())
                    .isEqualTo(code);
            assertThat(check(limits, new Price("fold", BigDecimal.ONE, Price.Basis.STATED))
                            .code())
                    .isEqualTo(code);
            assertThat(limits.checkJoin("t", "g", null, 0).code()).isEqualTo(code);
        });
    }

    @Test
    void aDefaultThatCostsIsHeldByTheLossLimit() {
        assertThat(limit(check(limits(10, "total-loss=10"), new Price("fold", BigDecimal.ONE, Price.Basis.OFFERED))))
                .isEqualTo("totalLoss");
    }

    @Test
    void aDeniedActionIsRefusedInAnyLetterCase() {
        SpendingLimits limits = limits(0, "denied-actions=CHECK");

        assertThat(limit(check(limits, FREE))).isEqualTo("deniedActions");
        assertThat(check(limits, DEFAULT)).isNull();
    }

    private SpendingLimits limits(long loss, String... settings) {
        SpendingLimits limits = new SpendingLimits(Limits.of(settings), false, time);
        BookedLosses.Reading reading = new BookedLosses.Reading(0, 0, new TreeMap<>(), Map.of());
        BigDecimal booked = BigDecimal.valueOf(loss);
        limits.exposure().booked(new BookedLosses(booked, booked, ZERO, Map.of(), Set.of(), null, 1, reading), 0);
        return limits;
    }

    private Problem check(SpendingLimits limits, Price price) {
        return limits.checkAction(
                ModelGames.parsed(ModelGames.markdown("duel")),
                Json.object().put("action", price.action()),
                price,
                stake,
                ZERO);
    }

    private static Stake staked(SpendingLimits limits, Stake stake, BigDecimal amount) {
        limits.exposure().stake(stake, new Price("bet", amount, Price.Basis.STATED));
        return stake;
    }

    private static String limit(Problem refusal) {
        return refusal == null ? null : text(refusal.toJson(), "/limit");
    }
}
