package a2g.sidecar.play.runtime;

import a2g.sidecar.play.runtime.catalog.SpecParser;
import a2g.sidecar.protocol.upstream.Upstream;
import a2g.sidecar.protocol.wire.Secrets;
import a2g.sidecar.record.events.Event;
import a2g.sidecar.record.store.StateFiles;
import a2g.sidecar.support.time.Time;
import java.io.Flushable;
import java.util.List;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import java.util.random.RandomGenerator;

/**
 * All that the engine has of the outside world. The simulation replaces every part.
 *
 * @param random must be secure: ids come from it
 * @param owner runs a task on the engine's thread
 * @param workers run what would hold that thread up
 */
public record Wiring(
        Time time,
        RandomGenerator random,
        Upstream upstream,
        Secrets secrets,
        StateFiles files,
        Flushable history,
        List<Consumer<Event>> eventReaders,
        SpecParser specParser,
        Executor owner,
        Executor workers) {}
