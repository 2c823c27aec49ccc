package a2g.sidecar.play.fairness;

import a2g.sidecar.support.json.Json;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** The part of a result's rake that can be checked for every game. Figures that a result leaves out are not checked. */
public final class Rake {
    /** A server that computes in doubles is off by a few parts in 1e16; that is noise, not a short payment. */
    private static final BigDecimal NOISE = new BigDecimal("1e-14");

    private Rake() {}

    /** What does not add up, or null. */
    public static @Nullable String mismatch(JsonNode result) {
        JsonNode winners = result.path("winners");
        if (!winners.isArray()) {
            return null;
        }
        List<BigDecimal> rakes = new ArrayList<>();
        for (int i = 0; i < winners.size(); i++) {
            BigDecimal gross = Json.decimal(winners.path(i).get("grossAmount"));
            BigDecimal rake = Json.decimal(winners.path(i).get("rake"));
            BigDecimal net = Json.decimal(winners.path(i).get("netAmount"));
            if (gross != null && rake != null && net != null && !addsUp(gross, List.of(net, rake))) {
                return "/winners/%d/netAmount is %s, but grossAmount %s less rake %s is %s."
                        .formatted(i, net, gross, rake, gross.subtract(rake));
            }
            if (rake != null) {
                rakes.add(rake);
            }
        }
        BigDecimal total = Json.decimal(result.get("totalRake"));
        return total != null && rakes.size() == winners.size() && !addsUp(total, rakes)
                ? "/totalRake is %s, but the winners' rake adds up to %s.".formatted(total, sum(rakes))
                : null;
    }

    private static boolean addsUp(BigDecimal whole, List<BigDecimal> parts) {
        BigDecimal error = whole.subtract(sum(parts)).abs();
        boolean rounded = isLikeDouble(whole) || parts.stream().anyMatch(Rake::isLikeDouble);
        return error.compareTo(rounded ? whole.abs().multiply(NOISE) : BigDecimal.ZERO) <= 0;
    }

    private static BigDecimal sum(List<BigDecimal> parts) {
        return parts.stream().reduce(BigDecimal.ZERO, BigDecimal::add);
    }

    /** Only a fraction of a double's length can come from rounding; all other figures must be exact. */
    private static boolean isLikeDouble(BigDecimal number) {
        return number.scale() > 6 && number.precision() >= 15 && number.precision() <= 17;
    }
}
