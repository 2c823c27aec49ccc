package a2g.sidecar.play.table;

import a2g.sidecar.gamespec.GameSpec;
import a2g.sidecar.play.decision.DecisionEncoder;
import a2g.sidecar.protocol.wire.ServerMessage.Failure;
import a2g.sidecar.support.time.Time;
import a2g.sidecar.support.time.Timestamps;
import java.math.BigDecimal;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** One asking of the agent. A turn whose answer the server refuses is asked again as a new decision. */
public final class Decision {
    final Turn turn;
    final Receipts receipts;
    final CompletableFuture<CloseReason> closed = new CompletableFuture<>();
    final @Nullable Failure rejection;

    @Nullable
    JsonNode passNote;

    private final long openedAt;
    private long shownDeadline = Time.NEVER;
    private String deadlineText = "";

    Decision(Turn turn, Receipts receipts, @Nullable Failure rejection, long openedAt) {
        this.turn = turn;
        this.receipts = receipts;
        this.rejection = rejection;
        this.openedAt = openedAt;
    }

    public String id() {
        return receipts.decisionId;
    }

    public Table table() {
        return turn.table;
    }

    public Turn turn() {
        return turn;
    }

    public Receipts receipts() {
        return receipts;
    }

    public String roundId() {
        return turn.round.id();
    }

    public @Nullable JsonNode passNote() {
        return passNote;
    }

    public long openedAt() {
        return openedAt;
    }

    public long deadline() {
        return turn.deadline();
    }

    public boolean isWindow() {
        return turn.prompt.window();
    }

    public JsonNode offers() {
        return turn.prompt.offers();
    }

    /** Writes its tools, which is slow, on any thread and also after it has closed. */
    public Supplier<ArrayNode> tools() {
        GameSpec spec = table().spec();
        return () -> spec.tools(offers());
    }

    /** Open, with no answer waiting to go out, and in a window no bet that stands. */
    public boolean needsAnswer() {
        return receipts.reason == null && turn.needsAnswer();
    }

    BigDecimal secondsLeft(long now) {
        return BigDecimal.valueOf(Math.max(0, deadline() - now) / Time.MILLISECOND, 3);
    }

    /** As the agent sees it now. */
    public ObjectNode view(Time time) {
        if (shownDeadline != deadline()) {
            // Once, since converting between the two clocks may come out a millisecond apart each time.
            shownDeadline = deadline();
            deadlineText = Timestamps.format(time.toWallMillis(shownDeadline));
        }
        ObjectNode view = DecisionEncoder.encode(
                        id(), table().spec(), table().id(), roundId(), isWindow(), turn.prompt.state(), offers())
                .put("timeoutSeconds", secondsLeft(time.now()))
                .put("deadline", deadlineText);
        if (rejection != null) {
            view.putObject("rejection").put("code", rejection.code()).put("message", rejection.message());
        }
        return view;
    }
}
