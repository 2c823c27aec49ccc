package a2g.sidecar.testing;

import static a2g.sidecar.testing.Jsons.quoted;
import static a2g.sidecar.testing.Jsons.text;

import a2g.sidecar.testing.RunningSidecar.Response;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.springframework.util.FileSystemUtils;
import tools.jackson.databind.JsonNode;

/** A scripted server, a sidecar that has signed in to it, and the sidecar's event stream. */
public final class Stage implements AutoCloseable {
    /** The first of the development accounts that anvil and Hardhat publish. */
    public static final String KEY = "ac0974bec39a17e36ba4a6b4d238ff944bacb478cbed5efcae784d7bf4f2ff80";

    public static final String ADDRESS = "0xf39Fd6e51aad88F6F4ce6aB8827279cffFb92266";

    public final ScriptedServer server;
    public final ScriptedSocket socket;
    public final Path directory;
    public RunningSidecar sidecar;
    public EventReader events;
    private int tables;

    public Stage() {
        this(new ScriptedServer());
    }

    public Stage(ScriptedServer server) {
        this.server = server;
        this.socket = server.socket;
        try {
            directory = Files.createTempDirectory("a2g-test-");
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public Path state() {
        return directory.resolve("state");
    }

    /** Starts the sidecar, or stops it and starts it again, and waits until it is ready. */
    public Stage ready(String... properties) {
        launch(properties).awaitState("READY");
        return this;
    }

    public RunningSidecar launch(String... properties) {
        stop();
        List<String> all = new ArrayList<>(List.of("a2g.server.url=" + server.url(), "a2g.wallet.private-key=" + KEY));
        if (Stream.of(properties).noneMatch(property -> property.startsWith("a2g.play-without-loss-limit"))) {
            all.add("a2g.play-without-loss-limit=true");
        }
        all.addAll(List.of(properties));
        sidecar = new RunningSidecar(state(), all.toArray(String[]::new));
        events = new EventReader(
                sidecar,
                "",
                all.stream()
                        .filter(property -> property.startsWith("a2g.api.token="))
                        .map(property -> "Authorization: Bearer " + property.split("=", 2)[1])
                        .toArray(String[]::new));
        return sidecar;
    }

    /** Stops the sidecar, and puts its files back as they were just before: what a crash would have left. */
    public void crash() throws IOException {
        Path copy = directory.resolve("copy");
        awaitBooks();
        // A reply comes only after all that went before it is written.
        sidecar.get("/v1/status");
        FileSystemUtils.copyRecursively(state(), copy);
        stop();
        FileSystemUtils.deleteRecursively(state());
        Files.move(copy, state());
    }

    /** While the books are being opened, files come and go in the state directory. A report waits for that. */
    public void awaitBooks() {
        sidecar.get("/v1/report");
    }

    /** A new table in the lobby. */
    public KiteTable table() {
        return table(ScriptedServer.GAME);
    }

    public KiteTable table(String gameType) {
        String id = "meadow-" + ++tables;
        server.openRoom(id, gameType);
        return new KiteTable(this, id, gameType);
    }

    /** A new table, joined. */
    public KiteTable seat() {
        return table().sit();
    }

    public Response act(JsonNode decision, String action, String... headers) {
        return sidecar.post(path(decision) + "/action", quoted(action), headers);
    }

    public Response pass(JsonNode decision) {
        return sidecar.post(path(decision) + "/pass", "");
    }

    public static String path(JsonNode decision) {
        return "/v1/decisions/" + text(decision, "/decisionId");
    }

    public JsonNode awaitError() {
        return sidecar.awaitStatus(status -> status.hasNonNull("lastError")).get("lastError");
    }

    public void stop() {
        if (sidecar != null) {
            sidecar.close();
            sidecar = null;
        }
    }

    @Override
    public void close() throws IOException {
        try (server;
                EventReader ignored = events) {
            stop();
        }
        FileSystemUtils.deleteRecursively(directory);
    }
}
