package a2g.sidecar.games;

import a2g.sidecar.games.wire.Refusal;
import a2g.sidecar.games.wire.Wire;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;
import tools.jackson.databind.node.StringNode;

/**
 * How one table is run.
 *
 * @param seed fixes the cards of each round by its number alone; null leaves them to the house
 * @param bots how many empty seats bots take
 * @param styles one of the game's styles for each bot; none leaves them to the game
 * @param rounds how many rounds are dealt before the table rests for good
 * @param sitOut a request for stakes also offers the game's default action, which ends the wait for that seat
 * @param selfPlay one wallet may hold both seats
 */
public record TableOptions(
        int size,
        @Nullable String seed,
        boolean resetStacks,
        boolean rake,
        int bots,
        List<String> styles,
        boolean fast,
        int rounds,
        boolean sitOut,
        boolean selfPlay) {
    static final int NO_END = Integer.MAX_VALUE;

    private static final int MAX_ROUNDS = 100_000_000;
    private static final int MAX_SEED_LENGTH = 200;
    private static final List<String> NAMES = List.of(
            "gameType", "maxPlayers", "seed", "resetStacks", "rake", "bots", "pace", "rounds", "sitOut", "selfPlay");

    public static TableOptions usual(int size, boolean fast) {
        return new TableOptions(size, null, false, true, size, List.of(), fast, NO_END, false, false);
    }

    /** From the body that creates a room. {@code fast} is the house's own pace, and {@code agents} how many seats must be left for agents. */
    public static TableOptions read(JsonNode request, Game game, boolean fast, int agents) {
        if (!NAMES.containsAll(request.propertyNames())) {
            String unknown = request.propertyNames().stream()
                    .filter(name -> !NAMES.contains(name))
                    .findFirst()
                    .orElseThrow();
            throw invalid("'%.40s' is not an option. They are %s.".formatted(unknown, String.join(", ", NAMES)));
        }
        boolean selfPlay = flag(request, "selfPlay", false);
        int bots = bots(request.path("bots"), game, selfPlay ? 0 : -1);
        int size = whole(
                request,
                "maxPlayers",
                game.seats().min(),
                game.seats().max(),
                selfPlay
                        ? 2
                        : Math.min(game.seats().max(), Math.max(game.seats().usual(), Math.max(bots, 0) + agents)));
        if (Math.max(bots, 0) + agents > size) {
            throw invalid("A table of %d (maxPlayers) has no room for these bots and %d more. Ask for fewer."
                    .formatted(size, agents));
        }
        if (selfPlay && !(game.allowsHeadToHead() && size == 2 && bots == 0)) {
            throw invalid(
                    "selfPlay is for a table with two seats and no bots, in a game where two can play each other.");
        }
        String pace = request.hasNonNull("pace") ? Wire.text(request, "pace") : fast ? "fast" : "normal";
        if (!List.of("fast", "normal").contains(pace)) {
            throw invalid("pace must be fast or normal.");
        }
        return new TableOptions(
                size,
                seed(request.path("seed")),
                flag(request, "resetStacks", false),
                flag(request, "rake", true),
                bots < 0 ? size : bots,
                request.path("bots").valueStream().map(JsonNode::stringValue).toList(),
                pace.equals("fast"),
                whole(request, "rounds", 1, MAX_ROUNDS, NO_END),
                flag(request, "sitOut", false),
                selfPlay);
    }

    /** Whether it differs from the house's own tables in more than its size. */
    public boolean isControlled(boolean houseIsFast) {
        return !equals(usual(size, houseIsFast));
    }

    /** Without the seed, which would show the cards to every player. */
    public ObjectNode toJson() {
        ObjectNode json = Wire.object()
                .put("seeded", seed != null)
                .put("resetStacks", resetStacks)
                .put("rake", rake)
                .put("bots", bots == size ? null : Integer.valueOf(bots))
                .put("pace", fast ? "fast" : "normal")
                .put("rounds", rounds == NO_END ? null : Integer.valueOf(rounds))
                .put("sitOut", sitOut)
                .put("selfPlay", selfPlay);
        return styles.isEmpty() ? json : json.set("bots", Wire.array(styles, StringNode::valueOf));
    }

    private static int bots(JsonNode value, Game game, int otherwise) {
        if (value.isMissingNode() || value.isNull()) {
            return otherwise;
        }
        int most = game.hasBots() ? game.seats().max() - 1 : 0;
        if (value.isArray()
                && value.size() <= most
                && value.valueStream()
                        .allMatch(style -> style.isString() && game.botStyles().contains(style.stringValue()))) {
            return value.size();
        }
        return Wire.whole(value, 0, most)
                .orElseThrow(() -> invalid(
                        game.hasBots()
                                ? "bots must be a whole number from 0 to %d, or a list of up to %d of these styles: %s."
                                        .formatted(most, most, String.join(", ", game.botStyles()))
                                : "This game has no bots. Leave bots out."));
    }

    private static @Nullable String seed(JsonNode value) {
        if (value.isMissingNode() || value.isNull()) {
            return null;
        }
        if (!(value.isIntegralNumber() || value.isString()) || value.asString().length() > MAX_SEED_LENGTH) {
            throw invalid("seed must be a whole number or a string, of at most " + MAX_SEED_LENGTH + " characters.");
        }
        return value.asString();
    }

    private static boolean flag(JsonNode request, String name, boolean otherwise) {
        if (request.hasNonNull(name) && !request.path(name).isBoolean()) {
            throw invalid(name + " must be true or false.");
        }
        return request.hasNonNull(name) ? request.path(name).booleanValue() : otherwise;
    }

    private static int whole(JsonNode request, String name, int min, int max, int otherwise) {
        return !request.hasNonNull(name)
                ? otherwise
                : Wire.whole(request.path(name), min, max)
                        .orElseThrow(
                                () -> invalid("%s must be a whole number from %d to %d.".formatted(name, min, max)));
    }

    private static Refusal invalid(String message) {
        return new Refusal("INVALID_REQUEST", message);
    }
}
