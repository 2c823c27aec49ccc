package a2g.sidecar.api.web.mcp;

import a2g.sidecar.api.web.reply.LargeReplies;
import a2g.sidecar.api.web.reply.Requests;
import a2g.sidecar.api.web.reply.Responses;
import a2g.sidecar.api.web.reply.RoundSoFar;
import a2g.sidecar.gamespec.document.Section;
import a2g.sidecar.play.decision.Answer;
import a2g.sidecar.play.runtime.Sidecar;
import a2g.sidecar.protocol.wire.Annotations;
import a2g.sidecar.record.books.Books;
import a2g.sidecar.record.books.report.RoundFilter;
import a2g.sidecar.support.json.Json;
import a2g.sidecar.support.json.MalformedJsonException;
import a2g.sidecar.support.json.Text;
import a2g.sidecar.support.problem.Code;
import a2g.sidecar.support.problem.Problem;
import io.modelcontextprotocol.common.McpTransportContext;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Mono;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.DecimalNode;
import tools.jackson.databind.node.ObjectNode;

/** Each MCP tool as a call on the service behind REST. Their descriptions are in {@code mcp-tools.json}. */
record McpTools(Sidecar sidecar, Books books, LargeReplies large) {
    private static final String ARGUMENTS = "arguments";

    record Result(String text, boolean isError) {}

    /** The arguments travel beside the request as we parsed them, so that amounts keep their digits. */
    static McpTransportContext context(JsonNode request) {
        return McpTransportContext.create(
                Map.of(ARGUMENTS, request.path("params").path(ARGUMENTS)));
    }

    Mono<Result> call(String tool, McpTransportContext context) {
        return Mono.<JsonNode>fromFuture(() -> reply(tool, given((JsonNode) context.get(ARGUMENTS))))
                .map(reply -> new Result(Json.text(large.requireRoomToCopy(reply)), false))
                .onErrorResume(failure ->
                        Mono.just(new Result(Json.text(Problem.of(failure).toJson()), true)));
    }

    private CompletableFuture<? extends JsonNode> reply(String tool, JsonNode input) {
        return switch (tool) {
            case "get_status" -> sidecar.status();
            case "list_games" -> sidecar.games();
            case "read_rules" -> rules(required(input, "gameType"), flag(input, "schemas"));
            case "list_tables" -> sidecar.lobby(optional(input, "gameType"));
            case "join_table" -> sidecar.join(required(input, "tableId"), joinBody(input));
            case "leave_table" -> sidecar.leave(required(input, "tableId"), false);
            case "wait_for_decision" ->
                waitForDecision(optional(input, "tableId"), Requests.waitTime(input.get("wait")))
                        .thenCompose(decision -> withRound(decision).toFuture());
            case "act" ->
                sidecar.act(
                                required(input, "decisionId"),
                                () -> Answer.of(action(input), optional(input, "idempotencyKey")))
                        .thenApply(Responses::receipt);
            case "pass" ->
                sidecar.pass(
                        required(input, "decisionId"),
                        Annotations.of(Json.object().set(Annotations.NOTE, input.get("note")))
                                .note());
            case "get_round" -> books.round(required(input, "roundId"));
            case "get_report" ->
                books.report(
                        new RoundFilter(
                                null,
                                optional(input, "gameType"),
                                optional(input, "agent"),
                                Requests.time("from", optional(input, "from")),
                                Requests.time("to", optional(input, "to"))),
                        optional(input, "by"),
                        false);
            case "get_events" -> sidecar.pollEvents(null, optional(input, "after"), Duration.ZERO);
            default -> throw new IllegalArgumentException("A described tool has no call: " + tool);
        };
    }

    /** The schemas are most of a game's text, and a model that is shown a state and its offers seldom needs them. */
    private CompletableFuture<JsonNode> rules(String gameType, boolean withSchemas) {
        return sidecar.game(gameType).thenApply(spec -> {
            ObjectNode rules = sidecar.prices().describe(spec);
            if (!withSchemas) {
                rules.remove("schemas");
                for (Section section : Section.values()) {
                    if (section.holdsSchema()) {
                        rules.withObjectProperty("sections").remove(section.title());
                    }
                }
            }
            return rules;
        });
    }

    /** A round that is too long to give must not keep the model from its decision. */
    private Mono<JsonNode> withRound(JsonNode decision) {
        return decision instanceof ObjectNode open
                ? RoundSoFar.add(open, books)
                        .map(large::requireRoomToCopy)
                        .onErrorResume(Problem.class, tooLarge -> Mono.just(open.putNull("round")))
                : Mono.just(Json.object().putNull("decisionId"));
    }

    /** A model that has the wrong table would otherwise wait for ever while its turns time out. */
    private CompletableFuture<JsonNode> waitForDecision(@Nullable String tableId, Duration wait) {
        if (tableId == null) {
            return sidecar.nextDecision(null, wait);
        }
        return sidecar.table(tableId)
                .exceptionally(failure -> {
                    throw new Problem(
                            Code.TABLE_NOT_FOUND,
                            "We do not sit at '%s'. Join it first, or leave tableId out or empty to wait at all our tables."
                                    .formatted(Text.oneLine(tableId)));
                })
                .thenCompose(table -> sidecar.nextDecision(tableId, wait));
    }

    /** An absent argument may be null, or a word for it. A table's id is the server's to choose, so it may be any word. */
    private static JsonNode given(JsonNode arguments) {
        ObjectNode given = Json.object();
        arguments.forEachEntry((name, value) -> {
            boolean absent = value.isString() && value.stringValue().matches("|null|undefined|None");
            if (!value.isNull() && (!absent || name.equals("tableId"))) {
                given.set(name, value);
            }
        });
        return given;
    }

    /** Some hosts refuse a dollar sign in a parameter's name, so the note may stand beside the action. */
    private static JsonNode action(JsonNode input) {
        JsonNode action = input.path("action");
        if (action.isString() && action.stringValue().matches("(?s)\\s*[\\[{].*")) {
            try {
                action = Json.parse(action.stringValue().getBytes(StandardCharsets.UTF_8));
            } catch (MalformedJsonException e) {
                throw Requests.malformed("action cannot be read: %s. Write it as JSON, such as {\"action\": \"fold\"}."
                        .formatted(e.getMessage()));
            }
        }
        if (input.hasNonNull("note") && (action.isArray() ? action.path(0) : action) instanceof ObjectNode first) {
            first.putIfAbsent(Annotations.NOTE, input.get("note"));
        }
        return action;
    }

    private static JsonNode joinBody(JsonNode input) {
        String agent = optional(input, input.has(Annotations.AGENT) ? Annotations.AGENT : "agent");
        // Some hosts quote a number.
        BigDecimal buyIn = Json.decimal(input.get("buyIn"));
        return Json.object()
                .set("buyIn", buyIn == null ? input.get("buyIn") : DecimalNode.valueOf(buyIn))
                .put(Annotations.AGENT, agent)
                .removeNulls();
    }

    private static boolean flag(JsonNode input, String name) {
        String value = input.has(name) ? input.path(name).asString("") : "false";
        if (!value.matches("(?i)true|false")) {
            throw Requests.malformed("%s must be true or false.".formatted(name));
        }
        return Boolean.parseBoolean(value);
    }

    private static String required(JsonNode input, String name) {
        String value = optional(input, name);
        if (value == null) {
            throw Requests.malformed("This tool needs %s, a string.".formatted(name));
        }
        return value;
    }

    /** Models often fill an optional argument with null or the empty string. */
    private static @Nullable String optional(JsonNode input, String name) {
        if (input.hasNonNull(name) && !input.path(name).isString()) {
            throw Requests.malformed("%s must be a string.".formatted(name));
        }
        String value = Json.string(input.get(name));
        return value == null || value.isEmpty() ? null : value;
    }
}
