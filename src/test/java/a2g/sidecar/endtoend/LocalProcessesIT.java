package a2g.sidecar.endtoend;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LocalProcessesIT {
    @TempDir
    Path directory;

    @Test
    void theJarPlaysResumesAndDrains() throws Exception {
        Scenario.run(new Processes());
    }

    private final class Processes implements Launcher {
        private final Map<String, JarProcess> started = new LinkedHashMap<>();
        private final Path ledger = directory.resolve("ledger.jsonl");

        @Override
        public InetSocketAddress startHouse(Map<String, String> settings) throws IOException {
            int port = JarProcess.freePort();
            Map<String, String> all = new HashMap<>(settings);
            all.put("A2G_PRACTICE_PORT", String.valueOf(port));
            all.put("A2G_PRACTICE_LEDGER_FILE", ledger.toString());
            started.put("house", JarProcess.start(directory.resolve("house"), List.of(), all, "practice"));
            return new InetSocketAddress("127.0.0.1", port);
        }

        @Override
        public URI startSidecar(int serverPort, Map<String, String> settings) throws IOException {
            int port = JarProcess.freePort();
            Map<String, String> all = new HashMap<>(settings);
            all.put("A2G_SERVER_URL", "http://127.0.0.1:" + serverPort);
            all.put("A2G_PLAY_WITHOUT_LOSS_LIMIT", "true");
            all.put("A2G_STATE_DIR", directory.resolve("state").toString());
            all.put("SERVER_PORT", String.valueOf(port));
            all.put("MANAGEMENT_SERVER_PORT", "0");
            started.put("sidecar", JarProcess.start(directory.resolve("sidecar"), List.of(), all));
            return URI.create("http://127.0.0.1:" + port);
        }

        @Override
        public void terminateSidecar() {
            started.get("sidecar").terminate();
        }

        @Override
        public boolean sidecarIsRunning() {
            return started.get("sidecar").isAlive();
        }

        @Override
        public List<String> ledgerLines() throws IOException {
            return Files.readAllLines(ledger);
        }

        @Override
        public void close() throws IOException {
            started.values().forEach(JarProcess::close);
            for (String name : started.keySet()) {
                System.out.print(Files.readString(directory.resolve(name)));
            }
        }
    }
}
