package a2g.sidecar.play.limits;

import a2g.sidecar.support.problem.Problem;
import a2g.sidecar.support.time.Time;
import java.math.BigDecimal;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A limit on the loss, with the loss so far, which is null while it is unknown. It words its own refusals. */
record LossLimit(Cap cap, @Nullable BigDecimal loss, Exposure exposure) {

    boolean isReached() {
        return cap.isReachedBy(loss);
    }

    boolean hasRoomForSeats() {
        return !isReached() && exposure.hasRoomForSeats(unused());
    }

    @Nullable
    Problem checkReached() {
        if (loss == null) {
            return cap.refusal(
                    null,
                    "The loss has a limit (%s), and is unknown until the server's transactions can be read. Pass, and try later."
                            .formatted(cap));
        }
        String when = cap.name().equals(Caps.DAILY_LOSS) ? "losses are 24 hours old" : "the owner raises it";
        String detail = "The loss, %s, has reached its limit (%s). Pass: play goes on when %s.";
        return isReached()
                ? cap.refusal(loss, detail.formatted(loss.toPlainString(), cap, when))
                        .with("remaining", BigDecimal.ZERO)
                : null;
    }

    /** What a join at this table may bring. */
    BigDecimal roomToJoin(String tableId) {
        return Objects.requireNonNullElse(exposure.roomToJoin(unused(), tableId), BigDecimal.ZERO)
                .max(BigDecimal.ZERO);
    }

    Problem refuseJoin(BigDecimal buyIn, BigDecimal remaining) {
        BigDecimal seats = exposure.atTables();
        BigDecimal held = exposure.atLeftTables();
        String detail = seats == null
                ? "A seat was taken with no buyIn, so its chips cannot be counted against the limit (%s). Leave it first."
                        .formatted(cap)
                : "A buyIn of %s, with a loss of %s and %s in chips at tables, could pass the limit (%s). Buy in for at most %s, or leave a table."
                        .formatted(plain(buyIn), plain(loss), plain(seats.add(held)), cap, plain(remaining));
        if (held.signum() > 0) {
            detail +=
                    " Of those chips, %s are at tables that we have left, and count until the server has recorded their rounds."
                            .formatted(plain(held));
        }
        Problem refusal = cap.refusal(loss, detail).with("price", buyIn).with("remaining", remaining);
        Long wait = exposure.holdsEndIn();
        return wait != null && buyIn.compareTo(remaining.add(held)) <= 0
                ? refusal.with(Problem.RETRY_AFTER, BigDecimal.valueOf(wait / Time.SECOND + 1))
                : refusal;
    }

    BigDecimal roomToStake() {
        return exposure.roomToStake(unused());
    }

    private BigDecimal unused() {
        return loss == null ? BigDecimal.ZERO : cap.amount().subtract(loss);
    }

    private static String plain(@Nullable BigDecimal amount) {
        return amount == null ? "unknown" : amount.stripTrailingZeros().toPlainString();
    }
}
