package a2g.sidecar.play.decision;

import a2g.sidecar.gamespec.GameSpec;
import a2g.sidecar.gamespec.action.Verdict;
import a2g.sidecar.gamespec.fault.Fault;
import a2g.sidecar.protocol.wire.ClientMessage;
import a2g.sidecar.support.json.Json;
import a2g.sidecar.support.json.Text;
import a2g.sidecar.support.problem.Code;
import a2g.sidecar.support.problem.Problem;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import java.util.function.BiFunction;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** Holds an answer to its decision's kind, its offers and the Action Schema, at a live table and in the arena alike. */
public final class RuleCheck {
    public static final int MAX_BETS = 1000;

    private RuleCheck() {}

    /**
     * All of an answer's actions, or a refusal of the first that fails.
     *
     * @param judge the game's {@link GameSpec#judge}
     * @param earlierBets how many the window has had already
     */
    public static List<Verdict.Allowed> all(
            BiFunction<ObjectNode, JsonNode, Verdict> judge,
            Answer answer,
            JsonNode offers,
            boolean window,
            int earlierBets) {
        if (answer.isArray() && !window) {
            throw new Problem(Code.MALFORMED_REQUEST, "A turn takes one action, not an array. Send the object alone.");
        }
        if (earlierBets + answer.actions().size() > MAX_BETS) {
            throw new Problem(Code.TOO_MANY, "A window takes %d bets at most. Bet fewer.".formatted(MAX_BETS));
        }
        List<Verdict.Allowed> passed = new ArrayList<>(answer.actions().size());
        for (ObjectNode action : answer.actions()) {
            Verdict verdict = judge.apply(action, offers);
            if (verdict instanceof Verdict.Invalid invalid) {
                throw invalid(action, invalid.faults(), answer.isArray() ? "/" + passed.size() : "");
            }
            if (!(verdict instanceof Verdict.Allowed allowed)) {
                throw notOffered(action, offers);
            }
            passed.add(allowed);
        }
        return passed;
    }

    /** The action's payload, or a refusal if its message would be too large. */
    public static byte[] encode(Verdict.Allowed allowed, String gameType, String tableId) {
        byte[] payload = Json.bytes(allowed.payload());
        if (payload.length > ClientMessage.roomForPayload(gameType, tableId)) {
            throw new Problem(
                    Code.REQUEST_TOO_LARGE, "With its envelope this action is over A2G's 64 KiB. Make it shorter.");
        }
        return payload;
    }

    private static Problem notOffered(ObjectNode action, JsonNode offers) {
        List<String> types = offers.valueStream()
                .map(offer -> offer.path("type").asString(""))
                .filter(type -> !type.isEmpty())
                .distinct()
                .toList();
        return new Problem(
                Code.ACTION_NOT_AVAILABLE,
                "The action '%s' is not offered now. Set \"action\" to one of: %s."
                        .formatted(name(action), Text.oneLine(String.join(", ", types))));
    }

    private static Problem invalid(ObjectNode action, List<Fault> faults, String pointer) {
        ArrayNode errors = Json.array();
        StringJoiner summary = new StringJoiner("; ");
        for (Fault fault : faults) {
            errors.addObject().put("path", pointer + fault.path()).put("message", fault.message());
            summary.add(fault.message());
        }
        return new Problem(
                        Code.INVALID_PARAMETERS,
                        "Nothing was sent. Correct the parameters of '%s'%s and try again: %s"
                                .formatted(name(action), pointer.isEmpty() ? "" : " at " + pointer, summary))
                .with("errors", errors);
    }

    private static String name(ObjectNode action) {
        return Text.oneLine(action.path("action").asString(""));
    }
}
