package a2g.sidecar.play.limits.price;

import a2g.sidecar.gamespec.action.ActionShape;
import a2g.sidecar.play.limits.price.Price.Basis;
import a2g.sidecar.support.config.PriceFormula;
import a2g.sidecar.support.config.PriceFormula.Term;
import a2g.sidecar.support.json.Json;
import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** The rules that price one action under one offer. Each gives null where it knows no price. */
final class Pricing {
    static final List<String> OFFER_PRICES = List.of("callAmount", "cost");

    private final Move move;
    private final ActionShape shape;
    private final boolean mayBeFree;
    private final boolean isUnpriced;

    /**
     * @param mayBeFree whether it is the game's default or one of A2G's free moves
     * @param isUnpriced whether it is listed as costing money that nothing may state
     */
    Pricing(Move move, ActionShape shape, boolean mayBeFree, boolean isUnpriced) {
        this.move = move;
        this.shape = shape;
        this.mayBeFree = mayBeFree && !isUnpriced;
        this.isUnpriced = isUnpriced;
    }

    /** One rule, ready for any offer of the action. */
    interface Rule {
        @Nullable
        Price price(JsonNode offer);
    }

    /** The larger of {@code callAmount} and {@code cost}; 0 with neither, and null if one cannot be read. */
    static @Nullable BigDecimal floor(JsonNode offer) {
        BigDecimal floor = BigDecimal.ZERO;
        for (String field : OFFER_PRICES) {
            BigDecimal price = offer.hasNonNull(field) ? Numbers.read(offer.get(field)) : BigDecimal.ZERO;
            if (price == null) {
                return null;
            }
            floor = floor.max(Amounts.bounded(price));
        }
        return floor;
    }

    /** An offer's numbers. Its type is a name, even one such as "3bet". */
    static Numbers numbers(JsonNode offer) {
        return Numbers.in(
                offer instanceof ObjectNode fields
                        ? Json.object().setAll(fields).without("type")
                        : offer);
    }

    /** The rules that need no declaration: stated, offered and free. */
    @Nullable
    Price general(JsonNode offer) {
        boolean isOffered = OFFER_PRICES.stream().anyMatch(offer::hasNonNull);
        if (move.parameters().isEmpty()) {
            return isOffered
                    ? price(BigDecimal.ZERO, Basis.OFFERED, offer)
                    : mayBeFree && !numbers(offer).any ? price(BigDecimal.ZERO, Basis.FREE, offer) : null;
        }
        Numbers numbers = move.numbers();
        return numbers.any && !numbers.anyOther && !numbers.anyUnreadable && (isOffered || stakeIsHeeded(offer))
                ? price(numbers.sum, Basis.STATED, offer)
                : null;
    }

    /** A server may ignore an amount that it did not ask for, so that an all-in with an amount of 1 takes all. */
    private boolean stakeIsHeeded(JsonNode offer) {
        if (isUnpriced) {
            return statesStakeIn(shape::requires);
        }
        return statesStakeIn(field -> true)
                || offer.propertyNames().stream()
                        .anyMatch(field -> field.matches("(min|max)_?(?i:amount|bet|stake|wager)"))
                || (mayBeFree && !numbers(offer).any);
    }

    private boolean statesStakeIn(Predicate<String> fields) {
        for (Map.Entry<String, JsonNode> field : move.parameters().properties()) {
            if (shape.hasParameter(field.getKey()) && fields.test(field.getKey()) && Numbers.in(field.getValue()).any) {
                return true;
            }
        }
        return false;
    }

    /** The owner's word is final: where it gives no answer, no other rule does. */
    Rule declared(PriceFormula formula) {
        Declaration declaration = new Declaration(formula, shape, move);
        return offer -> price(declaration.amount(offer), Basis.DECLARED, offer);
    }

    /**
     * A stranger's game may have a published game's name and other fields. So a shipped formula holds only where the
     * general rules bear it out, once the fields that it multiplies by 0 are set aside.
     */
    Rule shipped(PriceFormula formula) {
        List<String> notMoney = formula.terms().stream()
                .filter(Pricing::isZero)
                .flatMap(term -> term.names().stream())
                .toList();
        Pricing rest = new Pricing(move.without(notMoney), shape, mayBeFree, isUnpriced);
        Rule declared = rest.declared(new PriceFormula(
                formula.terms().stream().filter(term -> !isZero(term)).toList()));
        return offer -> {
            Price claimed = declared.price(offer);
            Price seen = rest.general(offer);
            return claimed != null && seen != null && claimed.amount().compareTo(seen.amount()) == 0
                    ? claimed
                    : general(offer);
        };
    }

    private static boolean isZero(Term term) {
        return term.coefficient().signum() == 0;
    }

    private @Nullable Price price(@Nullable BigDecimal amount, Basis basis, JsonNode offer) {
        BigDecimal floor = floor(offer);
        return amount == null || floor == null ? null : new Price(move.name(), amount.max(floor), basis);
    }
}
