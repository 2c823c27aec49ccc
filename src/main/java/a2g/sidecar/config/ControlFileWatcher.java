package a2g.sidecar.config;

import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.scheduling.concurrent.CustomizableThreadFactory;

/**
 * Reads the control file over and over, which sees a swapped link and works on any file system. A change counts once
 * two readings agree, so that a file which is being written does not lift a pause for a moment.
 */
public final class ControlFileWatcher implements AutoCloseable {
    private static final long EVERY_MILLIS = 500;

    private final Supplier<Control> reader;
    private final Listener listener;
    private final ScheduledExecutorService timer =
            Executors.newSingleThreadScheduledExecutor(new CustomizableThreadFactory("a2g-control-"));
    private Reading last;
    private Reading told;

    /** One of the two is null. */
    public interface Listener {
        void changed(@Nullable Control control, @Nullable String error);
    }

    private record Reading(
            @Nullable Control control, @Nullable String error) {}

    public ControlFileWatcher(Supplier<Control> reader, Control first, Listener listener) {
        this.reader = reader;
        this.listener = listener;
        this.last = new Reading(first, null);
        this.told = last;
    }

    @SuppressWarnings("FutureReturnValueIgnored") // A failed reading is told to the listener.
    public void start() {
        timer.scheduleWithFixedDelay(this::poll, EVERY_MILLIS, EVERY_MILLIS, TimeUnit.MILLISECONDS);
    }

    void poll() {
        Reading now = read();
        if (now.equals(last) && !now.equals(told)) {
            told = now;
            listener.changed(now.control, now.error);
        }
        last = now;
    }

    private Reading read() {
        try {
            return new Reading(reader.get(), null);
        } catch (SettingException e) {
            return new Reading(null, e.getMessage());
        } catch (RuntimeException e) {
            // A task that throws is never run again, and later changes would go unseen.
            return new Reading(
                    null, "A2G_CONTROL_FILE cannot be read: " + e.getClass().getSimpleName());
        }
    }

    @Override
    public void close() {
        timer.shutdownNow();
    }
}
