package a2g.sidecar.api.notify;

import a2g.sidecar.record.store.PrivateFiles;
import a2g.sidecar.support.json.Json;
import a2g.sidecar.support.json.MalformedJsonException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.time.format.DateTimeParseException;
import java.util.List;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import tools.jackson.databind.JsonNode;

/**
 * What the owner has had of the books. It is kept in a file, so that a restart neither repeats nor skips any of it.
 *
 * @param summaryFrom the first day, in UTC, that no summary has covered
 * @param notice the last notice, or the empty text
 * @param noticeDay when that was sent
 */
record Told(LocalDate summaryFrom, String notice, LocalDate noticeDay) {
    private static final Logger LOG = LoggerFactory.getLogger(Told.class);

    /** Where there is no file to go by, it begins today. */
    static Told read(Path file, LocalDate today) {
        try {
            if (Files.exists(file)) {
                JsonNode saved = Json.parse(Files.readAllBytes(file));
                return new Told(
                        LocalDate.parse(saved.path("summaryFrom").asString("")),
                        saved.path("notice").asString(""),
                        LocalDate.parse(saved.path("noticeDay").asString("")));
            }
        } catch (IOException | MalformedJsonException | DateTimeParseException e) {
            LOG.warn("{} cannot be read, so the next daily summary begins with today", file);
        }
        return new Told(today, "", today).write(file);
    }

    Told write(Path file) {
        byte[] json = Json.bytes(Json.object()
                .put("format", "a2g-notified")
                .put("version", 1)
                .put("summaryFrom", summaryFrom.toString())
                .put("notice", notice)
                .put("noticeDay", noticeDay.toString()));
        try {
            PrivateFiles.replace(
                    file, file.resolveSibling("notified.next"), List.of(json).iterator());
        } catch (IOException e) {
            LOG.warn("{} cannot be written, so a restart may repeat a message: {}", file, e.toString());
        }
        return this;
    }
}
