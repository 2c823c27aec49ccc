package a2g.sidecar.limits;

import static org.assertj.core.api.Assertions.assertThat;

import a2g.sidecar.testing.StillTime;
import a2g.sidecar.time.Time;
import java.math.BigDecimal;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;

class LossesTest {

    private final StillTime time = new StillTime();
    private final Losses losses = new Losses(Long.MIN_VALUE);

    @Test
    void aRoundCountsOnceFromItsStakeUntilTheBooksHaveIt() {
        losses.booked(books(5, null, 1), time.now());
        losses.staked("a", BigDecimal.TEN);
        losses.staked("b", BigDecimal.ONE);
        losses.ended("a", BigDecimal.TEN.negate());
        losses.ended("c", BigDecimal.valueOf(3));

        assertThat(losses.inPlay()).isEqualTo("1");
        assertThat(losses.daily()).isEqualTo("12");
        losses.booked(books(5, "long ago", 1), time.now());
        assertThat(losses.daily()).isEqualTo("12");
        losses.booked(books(17, "a", 1), time.now());
        assertThat(losses.daily()).isEqualTo("14");
    }

    @Test
    void aLossIsUnknownUntilItIsReadAndFiveMinutesAfter() {
        assertThat(losses.total()).isNull();
        losses.booked(books(5, null, 1), 0);
        losses.expire(5 * Time.MINUTE - 1);
        assertThat(losses.total()).isEqualTo("5");
        losses.expire(5 * Time.MINUTE);
        assertThat(losses.total()).isNull();
    }

    @Test
    void theTotalSurvivesARestartWithRebuiltBooksButNotANewDate() {
        losses.booked(books(40, null, 1), time.now());
        losses.ended("a", BigDecimal.TEN.negate());
        Losses after = new Losses(Long.MIN_VALUE);
        Losses fromAnotherDate = new Losses(0);
        after.restore(losses.save(time), time);
        fromAnotherDate.restore(losses.save(time), time);

        assertThat(after.total()).isEqualTo("50");
        after.booked(books(10, "a", 2), time.now());
        assertThat(after.total()).isEqualTo("50");
        assertThat(fromAnotherDate.total()).isNull();
    }

    @Test
    void theStopEndsWhenEnoughHasAged() {
        SortedMap<Long, BigDecimal> ageing = new TreeMap<>(Map.of(1L, BigDecimal.ONE, 2L, BigDecimal.TEN));
        losses.booked(new BookedLosses(BigDecimal.valueOf(11), BigDecimal.ZERO, null, 1, ageing), 0);

        assertThat(losses.dailyFallsBelow(BigDecimal.TEN)).isEqualTo(2);
        assertThat(losses.dailyFallsBelow(BigDecimal.ZERO)).isNull();
    }

    static BookedLosses books(long loss, String lastRound, long edition) {
        return new BookedLosses(
                BigDecimal.valueOf(loss), BigDecimal.valueOf(loss), lastRound, edition, new TreeMap<>());
    }
}
