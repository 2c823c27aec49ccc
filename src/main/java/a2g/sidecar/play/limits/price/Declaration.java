package a2g.sidecar.play.limits.price;

import a2g.sidecar.gamespec.action.ActionShape;
import a2g.sidecar.support.config.PriceFormula;
import a2g.sidecar.support.config.PriceFormula.Term;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** A formula applied to one action, to be worked out for each of its offers. */
final class Declaration {
    private static final MathContext UPWARDS = new MathContext(100, RoundingMode.CEILING);

    private final PriceFormula formula;
    private final ActionShape shape;
    private final Move move;
    private final Map<String, Numbers> ownFields = new HashMap<>();

    Declaration(PriceFormula formula, ActionShape shape, Move move) {
        this.formula = formula;
        this.shape = shape;
        this.move = move;
    }

    /** Null where the formula gives no sure answer. */
    @Nullable
    BigDecimal amount(JsonNode offer) {
        BigDecimal sum = BigDecimal.ZERO;
        for (Term term : formula.terms()) {
            BigDecimal product = term.coefficient();
            for (String name : term.names()) {
                BigDecimal value = value(name, offer, term.isProduct());
                if (value == null) {
                    return null;
                }
                product = product.multiply(value, UPWARDS);
            }
            sum = sum.add(Amounts.bounded(product));
        }
        return sum;
    }

    private @Nullable BigDecimal value(String name, JsonNode offer, boolean inProduct) {
        boolean isOffered = offer.hasNonNull(name);
        if (!shape.hasParameter(name) && !shape.offerFields().contains(name) && !isOffered) {
            return null;
        }
        JsonNode own = move.parameters().get(name);
        if (own == null && !isOffered) {
            return inProduct ? null : BigDecimal.ZERO;
        }
        BigDecimal offered = isOffered ? sure(offer.get(name), Numbers.in(offer.get(name)), inProduct) : null;
        if (own == null) {
            return offered;
        }
        BigDecimal given = sure(own, ownFields.computeIfAbsent(name, unused -> Numbers.in(own)), inProduct);
        if (shape.hasParameter(name)) {
            return given;
        }
        // The server may ignore a field that the action's schema lacks, so it cannot undercut or stand in for the
        // offer's.
        return given == null || (offered == null && (isOffered || inProduct))
                ? null
                : offered == null ? given : given.max(offered);
    }

    /** In a product, a negative number or a list of words would cancel the other factors. */
    private static @Nullable BigDecimal sure(JsonNode value, Numbers numbers, boolean inProduct) {
        boolean isNothing = value.isContainer() ? value.isEmpty() : value.isBoolean() && !value.booleanValue();
        boolean isUnsure =
                numbers.anyUnreadable || (inProduct ? !numbers.any || numbers.anyNegative : !numbers.any && !isNothing);
        return isUnsure ? null : numbers.sum;
    }
}
