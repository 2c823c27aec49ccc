package a2g.sidecar.support.config;

import java.util.Objects;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.springframework.scheduling.concurrent.CustomizableThreadFactory;

/**
 * Reads the control file over and over, which sees a swapped link and works on any file system. What a change tightens
 * counts at once. What it loosens counts once the file has stood for 2 s, so a file that is half written lifts nothing.
 */
public final class ControlFileWatcher implements AutoCloseable {
    private static final long EVERY_MILLIS = 500;
    private static final long LOOSENS_AFTER_MILLIS = 2000;

    private final SidecarProperties.ControlSource source;
    private final Consumer<Control> onChange;
    private final Consumer<String> onError;
    private final ScheduledExecutorService timer =
            Executors.newSingleThreadScheduledExecutor(new CustomizableThreadFactory("a2g-control-"));
    private Reading last = new Reading(null, null, null);
    private long stoodMillis;
    private Control held;
    private @Nullable String toldError;

    /** It has a control or an error. The text is null if the file could not be read. */
    private record Reading(
            @Nullable String text,
            @Nullable Control control,
            @Nullable String error) {}

    public ControlFileWatcher(
            SidecarProperties.ControlSource source,
            Control first,
            Consumer<Control> onChange,
            Consumer<String> onError) {
        this.source = source;
        this.onChange = onChange;
        this.onError = onError;
        this.held = first;
    }

    @SuppressWarnings("FutureReturnValueIgnored") // A failed reading goes to onError.
    public void start() {
        timer.scheduleWithFixedDelay(this::poll, EVERY_MILLIS, EVERY_MILLIS, TimeUnit.MILLISECONDS);
    }

    void poll() {
        Reading now = read();
        stoodMillis = now.equals(last) ? stoodMillis + EVERY_MILLIS : 0;
        last = now;
        if (now.control != null) {
            Control next = stoodMillis >= LOOSENS_AFTER_MILLIS ? now.control : held.tightenedBy(now.control);
            if (!next.equals(held) || (toldError != null && next.equals(now.control))) {
                held = next;
                toldError = null;
                onChange.accept(next);
            }
        } else if (stoodMillis > 0 && !Objects.equals(now.error, toldError)) {
            // Only at the second reading, since an editor empties the file for a moment as it saves.
            toldError = now.error;
            onError.accept(now.error);
        }
    }

    private Reading read() {
        String text = null;
        try {
            text = ControlFile.text(Objects.requireNonNull(source.file()));
            return text.equals(last.text) ? last : new Reading(text, ControlFile.parse(text), null);
        } catch (SettingException e) {
            return new Reading(text, null, e.getMessage());
        } catch (RuntimeException e) {
            // A task that throws is never run again, and later changes would go unseen.
            return new Reading(
                    text,
                    null,
                    "A2G_CONTROL_FILE cannot be read: " + e.getClass().getSimpleName());
        }
    }

    @Override
    public void close() {
        timer.shutdownNow();
    }
}
