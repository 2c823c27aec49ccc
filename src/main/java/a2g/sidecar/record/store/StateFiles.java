package a2g.sidecar.record.store;

import java.io.IOException;
import java.io.InputStream;
import java.util.Iterator;

/** The files that outlive the process. A write that has returned survives a crash of the process. */
public interface StateFiles {
    /** No bytes if there is no such file. */
    InputStream readResume() throws IOException;

    void appendResume(byte[] bytes) throws IOException;

    /** All or nothing. */
    void replaceResume(Iterator<byte[]> lines) throws IOException;

    /** Keeps the file under another name, and says which. */
    String setResumeAside() throws IOException;

    boolean has(Flag flag);

    /** Survives a power cut too. */
    void set(Flag flag, boolean value) throws IOException;
}
