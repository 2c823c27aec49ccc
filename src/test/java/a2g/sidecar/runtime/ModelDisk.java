package a2g.sidecar.runtime;

import a2g.sidecar.store.StateFiles;
import java.io.ByteArrayOutputStream;
import java.io.IOException;

/** State files in memory. The disk may fill up, and the process may die before, in or just after a write. */
final class ModelDisk implements StateFiles {
    boolean full;
    boolean killAtNextWrite;

    private final World world;
    private final ByteArrayOutputStream resume = new ByteArrayOutputStream();
    private boolean paused;

    /** Unwinds the batch in hand, as {@code kill -9} would. */
    static final class Killed extends Error {
        final boolean committed;

        Killed(boolean committed) {
            super(null, null, false, false);
            this.committed = committed;
        }
    }

    ModelDisk(World world) {
        this.world = world;
    }

    @Override
    public byte[] readResume() {
        return resume.toByteArray();
    }

    @Override
    public void appendResume(byte[] bytes) throws IOException {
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
    public void replaceResume(byte[] bytes) throws IOException {
        if (full) {
            throw new IOException("No space left on device");
        }
        resume.reset();
        resume.writeBytes(bytes);
    }

    @Override
    public String setResumeAside() {
        throw new AssertionError("The sidecar could not read its own resume state");
    }

    @Override
    public boolean paused() {
        return paused;
    }

    @Override
    public void paused(boolean value) {
        paused = value;
    }
}
