package a2g.sidecar.testing;

import static a2g.sidecar.testing.Jsons.text;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.UncheckedIOException;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** An agent's event stream, read on a thread of its own. */
public final class EventReader implements AutoCloseable {
    public final Inbox<Sent> events = new Inbox<>();
    public final CompletableFuture<Boolean> ended = new CompletableFuture<>();
    private final Socket connection;
    private final String head;

    public record Sent(String id, String name, String line) {
        public JsonNode data() {
            return Jsons.parse(line);
        }
    }

    /** Returns once the stream's first event has come. Each header is a whole line. */
    public EventReader(RunningSidecar sidecar, String query, String... headers) {
        try {
            connection = new Socket("127.0.0.1", sidecar.uri("/").getPort());
            String request = "GET /v1/events%s HTTP/1.1\r\nHost: localhost\r\n%s\r\n"
                    .formatted(
                            query, Stream.of(headers).map(line -> line + "\r\n").collect(Collectors.joining()));
            connection.getOutputStream().write(request.getBytes(StandardCharsets.US_ASCII));
            BufferedReader lines =
                    new BufferedReader(new InputStreamReader(connection.getInputStream(), StandardCharsets.ISO_8859_1));
            head = lines.lines().takeWhile(line -> !line.isEmpty()).collect(Collectors.joining("\n"));
            assertThat(head).startsWith("HTTP/1.1 200");
            Thread reader = new Thread(() -> read(lines));
            reader.setDaemon(true);
            reader.start();
            events.take("the first event", event -> true);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** The status line and the headers. */
    public String head() {
        return head;
    }

    /** The data of the next such event. An event of no table has the empty {@code tableId}. */
    public JsonNode take(String name, String tableId) {
        return events.take("a %s event".formatted(name), event -> is(event, name, tableId))
                .data();
    }

    public List<JsonNode> all(String name, String tableId) {
        return events.all(event -> is(event, name, tableId)).stream()
                .map(Sent::data)
                .toList();
    }

    /** Without {@code round_booked}, which the books' own thread sends at any moment. */
    public List<String> names() {
        return events.all(event -> !event.name().equals("round_booked")).stream()
                .map(Sent::name)
                .toList();
    }

    @Override
    public void close() throws IOException {
        connection.close();
    }

    private static boolean is(Sent event, String name, String tableId) {
        return event.name().equals(name) && text(event.data(), "/tableId").equals(tableId);
    }

    /** {@code ended} says whether the stream came to its proper end, the empty chunk. */
    private void read(BufferedReader chunks) {
        StringBuilder pending = new StringBuilder();
        try {
            for (int size; (size = Integer.parseInt(chunks.readLine(), 16)) > 0; chunks.readLine()) {
                for (int i = 0; i < size; i++) {
                    pending.append((char) chunks.read());
                }
                for (int end; (end = pending.indexOf("\n\n")) >= 0; pending.delete(0, end + 2)) {
                    Map<String, String> fields = new HashMap<>();
                    pending.substring(0, end)
                            .lines()
                            .map(line -> line.split(": ", 2))
                            .forEach(pair -> fields.put(pair[0], pair[1]));
                    if (fields.containsKey("event")) {
                        events.add(new Sent(fields.get("id"), fields.get("event"), fields.get("data")));
                    }
                }
            }
            ended.complete(true);
        } catch (IOException | NumberFormatException cut) {
            ended.complete(false);
        }
    }
}
