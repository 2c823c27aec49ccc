package a2g.sidecar.play.limits.price;

import a2g.sidecar.gamespec.GameSpec;
import a2g.sidecar.gamespec.action.ActionShape;
import a2g.sidecar.play.limits.price.Price.Basis;
import a2g.sidecar.support.config.Control;
import a2g.sidecar.support.config.ControlFile;
import a2g.sidecar.support.config.PriceDeclarations;
import a2g.sidecar.support.config.PriceFormula;
import a2g.sidecar.support.json.Json;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Prices an action in any game. The first rule that fits holds: the owner's declaration, a shipped one, the stakes that
 * the action states, its offer's price, a free move. Anything else may cost the whole seat. It is immutable.
 */
public final class Prices {
    /** The moves that A2G itself publishes as costing nothing. */
    private static final Set<String> FREE_MOVES = Set.of("fold", "check", "hit", "stand", "no_bet");

    private static final Control SHIPPED = shipped();

    private final PriceDeclarations owners;
    private final Set<String> unpriced;

    private Prices(PriceDeclarations owners, Set<String> unpriced) {
        this.owners = owners;
        this.unpriced = unpriced;
    }

    /** The first call reads the shipped declarations, so make it before play begins. */
    public static Prices of(PriceDeclarations owners, List<String> unpricedActions) {
        return new Prices(
                owners,
                Stream.concat(unpricedActions.stream(), SHIPPED.limits().unpricedActions().stream())
                        .map(ActionSpelling::of)
                        .collect(Collectors.toUnmodifiableSet()));
    }

    /**
     * The dearest price that the fitting offers give.
     *
     * @param action the action with its name under {@code action}, or the payload that the judge allowed
     * @param seatLeft the seat's chips less its stake in this round
     */
    public Price price(
            GameSpec spec, ObjectNode action, List<JsonNode> fittingOffers, JsonNode allOffers, BigDecimal seatLeft) {
        Move move = Move.of(action);
        Pricing.Rule rule = rule(spec, move);
        Price dearest = new Price(move.name(), BigDecimal.ZERO, Basis.FREE);
        List<JsonNode> offers = fittingOffers.isEmpty() ? List.of(Json.object()) : fittingOffers;
        boolean isKnown = true;
        for (JsonNode offer : offers) {
            Price price = rule.price(offer);
            isKnown &= price != null;
            dearest = price != null && price.amount().compareTo(dearest.amount()) >= 0 ? price : dearest;
        }
        return isKnown
                ? dearest
                : new Price(
                        move.name(),
                        wholeSeat(move, offers, allOffers, seatLeft).max(dearest.amount()),
                        Basis.WHOLE_SEAT);
    }

    /** {@code {action: basis}}, for an action and an offer that have all the fields that the schemas give them. */
    public ObjectNode bases(GameSpec spec) {
        Set<String> actions = new TreeSet<>(spec.actionNames());
        actions.addAll(owners.of(spec.gameType()).keySet());
        ObjectNode bases = Json.object();
        for (String name : actions) {
            ActionShape shape = spec.shape(name);
            ObjectNode offer = Json.object();
            ObjectNode action = Json.object();
            // Where one schema serves all actions, a free move is not meant to carry the others' optional fields.
            if (!(mayBeFree(spec, name) && shape.requiresNothing())) {
                shape.offerFields().forEach(field -> offer.put(field, 1));
                boolean isOffered = Pricing.OFFER_PRICES.stream().anyMatch(offer::has);
                boolean isDeclared = owners.of(spec.gameType()).containsKey(name);
                action = isOffered && shape.requiresNothing() && !isDeclared ? action : shape.sample();
            }
            Price price = rule(spec, Move.of(action.put("action", name))).price(offer);
            bases.put(name, (price == null ? Basis.WHOLE_SEAT : price.basis()).label());
        }
        return bases;
    }

    /** The game's description with its {@link #bases} as {@code prices}. */
    public ObjectNode describe(GameSpec spec) {
        return spec.describe().set("prices", bases(spec));
    }

    /** Three lines of YAML for the control file. The price in them is marked as a guess, or left to fill in. */
    public static String linesToAdd(GameSpec spec, ObjectNode action) {
        return linesToAdd(spec, List.of(action));
    }

    /** The same, with one line for each action. */
    public static String linesToAdd(GameSpec spec, Collection<ObjectNode> actions) {
        return PriceLines.of(spec, actions.stream().map(Move::of).toList());
    }

    /** At any depth. A string that starts with a digit counts. */
    public static boolean hasNumber(JsonNode value) {
        return Numbers.in(value).any;
    }

    private Pricing.Rule rule(GameSpec spec, Move move) {
        Pricing pricing = new Pricing(
                move,
                spec.shape(move.name()),
                mayBeFree(spec, move.name()),
                unpriced.contains(ActionSpelling.of(move.name())));
        PriceFormula own = owners.of(spec.gameType()).get(move.name());
        PriceFormula shipped = SHIPPED.prices().of(spec.gameType()).get(move.name());
        return own != null ? pricing.declared(own) : shipped != null ? pricing.shipped(shipped) : pricing::general;
    }

    private static boolean mayBeFree(GameSpec spec, String action) {
        return action.equals(spec.defaultAction()) || FREE_MOVES.contains(action);
    }

    /** The offers may show that the server has put more at the seat than we know of. */
    private static BigDecimal wholeSeat(Move move, List<JsonNode> offers, JsonNode allOffers, BigDecimal seatLeft) {
        Numbers own = move.numbers();
        BigDecimal most = Amounts.bounded(seatLeft).max(own.sum);
        // Stakes alone come here only if they were not believed, so they tell no more than no number does.
        boolean tellsNothing = !own.anyOther || own.anyUnreadable || own.sum.signum() == 0;
        for (JsonNode offer : offers) {
            for (String field : Pricing.OFFER_PRICES) {
                most = most.max(Numbers.in(offer.path(field)).sum);
            }
            most = tellsNothing ? most.max(Pricing.numbers(offer).largest) : most;
        }
        if (tellsNothing) {
            for (JsonNode offer : allOffers) {
                most = most.max(Numbers.in(offer.path("maxAmount")).largest);
            }
        }
        return most;
    }

    private static Control shipped() {
        try (InputStream in = Objects.requireNonNull(Prices.class.getResourceAsStream("/prices.yaml"))) {
            return ControlFile.parse(new String(in.readAllBytes(), StandardCharsets.UTF_8));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
