package a2g.sidecar.play.table;

import static a2g.sidecar.testing.Jsons.json;
import static org.assertj.core.api.Assertions.assertThat;

import a2g.sidecar.gamespec.GameSpec;
import a2g.sidecar.gamespec.action.Verdict;
import a2g.sidecar.gamespec.fault.InvalidSpecException;
import a2g.sidecar.play.decision.Answer;
import a2g.sidecar.support.json.Json;
import a2g.sidecar.support.json.MalformedJsonException;
import a2g.sidecar.support.problem.Problem;
import a2g.sidecar.testing.Mutations;
import a2g.sidecar.testing.ScriptedServer;
import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Whatever an agent posts is an action that fits, or a named refusal. */
class AnswerPropertiesTest {
    @Test
    void anyBodyIsJudgedOrRefusedByName() throws InvalidSpecException {
        GameSpec spec = GameSpec.parse(ScriptedServer.spec());
        JsonNode offers = json("[{'type':'climb','minAmount':5,'maxAmount':50}]");
        List<String> bodies = List.of(
                "{'action':'climb','amount':12.5}", "[{'action':'climb','amount':5},{'action':'land','x':[1]}]");

        Map<String, Long> outcomes = Mutations.outcomes(bodies, body -> {
            try {
                ObjectNode action = Answer.of(Json.parse(body), null).actions().get(0);
                Verdict verdict = spec.judge(action, offers);
                if (verdict instanceof Verdict.Allowed allowed) {
                    assertThat(allowed.payload().propertyNames()).containsExactlyInAnyOrder("action", "amount");
                    assertThat(allowed.payload().get("amount").decimalValue())
                            .isBetween(BigDecimal.valueOf(5), BigDecimal.valueOf(50));
                    return "allowed";
                }
                return verdict instanceof Verdict.Invalid ? "invalid" : "not offered";
            } catch (MalformedJsonException e) {
                return "not JSON";
            } catch (Problem refusal) {
                return refusal.code().name();
            }
        });

        assertThat(outcomes).containsOnlyKeys("allowed", "invalid", "not offered", "not JSON", "MALFORMED_REQUEST");
    }
}
