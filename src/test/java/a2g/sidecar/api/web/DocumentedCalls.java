package a2g.sidecar.api.web;

import static a2g.sidecar.api.web.OpenApiDocument.MAPPER;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandler;
import java.net.http.HttpResponse.BodyHandlers;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;
import tools.jackson.databind.node.StringNode;

/** Calls a running sidecar, and holds each request and reply against the OpenAPI document. */
final class DocumentedCalls {
    /** The routes that have answered with success, and the names of the events that were checked. */
    final Set<String> succeeded = new TreeSet<>();

    final Set<String> eventsSeen = new TreeSet<>();

    private final HttpClient http =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    private final OpenApiDocument document;
    private final String base;
    private final String token;

    DocumentedCalls(OpenApiDocument document, String base, String token) {
        this.document = document;
        this.base = base;
        this.token = token;
    }

    /** {@code route} is as the document has it. */
    Request to(String route) {
        return new Request(route);
    }

    final class Request {
        private final String route;
        private final JsonNode operation;
        private final Map<String, String> headers = new HashMap<>(Map.of("Authorization", "Bearer " + token));
        private final Map<String, String> query = new LinkedHashMap<>();
        private String path;
        private String body = "";

        private Request(String route) {
            this.route = route;
            this.operation = document.operation(route);
            this.path = route.split(" ")[1];
        }

        /** Sets a parameter, in the place where the document says that it goes. */
        Request with(String name, String value) {
            JsonNode parameter = operation
                    .path("parameters")
                    .valueStream()
                    .map(document::resolved)
                    .filter(each -> each.path("name").asString().equals(name))
                    .findAny()
                    .orElseThrow(() -> new AssertionError(route + " documents no parameter " + name));
            switch (parameter.path("in").asString()) {
                case "path" -> path = path.replace("{" + name + "}", value);
                case "query" -> query.put(name, value);
                default -> headers.put(name, value);
            }
            return this;
        }

        Request token(String other) {
            headers.put("Authorization", "Bearer " + other);
            return this;
        }

        /** Single quotes stand for double ones. */
        Request body(String json) {
            body = json.replace('\'', '"');
            return this;
        }

        JsonNode expect(int status) {
            HttpResponse<String> response = send(BodyHandlers.ofString());
            assertThat(response.statusCode())
                    .as("%s: %s", route, response.body())
                    .isEqualTo(status);
            JsonNode documented = operation.path("responses").path(String.valueOf(status));
            assertThat(documented.isObject())
                    .as("%s documents %d", route, status)
                    .isTrue();
            if (!body.isEmpty()) {
                check(operation.at("/requestBody/content/application~1json/schema"), MAPPER.readTree(body));
            }
            succeeded.add(route);
            return checked(documented, response);
        }

        JsonNode expectRefusal(String code) {
            HttpResponse<String> response = send(BodyHandlers.ofString());
            JsonNode responses = operation.path("responses");
            JsonNode documented = Stream.of(String.valueOf(response.statusCode()), "default")
                    .map(status -> document.resolved(responses.path(status)))
                    .filter(each -> each.path("description").asString("").contains(code))
                    .findFirst()
                    .orElseThrow(() -> new AssertionError("%s documents no %s for %d: %s"
                            .formatted(route, code, response.statusCode(), response.body())));
            JsonNode problem = checked(documented, response);
            assertThat(problem.path("code").asString()).as(response.body()).isEqualTo(code);
            return problem;
        }

        /** Reads and checks a stream's events, up to the first with this name. */
        void expectStreamUntil(String lastName) {
            HttpResponse<Stream<String>> response = send(BodyHandlers.ofLines());
            JsonNode schema = content(operation.at("/responses/200"), response).path("x-itemSchema");
            try (Stream<String> lines = response.body()) {
                ObjectNode event = MAPPER.createObjectNode();
                for (Iterator<String> reader = lines.iterator(); !eventsSeen.contains(lastName); ) {
                    String[] field = reader.next().split(": ?", 2);
                    if (field.length == 1 && !event.isEmpty()) {
                        check(schema, event);
                        eventsSeen.add(event.path("name").asString());
                        event.removeAll();
                    } else if (field[0].equals("data")) {
                        event.set("data", MAPPER.readTree(field[1]));
                    } else if (!field[0].isEmpty()) {
                        event.put(field[0].equals("event") ? "name" : field[0], field[1]);
                    }
                }
            }
            succeeded.add(route);
        }

        private JsonNode checked(JsonNode documented, HttpResponse<String> response) {
            if (!documented.has("content")) {
                assertThat(response.body()).as(route).isEmpty();
                return MAPPER.missingNode();
            }
            JsonNode value = mediaType(response).endsWith("json")
                    ? MAPPER.readTree(response.body())
                    : StringNode.valueOf(response.body());
            check(content(documented, response).path("schema"), value);
            return value;
        }

        private JsonNode content(JsonNode documented, HttpResponse<?> response) {
            assertThat(documented.path("content").propertyNames()).as(route).contains(mediaType(response));
            return documented.path("content").path(mediaType(response));
        }

        private void check(JsonNode schema, JsonNode value) {
            assertThat(document.faults(schema, value))
                    .as("%s: %s", route, value)
                    .isEmpty();
        }

        private <T> HttpResponse<T> send(BodyHandler<T> handler) {
            List<String> pairs = new ArrayList<>();
            query.forEach((name, value) -> pairs.add(name + "=" + value));
            HttpRequest.Builder request = HttpRequest.newBuilder(
                            URI.create(base + path + (pairs.isEmpty() ? "" : "?" + String.join("&", pairs))))
                    .timeout(Duration.ofSeconds(90))
                    .method(route.split(" ")[0], BodyPublishers.ofString(body));
            headers.forEach(request::header);
            try {
                return http.send(request.build(), handler);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
                throw new IllegalStateException(e);
            }
        }
    }

    private static String mediaType(HttpResponse<?> response) {
        return response.headers().firstValue("Content-Type").orElse("").split(";")[0];
    }
}
