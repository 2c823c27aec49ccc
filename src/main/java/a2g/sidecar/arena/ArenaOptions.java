package a2g.sidecar.arena;

import a2g.sidecar.games.Game;
import a2g.sidecar.games.GameCatalog;
import a2g.sidecar.games.TableOptions;
import a2g.sidecar.games.wire.Chips;
import a2g.sidecar.games.wire.Refusal;
import a2g.sidecar.games.wire.Wire;
import a2g.sidecar.play.decision.Answer;
import a2g.sidecar.support.json.Text;
import a2g.sidecar.support.problem.Code;
import a2g.sidecar.support.problem.Problem;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * What a caller asks of an arena.
 *
 * @param seed as it was given, or made up
 * @param lastDeal {@link Long#MAX_VALUE} for no end
 * @param buyIn in cents
 * @param opening answers the first turn of each deal that allows it
 * @param keep for each seat, the name under which its rounds can be read afterwards; or none
 */
record ArenaOptions(
        Game game,
        TableOptions table,
        JsonNode seed,
        long firstDeal,
        long lastDeal,
        int lanes,
        int seats,
        long buyIn,
        boolean luck,
        boolean payloads,
        @Nullable Answer opening,
        boolean withRound,
        boolean withEvents,
        List<String> keep) {
    static final int MAX_LANES = 4096;

    /** Every language can count this far exactly. */
    private static final long MAX_DEAL = 1_000_000_000_000_000L;

    private static final List<String> OF_THE_TABLE = List.of("gameType", "seed", "bots", "rake", "maxPlayers");
    private static final List<String> OWN =
            List.of("firstDeal", "deals", "lanes", "seats", "buyIn", "luck", "payloads", "opening", "include", "keep");

    // Measured on the heap: a lane with two copies of its part of a reply. Each seat's result lists every other seat.
    private static final int BYTES_A_LANE = 5 << 10;
    private static final int BYTES_A_PLACE_WITH_BOTS = 1 << 10;
    private static final int BYTES_A_SEAT = 4 << 10;
    private static final int BYTES_A_PAIR_OF_SEATS = 1 << 10;
    private static final int BYTES_FOR_STEPS = 64 << 10;

    static ArenaOptions read(JsonNode request, GameCatalog games, String randomSeed) {
        for (String name : request.propertyNames()) {
            if (!OF_THE_TABLE.contains(name) && !OWN.contains(name)) {
                throw malformed("'%s' is not an option. They are %s, %s."
                        .formatted(Text.oneLine(name), String.join(", ", OF_THE_TABLE), String.join(", ", OWN)));
            }
        }
        try {
            return read(request, games.find(Wire.text(request, "gameType")).game(), randomSeed);
        } catch (Refusal refusal) {
            boolean isUnknownGame = refusal.code().equals("GAME_NOT_FOUND") && request.hasNonNull("gameType");
            throw new Problem(
                    isUnknownGame ? Code.GAME_NOT_FOUND : Code.MALFORMED_REQUEST, String.valueOf(refusal.getMessage()));
        }
    }

    private static ArenaOptions read(JsonNode request, Game game, String randomSeed) {
        int seats = (int) whole(request, "seats", game.seats().max(), 1);
        ObjectNode asked = request.asObject().deepCopy().retain(OF_THE_TABLE).put("resetStacks", true);
        if (!asked.hasNonNull("seed")) {
            asked.put("seed", randomSeed);
        }
        TableOptions table = TableOptions.read(asked, game, true, seats);
        if (seats + (game.hasBots() ? table.bots() : 0) < game.seats().min()) {
            throw malformed("This game needs %d players. Ask for more seats or bots."
                    .formatted(game.seats().min()));
        }
        long firstDeal = whole(request, "firstDeal", MAX_DEAL, 1);
        long deals = whole(request, "deals", MAX_DEAL, Long.MAX_VALUE - firstDeal + 1);
        List<String> include = strings(request, "include");
        if (!List.of("round", "events").containsAll(include)) {
            throw malformed("include may list round and events.");
        }
        List<String> keep = strings(request, "keep");
        if ((!keep.isEmpty() && keep.size() != seats) || keep.stream().anyMatch(name -> name.length() > 128)) {
            throw malformed("keep must have one short name for each of the %d seats.".formatted(seats));
        }
        if (request.hasNonNull("opening") && !request.path("opening").isObject()) {
            throw malformed("opening must be one action, such as {\"action\": \"place_bet\", \"amount\": 5}.");
        }
        return new ArenaOptions(
                game,
                table,
                asked.path("seed"),
                firstDeal,
                firstDeal - 1 + deals,
                (int) Math.min(deals, whole(request, "lanes", MAX_LANES, 1)),
                seats,
                request.hasNonNull("buyIn")
                        ? Chips.read(
                                request,
                                "buyIn",
                                game.stakes().minBuyIn(),
                                game.stakes().maxBuyIn(),
                                1)
                        : game.stakes().minBuyIn(),
                flag(request, "luck", false),
                flag(request, "payloads", true),
                request.hasNonNull("opening") ? Answer.of(request.path("opening"), null) : null,
                include.contains("round"),
                include.contains("events"),
                keep);
    }

    /** Whether a seat needs more than its requests and results. */
    boolean watches() {
        return withRound || withEvents || !keep.isEmpty();
    }

    /** The bytes of heap that one lane may hold. */
    long bytesALane() {
        long each = BYTES_A_SEAT + (long) seats * BYTES_A_PAIR_OF_SEATS + (watches() ? BYTES_FOR_STEPS : 0);
        return Math.max(BYTES_A_LANE, game.hasBots() ? table.size() * BYTES_A_PLACE_WITH_BOTS : 0) + seats * each;
    }

    /** The arena's share of the heap. */
    long bytes() {
        return lanes * bytesALane();
    }

    private static long whole(JsonNode request, String name, long most, long otherwise) {
        JsonNode value = request.path(name);
        if (!request.hasNonNull(name)) {
            return otherwise;
        }
        long number = value.isNumber() ? value.longValue(0) : 0;
        if (number < 1 || number > most) {
            throw malformed("%s must be a whole number from 1 to %d.".formatted(name, most));
        }
        return number;
    }

    private static boolean flag(JsonNode request, String name, boolean otherwise) {
        if (request.hasNonNull(name) && !request.path(name).isBoolean()) {
            throw malformed(name + " must be true or false.");
        }
        return request.path(name).booleanValue(otherwise);
    }

    private static List<String> strings(JsonNode request, String name) {
        JsonNode list = request.path(name);
        if (request.hasNonNull(name) && !(list.isArray() && list.valueStream().allMatch(JsonNode::isString))) {
            throw malformed(name + " must be a list of strings.");
        }
        return list.valueStream().map(JsonNode::stringValue).toList();
    }

    private static Problem malformed(String detail) {
        return new Problem(Code.MALFORMED_REQUEST, detail);
    }
}
