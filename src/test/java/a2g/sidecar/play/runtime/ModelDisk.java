package a2g.sidecar.play.runtime;

import a2g.sidecar.record.events.Event;
import a2g.sidecar.record.events.Kind;
import a2g.sidecar.record.store.Flag;
import a2g.sidecar.record.store.StateFiles;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import tools.jackson.databind.JsonNode;

/** State files in memory. A write may be slow or fail, and the process may die before, in or just after one. */
final class ModelDisk implements StateFiles {
    boolean full;
    boolean historyFull;
    boolean killAtNextWrite;

    /** Runs in each write, and may take its time. */
    Runnable whileWriting = () -> {};

    /** The actions that have a line in the history, and have not left yet. */
    private final List<String> recorded = new ArrayList<>();

    private final List<Event> unwritten = new ArrayList<>();

    private final World world;
    private final Consumer<List<Event>> history;
    private final ByteArrayOutputStream resume = new ByteArrayOutputStream();
    private final Set<Flag> flags = new HashSet<>();

    /** Unwinds the batch in hand, as {@code kill -9} would. */
    static final class Killed extends Error {
        final boolean committed;

        Killed(boolean committed) {
            super(null, null, false, false);
            this.committed = committed;
        }
    }

    /** {@code history} gets the events that reach the disk. */
    ModelDisk(World world, Consumer<List<Event>> history) {
        this.history = history;
        this.world = world;
    }

    void addToHistory(Event event) {
        unwritten.add(event);
    }

    void flushHistory() throws IOException {
        if (unwritten.isEmpty()) {
            return;
        }
        whileWriting.run();
        if (full || historyFull) {
            throw new IOException("No space left on device");
        }
        unwritten.stream()
                .filter(event -> event.kind() == Kind.ACTION || event.kind() == Kind.ACTION_RESENT)
                .forEach(event ->
                        recorded.add(event.field("tableId") + event.data().path("action")));
        history.accept(unwritten);
        unwritten.clear();
    }

    void loseUnwritten() {
        unwritten.clear();
    }

    /** Says whether the history has a line for this attempt. */
    boolean takeLine(String tableId, JsonNode action) {
        return recorded.remove(tableId + action);
    }

    @Override
    public InputStream readResume() {
        return new ByteArrayInputStream(resume.toByteArray());
    }

    @Override
    public void appendResume(byte[] bytes) throws IOException {
        whileWriting.run();
        world.observe(new String(bytes, StandardCharsets.US_ASCII));
        boolean whole = !full && (!killAtNextWrite || world.chance(50));
        resume.write(bytes, 0, whole ? bytes.length : world.random.nextInt(bytes.length));
        if (full) {
            throw new IOException("No space left on device");
        }
        if (killAtNextWrite) {
            killAtNextWrite = false;
            world.tally.count(whole ? "crashes between write and send" : "crashes in a write");
            throw new Killed(whole);
        }
    }

    @Override
    public void replaceResume(Iterator<byte[]> lines) throws IOException {
        if (full) {
            throw new IOException("No space left on device");
        }
        resume.reset();
        lines.forEachRemaining(resume::writeBytes);
    }

    @Override
    public String setResumeAside() {
        throw new AssertionError("The sidecar could not read its own resume state");
    }

    @Override
    public boolean has(Flag flag) {
        return flags.contains(flag);
    }

    @Override
    public void set(Flag flag, boolean value) {
        flags.remove(flag);
        if (value) {
            flags.add(flag);
        }
    }
}
