package a2g.sidecar.arena;

import a2g.sidecar.gamespec.GameSpec;
import a2g.sidecar.gamespec.action.Verdict;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** A game's spec, with the verdicts that it gave lately. Training repeats a few moves millions of times. Any thread may call it. */
final class Rules {
    private static final int MAX_VERDICTS = 1024;
    private static final int MAX_FIELDS = 4;
    private static final int MAX_TEXT = 64;

    final GameSpec spec;

    private final Map<List<JsonNode>, Verdict> verdicts = new ConcurrentHashMap<>();

    Rules(GameSpec spec) {
        this.spec = spec;
    }

    Verdict judge(ObjectNode action, JsonNode offers) {
        List<JsonNode> key = List.of(action, offers);
        Verdict verdict = verdicts.get(key);
        if (verdict == null) {
            verdict = spec.judge(action, offers);
            if (verdict instanceof Verdict.Allowed && isSmall(action)) {
                if (verdicts.size() >= MAX_VERDICTS) {
                    verdicts.clear();
                }
                verdicts.put(key, verdict);
            }
        }
        return verdict;
    }

    private static boolean isSmall(ObjectNode action) {
        return action.size() <= MAX_FIELDS
                && action.valueStream()
                        .allMatch(value ->
                                value.isValueNode() && value.asString("").length() <= MAX_TEXT);
    }
}
