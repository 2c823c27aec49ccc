package a2g.sidecar.api.observe;

import a2g.sidecar.record.events.Event;
import a2g.sidecar.support.json.Text;
import a2g.sidecar.support.time.RateWindow;
import a2g.sidecar.support.time.Time;
import java.nio.charset.StandardCharsets;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.slf4j.event.Level;

/** A log line for each event that an operator should hear of, and none for normal play. A flood is counted instead. */
public final class EventLogger implements Consumer<Event> {
    private static final Logger LOG = LoggerFactory.getLogger("a2g.sidecar.events");
    private static final int LINES_A_MINUTE = 120;

    private final Time time;
    private final RateWindow notices = new RateWindow(LINES_A_MINUTE);
    private final RateWindow warnings = new RateWindow(LINES_A_MINUTE);
    private int leftOut;

    public EventLogger(Time time) {
        this.time = time;
    }

    @Override
    public void accept(Event event) {
        Level level = level(event);
        if (level == null) {
            return;
        }
        if (!(level == Level.INFO ? notices : warnings).tryUse(time.now())) {
            leftOut++;
            return;
        }
        // The data is ASCII JSON, so no text in it can start a line of its own.
        String data = Text.oneLine(new String(event.json(), StandardCharsets.US_ASCII));
        String rest =
                leftOut == 0 ? "" : " (%d lines before this were left out; the history has all)".formatted(leftOut);
        leftOut = 0;
        LOG.atLevel(level).log("{} {}{}", event.kind().historyType(), data, rest);
    }

    private static @Nullable Level level(Event event) {
        return switch (event.kind()) {
            case TABLE_JOINED -> Level.INFO;
            case CONTROL -> event.field("accepted").equals("true") ? Level.INFO : Level.WARN;
            case TABLE_LEFT -> event.field("reason").equals("session_lost") ? Level.WARN : Level.INFO;
            case DECISION_CLOSED -> event.field("reason").equals("timeout") ? Level.WARN : null;
            case FAIRNESS -> event.field("verified").equals("true") ? null : Level.ERROR;
            case VIOLATION, SERVER_ERROR, ACTION_FAILED, ACTION_HELD_BACK -> Level.WARN;
            default -> null;
        };
    }
}
