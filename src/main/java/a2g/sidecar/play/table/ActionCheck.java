package a2g.sidecar.play.table;

import a2g.sidecar.gamespec.action.Verdict;
import a2g.sidecar.play.decision.Answer;
import a2g.sidecar.play.decision.RuleCheck;
import a2g.sidecar.play.limits.price.Price;
import a2g.sidecar.play.table.Submission.Checked;
import a2g.sidecar.protocol.wire.Annotations;
import a2g.sidecar.support.json.Json;
import a2g.sidecar.support.problem.Code;
import a2g.sidecar.support.problem.Problem;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** The gate that every action passes, the default too: offered, within its offer, valid, and within the limits. */
final class ActionCheck {
    private ActionCheck() {}

    /** All of an answer's actions, or a refusal of the first that fails. */
    static List<Checked> all(Turn turn, Answer answer, int earlierBets) {
        Table table = turn.table;
        JsonNode offers = turn.prompt.offers();
        List<Checked> passed = new ArrayList<>(answer.actions().size());
        BigDecimal added = BigDecimal.ZERO;
        for (Verdict.Allowed allowed :
                RuleCheck.all(table.spec()::judge, answer, offers, turn.prompt.window(), earlierBets)) {
            int index = passed.size();
            Checked checked =
                    priced(table, answer.actions().get(index), answer.notes().get(index), allowed, offers, added);
            passed.add(checked);
            added = added.add(checked.price().amount());
        }
        added = BigDecimal.ZERO;
        for (Checked checked : passed) {
            Problem forbidden = limits(table, checked, added);
            if (forbidden != null) {
                throw forbidden;
            }
            added = added.add(checked.price().amount());
        }
        return passed;
    }

    /** The game's default action if it may be sent. Nothing else is ever put in its place. */
    static @Nullable Checked fallback(Table table, Decision decision) {
        ObjectNode action = Json.object().put("action", table.spec().defaultAction());
        Answer answer = Answer.of(action.set(Annotations.NOTE, decision.passNote), null);
        try {
            return all(decision.turn, answer, 0).get(0);
        } catch (Problem refused) {
            if (refused.code() == Code.LIMIT_EXCEEDED) {
                table.effects.refused(decision.id(), answer, refused);
            }
            return null;
        }
    }

    /** Why an action that is already counted in the stakes may no longer leave, or null. */
    static @Nullable Problem again(Table table, Checked checked) {
        return limits(table, checked, checked.price().amount().negate());
    }

    private static @Nullable Problem limits(Table table, Checked checked, BigDecimal added) {
        return table.limits.checkAction(table.spec(), checked.action(), checked.price(), table.round.stake, added);
    }

    private static Checked priced(
            Table table,
            ObjectNode action,
            @Nullable JsonNode note,
            Verdict.Allowed allowed,
            JsonNode offers,
            BigDecimal added) {
        byte[] payload = RuleCheck.encode(allowed, table.gameType(), table.id());
        BigDecimal seatLeft = Objects.requireNonNullElse(table.exposure.leftToStake(table.round.stake), added)
                .subtract(added);
        Price price = table.limits
                .prices()
                .price(table.spec(), allowed.payload(), allowed.offers(), offers, seatLeft.max(BigDecimal.ZERO));
        return new Checked(action, Json.encoded(payload), price, note);
    }
}
