package a2g.sidecar.limits;

import static a2g.sidecar.testing.Jsons.json;
import static org.assertj.core.api.Assertions.assertThat;

import a2g.sidecar.wire.RestReplies;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.Collections;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class DayLossTest {
    private final DayLoss day =
            new DayLoss(Instant.parse("2030-01-02T00:00:00Z").toEpochMilli());

    @Test
    void onlyTheTypeSaysWhichWayAnAmountGoes() {
        boolean more = add(6, """
                {'type':'game_loss','amount':-10},{'type':'game_loss','amount':'0.10'},{'type':'rake','amount':0.2},
                {'type':'game_win','amount':-3},{'type':'deposit','amount':500},{'type':'withdrawal'}""");

        assertThat(more).isFalse();
        assertThat(day.total()).isEqualByComparingTo("7.3");
    }

    @Test
    void everyPageIsReadAndAnEntryPushedOntoTheNextCountsOnce() {
        assertThat(add(3, loss("a") + "," + loss("b"))).isTrue();
        assertThat(day.nextQuery())
                .isEqualTo(Map.of("startDate", "2030-01-01T00:00:00Z", "limit", "200", "offset", "2"));

        assertThat(add(4, loss("b") + "," + loss("c"))).isFalse();

        assertThat(day.total()).isEqualByComparingTo("3");
    }

    @Test
    void aServerThatIgnoresTheStartDateIsReadOnlyAsFarAsTheDay() {
        String at = "{'type':'rake','amount':1,'timestamp':'%s'}";

        assertThat(add(99, at.formatted("2030-01-01T00:00:00Z"))).isTrue();
        assertThat(add(99, at.formatted("2029-12-31T23:59:59Z"))).isFalse();

        assertThat(day.total()).isEqualByComparingTo("1");
    }

    @Test
    void aListWithNoEndGivesAnUnknownLoss() {
        RestReplies.TransactionPage page = new RestReplies.TransactionPage(
                Collections.nCopies(200, new RestReplies.Transaction("a", null, null, null, BigDecimal.ONE, false)),
                null);

        assertThat(IntStream.range(0, 9999).takeWhile(number -> day.add(page))).hasSize(1000);
        assertThat(day.total()).isNull();
    }

    private static String loss(String id) {
        return "{'txId':'" + id + "','type':'game_loss','amount':1}";
    }

    private boolean add(int total, String entries) {
        return day.add(RestReplies.transactions(json("{'total':" + total + ",'transactions':[" + entries + "]}")));
    }
}
