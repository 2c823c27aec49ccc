package a2g.sidecar.record.books.file;

import a2g.sidecar.record.store.PrivateFiles;
import a2g.sidecar.support.json.Json;
import a2g.sidecar.support.json.MalformedJsonException;
import a2g.sidecar.support.time.Timestamps;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.format.DateTimeParseException;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * The small JSON file beside the books. It says whose they are and since when, so that books which are lost are known to
 * be lost.
 *
 * @param servers every URL under which this server has been played, the first of which names the files
 */
record Label(String wallet, List<String> servers, @Nullable String serverId, long since) {

    /** Null if it is missing or broken. */
    static @Nullable Label read(Path file) {
        try {
            JsonNode saved = Json.parse(Files.readAllBytes(file));
            return new Label(
                    saved.path("wallet").asString(""),
                    Stream.concat(
                                    Stream.of(saved.path("server")),
                                    saved.path("otherUrls").valueStream())
                            .map(url -> url.asString(""))
                            .toList(),
                    Json.string(saved.get("serverId")),
                    Instant.parse(saved.path("since").asString("")).toEpochMilli());
        } catch (IOException | MalformedJsonException | DateTimeParseException e) {
            return null;
        }
    }

    void write(Path file) throws IOException {
        ObjectNode saved = Json.object()
                .put("format", "a2g-books")
                .put("version", Schema.STEPS.size())
                .put("server", servers.get(0))
                .set("otherUrls", Json.strings(servers.subList(1, servers.size())))
                .put("serverId", serverId)
                .put("wallet", wallet)
                .put("since", Timestamps.format(since));
        PrivateFiles.replace(
                file, Path.of(file + ".new"), List.of(Json.bytes(saved)).iterator());
    }
}
