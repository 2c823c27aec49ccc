package a2g.sidecar.api.web.reply;

import a2g.sidecar.record.books.Books;
import java.math.BigDecimal;
import java.time.Duration;
import reactor.core.publisher.Mono;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.NullNode;
import tools.jackson.databind.node.ObjectNode;

/** Adds to a decision its round so far. */
public final class RoundSoFar {
    /** A turn must not wait long for the books. */
    private static final Duration LONGEST_WAIT = Duration.ofSeconds(1);

    private RoundSoFar() {}

    /** The round is null while the books cannot give it. */
    public static Mono<JsonNode> add(ObjectNode decision, Books books) {
        return Mono.fromFuture(() -> books.round(decision.path("roundId").stringValue()))
                .timeout(LONGEST_WAIT)
                .onErrorReturn(NullNode.getInstance())
                .elapsed()
                .map(timed -> {
                    BigDecimal left = decision.path("timeoutSeconds")
                            .decimalValue()
                            .subtract(BigDecimal.valueOf(timed.getT1(), 3));
                    return decision.put("timeoutSeconds", left.max(BigDecimal.ZERO))
                            .set("round", timed.getT2());
                });
    }
}
