package a2g.sidecar.endtoend;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.URI;
import java.util.List;
import java.util.Map;

/** Starts the practice house and the sidecar as separate programs. Closing it ends both and prints their logs. */
interface Launcher extends AutoCloseable {
    /** Returns where the test can reach the house, which keeps a ledger. */
    InetSocketAddress startHouse(Map<String, String> settings) throws IOException;

    /** Returns the API of a sidecar whose server is at this port of the test's own loopback. */
    URI startSidecar(int serverPort, Map<String, String> settings) throws IOException;

    /** Sends SIGTERM and returns at once. */
    void terminateSidecar();

    boolean sidecarIsRunning();

    List<String> ledgerLines() throws IOException;

    @Override
    void close() throws IOException;
}
