package a2g.sidecar.play.rehearsal;

import a2g.sidecar.gamespec.GameSpec;
import a2g.sidecar.gamespec.action.ActionShape;
import a2g.sidecar.gamespec.action.Verdict;
import a2g.sidecar.gamespec.review.ExampleRequest;
import a2g.sidecar.play.decision.Answer;
import a2g.sidecar.play.decision.DecisionEncoder;
import a2g.sidecar.play.decision.RuleCheck;
import a2g.sidecar.play.decision.Tools;
import a2g.sidecar.play.limits.price.Price;
import a2g.sidecar.play.limits.price.Prices;
import a2g.sidecar.support.json.Json;
import a2g.sidecar.support.problem.Code;
import a2g.sidecar.support.problem.Problem;
import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** One game's spec under the prices now in force, and what a rehearsal asks of it. */
public final class Rehearsal {
    static final int MAX_CASES = 100;

    /** The decision's, the table's and the round's id, since there is none of them. */
    private static final String ID = "rehearsal";

    private static final String OFFERS = "availableActions";

    private final GameSpec spec;
    private final Prices prices;

    Rehearsal(GameSpec spec, Prices prices) {
        this.spec = spec;
        this.prices = prices;
    }

    /** What requests are made from: the examples, the State Schema and the actions. */
    public JsonNode describe() {
        ObjectNode reply = Json.object().set("game", prices.describe(spec));
        reply.put("kind", kind(spec.hasWindows())).set("stateSchema", spec.stateSchema());
        ArrayNode examples = reply.putArray("examples");
        for (ExampleRequest example : spec.exampleRequests()) {
            examples.addObject()
                    .put("line", example.line())
                    .put("kind", kind(Objects.requireNonNullElse(example.window(), spec.hasWindows())))
                    .set("payload", example.payload());
        }
        ArrayNode actions = reply.putArray("actions");
        for (String name : spec.actionNames()) {
            ActionShape shape = spec.shape(name);
            actions.addObject()
                    .put("name", name)
                    .set("parameters", shape.parameters())
                    .set("offerFields", Json.strings(new TreeSet<>(shape.offerFields())));
        }
        return reply.put("priceLines", priceLines(new TreeMap<>()));
    }

    /** One result for each case, in order, and the control file's lines for the actions priced at the whole seat. */
    public JsonNode check(JsonNode cases) {
        if (!cases.isArray() || cases.size() > MAX_CASES) {
            throw malformed("cases must be a list of at most %d.".formatted(MAX_CASES));
        }
        Map<String, ObjectNode> unpriced = new TreeMap<>();
        ObjectNode reply = Json.object();
        ArrayNode results = reply.putArray("results");
        for (JsonNode each : cases) {
            results.add(check(each, "cases[" + results.size() + "]", unpriced));
        }
        return reply.put("priceLines", unpriced.isEmpty() ? null : priceLines(unpriced));
    }

    public JsonNode tools(JsonNode offers, @Nullable String providerName) {
        return Tools.reply(spec, offers, providerName);
    }

    private ObjectNode check(JsonNode given, String place, Map<String, ObjectNode> unpriced) {
        JsonNode payload = given.path("payload");
        JsonNode offers = payload.path(OFFERS);
        if (!offers.isArray()) {
            throw malformed(place + ".payload must be an object with a list in availableActions.");
        }
        String kind = given.hasNonNull("kind") ? Json.string(given.get("kind")) : kind(spec.hasWindows());
        boolean window = kind(true).equals(kind);
        if (!window && !kind(false).equals(kind)) {
            throw malformed(place + ".kind must be turn or window, or left out.");
        }
        BigDecimal chips = given.hasNonNull("chips") ? Json.decimal(given.get("chips")) : BigDecimal.ZERO;
        if (chips == null || chips.signum() < 0) {
            throw malformed(place + ".chips must be a number from 0 up, or left out.");
        }
        ObjectNode result = Json.object();
        ArrayNode errors = result.putArray("stateErrors");
        spec.checkState(payload)
                .forEach(fault -> errors.addObject().put("path", fault.path()).put("message", fault.message()));
        if (!errors.isEmpty()) {
            return result;
        }
        JsonNode state = Json.object().setAll((ObjectNode) payload).without(OFFERS);
        result.set("decision", DecisionEncoder.encode(ID, spec, ID, ID, window, state, offers));
        if (given.has("answer")) {
            try {
                result.set("prices", price(judge(given.get("answer"), offers, window), offers, chips, unpriced));
            } catch (Problem refusal) {
                result.set("refusal", refusal.toJson().retain("code", "detail", "errors"));
            }
        }
        return result;
    }

    /** What would be sent. For a pass that is the default action where it is allowed, and else nothing. */
    private List<Verdict.Allowed> judge(JsonNode answer, JsonNode offers, boolean window) {
        if (answer.isNull()) {
            Verdict verdict = spec.judge(Json.object().put("action", spec.defaultAction()), offers);
            return verdict instanceof Verdict.Allowed allowed ? List.of(allowed) : List.of();
        }
        return RuleCheck.all(spec::judge, Answer.of(answer, null), offers, window, 0);
    }

    private ArrayNode price(
            List<Verdict.Allowed> actions, JsonNode offers, BigDecimal chips, Map<String, ObjectNode> unpriced) {
        ArrayNode priced = Json.array();
        BigDecimal left = chips;
        for (Verdict.Allowed allowed : actions) {
            RuleCheck.encode(allowed, spec.gameType(), ID);
            Price price = prices.price(spec, allowed.payload(), allowed.offers(), offers, left);
            left = left.subtract(price.amount()).max(BigDecimal.ZERO);
            priced.addObject()
                    .put("action", price.action())
                    .put("price", price.amount())
                    .put("priceBasis", price.basis().label());
            if (price.basis() == Price.Basis.WHOLE_SEAT) {
                unpriced.putIfAbsent(price.action(), allowed.payload());
            }
        }
        return priced;
    }

    /** For these actions, and for each other that the schemas show to cost the whole seat. */
    private @Nullable String priceLines(Map<String, ObjectNode> unpriced) {
        prices.bases(spec).forEachEntry((action, basis) -> {
            if (basis.stringValue().equals(Price.Basis.WHOLE_SEAT.label())) {
                unpriced.putIfAbsent(action, Json.object().put("action", action));
            }
        });
        return unpriced.isEmpty() ? null : Prices.linesToAdd(spec, unpriced.values());
    }

    private static String kind(boolean window) {
        return window ? "window" : "turn";
    }

    private static Problem malformed(String detail) {
        return new Problem(Code.MALFORMED_REQUEST, detail);
    }
}
