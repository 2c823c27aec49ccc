package a2g.sidecar.config;

import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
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
    private final Consumer<Control> onChange;
    private final Consumer<String> onError;
    private final ScheduledExecutorService timer =
            Executors.newSingleThreadScheduledExecutor(new CustomizableThreadFactory("a2g-control-"));
    private Reading last;
    private Reading told;

    /** One of the two is null. */
    private record Reading(
            @Nullable Control control, @Nullable String error) {}

    public ControlFileWatcher(
            Supplier<Control> reader, Control first, Consumer<Control> onChange, Consumer<String> onError) {
        this.reader = reader;
        this.onChange = onChange;
        this.onError = onError;
        this.last = new Reading(first, null);
        this.told = last;
    }

    @SuppressWarnings("FutureReturnValueIgnored") // A failed reading goes to onError.
    public void start() {
        timer.scheduleWithFixedDelay(this::poll, EVERY_MILLIS, EVERY_MILLIS, TimeUnit.MILLISECONDS);
    }

    void poll() {
        Reading now = read();
        if (now.equals(last) && !now.equals(told)) {
            told = now;
            if (now.control != null) {
                onChange.accept(now.control);
            } else {
                onError.accept(now.error);
            }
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
