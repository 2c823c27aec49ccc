package a2g.sidecar.play.runtime.seating;

import a2g.sidecar.play.fairness.Commitments;
import a2g.sidecar.play.table.Receipts;
import a2g.sidecar.play.table.Round;
import a2g.sidecar.play.table.SavedParts;
import a2g.sidecar.play.table.SavedTable;
import a2g.sidecar.play.table.Table;
import a2g.sidecar.protocol.wire.Annotations;
import a2g.sidecar.support.json.Json;
import a2g.sidecar.support.time.Time;
import a2g.sidecar.support.time.Timers;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * A table, and how sure we are of our seat at it.
 *
 * <pre>
 * JOINING              -> SEATED       the join's reply comes, or the table speaks
 * JOINING              -> UNCONFIRMED  the reply is lost, so the join may have bought in
 * UNCONFIRMED          -> SEATED       the table speaks
 * UNCONFIRMED          -> JOINING      the agent joins again
 * any                  -> GONE         we left, the join was refused, or the session was lost
 * </pre>
 */
public final class Seat {
    private enum Standing {
        JOINING,
        UNCONFIRMED,
        SEATED,
        GONE
    }

    /** From a drop until the end of the batch in which the table reports, nothing is done at it. */
    private enum Report {
        AWAITED,
        JUST_CAME,
        NOT_NEEDED
    }

    private final Table table;
    private final Timers.Timer timer;
    private final Commitments commitments = new Commitments();
    private Standing standing = Standing.JOINING;
    private Report report = Report.NOT_NEEDED;
    private long unconfirmedSince;
    private boolean restored;
    private boolean heldUp;
    private @Nullable CompletableFuture<Boolean> leaving;
    private @Nullable String mark;
    private @Nullable String updateMark;

    private Annotations annotations = Annotations.NONE;

    Seat(Table table, Timers timers, Consumer<Seat> onTimer) {
        this.table = table;
        this.timer = timers.timer(() -> onTimer.accept(this));
    }

    public String id() {
        return table.id();
    }

    public Table table() {
        return table;
    }

    public Commitments commitments() {
        return commitments;
    }

    public boolean isSeated() {
        return standing == Standing.SEATED;
    }

    public boolean isGone() {
        return standing == Standing.GONE;
    }

    public boolean isAwaitingReport() {
        return report == Report.AWAITED;
    }

    /** The name under which its rounds are booked, from the first that has had no action. */
    public @Nullable String agent() {
        return annotations.agent();
    }

    /**
     * A replay is skipped up to the last message that was applied. A server may leave updates out of a replay, so the
     * last message of another kind is kept too.
     */
    public boolean wasLastApplied(String messageMark) {
        return messageMark.equals(mark) || messageMark.equals(updateMark);
    }

    public Stream<String> marks() {
        return Stream.of(mark, updateMark).filter(Objects::nonNull);
    }

    public void applied(String messageMark, boolean isUpdate) {
        mark = isUpdate ? mark : messageMark;
        updateMark = isUpdate ? messageMark : null;
    }

    /** Whether messages have come for it that cannot be applied yet. */
    public void heldUp(boolean value) {
        heldUp = value;
    }

    /** Adds to the commit what has changed since the last one. */
    public void save(SavedParts parts, ObjectNode commit, String specKey, Time time) {
        parts.save(commit, "seat", new SeatPart(specKey, isSeated(), agent(), commitments.save()), SeatPart::record);
        parts.save(commit, "marks", new MarksPart(mark, updateMark), MarksPart::record);
        SavedTable.save(table, parts, commit, time);
    }

    private record SeatPart(
            String specKey, boolean seated, @Nullable String agent, ObjectNode seeds) {
        JsonNode record() {
            return Json.object()
                    .put("spec", specKey)
                    .put("seated", seated)
                    .put("agent", agent)
                    .set("seeds", seeds);
        }
    }

    private record MarksPart(
            @Nullable String mark, @Nullable String updateMark) {
        JsonNode record() {
            return Json.object().put("mark", mark).put("updateMark", updateMark).removeNulls();
        }
    }

    /** Gives the receipts of its closed decisions. */
    public List<Receipts> restore(JsonNode saved, SavedTable.Parts parts, Time time) {
        standing = saved.required("seated").booleanValue() ? Standing.SEATED : Standing.UNCONFIRMED;
        // Formats 1 and 2 had the marks in the seat's record.
        JsonNode marks = Objects.requireNonNullElse(parts.take("marks"), saved);
        mark = Json.string(marks.get("mark"));
        updateMark = Json.string(marks.get("updateMark"));
        annotations = new Annotations(null, Json.string(saved.get("agent")), true);
        commitments.restore(saved.required("seeds"));
        restored = true;
        return SavedTable.restore(table, saved, parts, time);
    }

    boolean isUnconfirmed() {
        return standing == Standing.UNCONFIRMED;
    }

    boolean isHeldUp() {
        return heldUp;
    }

    long unconfirmedSince() {
        return unconfirmedSince;
    }

    void joining(Annotations given) {
        standing = Standing.JOINING;
        annotate(given);
    }

    /** Takes a join's name, if it has one, and its note. Says whether either is news. */
    boolean annotate(Annotations given) {
        String before = agent();
        annotations = new Annotations(given.note(), given.hasAgent() ? given.agent() : before, true);
        return given.note() != null || !Objects.equals(before, agent());
    }

    /** What the history says of its join. */
    ObjectNode terms() {
        return Json.object().put("buyIn", table.buyIn()).put("agent", agent()).set("note", annotations.note());
    }

    /** What the history says of one of its rounds when that ends. */
    public ObjectNode closingFigures(Round round, long serverMillis) {
        return Json.object()
                .put("agent", agent())
                .put("staked", round.staked())
                .put("acted", round.acted())
                .put("serverTime", serverMillis);
    }

    void unconfirmed(long now) {
        standing = Standing.UNCONFIRMED;
        unconfirmedSince = now;
    }

    /** Says whether that is news. */
    boolean confirm() {
        boolean news = standing == Standing.JOINING || standing == Standing.UNCONFIRMED;
        standing = news ? Standing.SEATED : standing;
        return news;
    }

    void gone() {
        standing = Standing.GONE;
        table.seatGone();
        timer.cancel();
    }

    /** The leave call that is under way, if one is. */
    @Nullable
    CompletableFuture<Boolean> leaving() {
        return leaving;
    }

    void leaving(@Nullable CompletableFuture<Boolean> call) {
        leaving = call;
        table.leaving(call != null);
    }

    void disconnected() {
        report = isSeated() ? Report.AWAITED : report;
        table.disconnected();
    }

    /** After a restart, only the server's clock says how old the open turn is. */
    void reported(@Nullable Long serverMillis, long at) {
        if (restored && serverMillis != null) {
            table.correctAge(serverMillis, at);
        }
        restored = false;
        report = Report.JUST_CAME;
    }

    void batchEnded() {
        report = report == Report.JUST_CAME ? Report.NOT_NEEDED : report;
    }

    /** Lets the table do what is due. */
    void advance(boolean connected, long now) {
        table.advance(connected && report == Report.NOT_NEEDED && !heldUp, now);
        timer.set(table.nextWake());
    }
}
