package a2g.sidecar.play.limits;

import a2g.sidecar.support.json.Json;
import a2g.sidecar.support.problem.Code;
import a2g.sidecar.support.problem.Problem;
import java.math.BigDecimal;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/** One limit: its name, its value, and who set it. */
record Cap(String name, BigDecimal amount, String source) {

    static @Nullable Cap of(String name, @Nullable Number amount, String source) {
        return amount == null ? null : new Cap(name, new BigDecimal(amount.toString()), source);
    }

    /** Of two that are equal, the first. */
    static @Nullable Cap stricter(@Nullable Cap one, @Nullable Cap other) {
        return one == null || (other != null && other.amount.compareTo(one.amount) < 0) ? other : one;
    }

    boolean isPassedBy(BigDecimal value) {
        return value.compareTo(amount) > 0;
    }

    /** An unknown use counts as the whole limit. */
    boolean isReachedBy(@Nullable BigDecimal used) {
        return used == null || used.compareTo(amount) >= 0;
    }

    double ratio(@Nullable BigDecimal used) {
        return used == null || amount.signum() <= 0 ? 1 : Math.max(0, used.doubleValue() / amount.doubleValue());
    }

    ObjectNode view(@Nullable BigDecimal used) {
        return Json.object().put("limit", amount).put("used", used).put("source", source);
    }

    Problem refusal(@Nullable BigDecimal used, String detail) {
        Problem problem =
                new Problem(Code.LIMIT_EXCEEDED, detail).with("limit", name).with("limitValue", amount);
        return used == null ? problem : problem.with("used", used);
    }

    @Override
    public String toString() {
        return "%s of %s, set by the %s"
                .formatted(name, amount.toPlainString(), source.equals("file") ? "control file" : source);
    }
}
