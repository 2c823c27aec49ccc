package a2g.sidecar.api.web.mcp;

import a2g.sidecar.api.web.reply.LargeReplies;
import a2g.sidecar.api.web.reply.Requests;
import a2g.sidecar.support.json.Json;
import a2g.sidecar.support.json.MalformedJsonException;
import a2g.sidecar.support.problem.Problem;
import io.modelcontextprotocol.common.McpTransportContext;
import io.modelcontextprotocol.json.jackson3.JacksonMcpJsonMapper;
import io.modelcontextprotocol.server.McpServer;
import io.modelcontextprotocol.server.McpStatelessServerHandler;
import io.modelcontextprotocol.spec.McpError;
import io.modelcontextprotocol.spec.McpSchema;
import io.modelcontextprotocol.spec.McpSchema.CallToolResult;
import io.modelcontextprotocol.spec.McpStatelessServerTransport;
import io.modelcontextprotocol.spec.ProtocolVersions;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.core.io.ClassPathResource;
import org.springframework.web.reactive.function.server.ServerResponse;
import reactor.core.publisher.Mono;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

/** The official SDK's stateless server, behind our own access filter and body limit: one JSON-RPC message a POST. */
final class McpEndpoint {
    /** The arguments travel beside the request as we parsed them, so that amounts keep their digits. */
    private static final String ARGUMENTS = "arguments";

    private final JsonMapper mapper = new JsonMapper();
    private final JacksonMcpJsonMapper json = new JacksonMcpJsonMapper(mapper);
    private final McpStatelessServerHandler handler;

    private final List<String> revisions;
    private final LargeReplies large;

    McpEndpoint(McpTools tools, LargeReplies large, String version) {
        this.large = large;
        Transport transport = new Transport();
        // The oldest has no such header, but some hosts send it all the same.
        revisions = Stream.concat(Stream.of(ProtocolVersions.MCP_2024_11_05), transport.protocolVersions().stream())
                .distinct()
                .toList();
        JsonNode described = descriptions();
        McpServer.StatelessAsyncSpecification server = McpServer.async(transport)
                .jsonMapper(json)
                .serverInfo("a2g-sidecar", version)
                .instructions(described.path("instructions").stringValue())
                .capabilities(
                        McpSchema.ServerCapabilities.builder().tools(false).build())
                .validateToolInputs(false);
        for (JsonNode tool : described.path("tools")) {
            server.toolCall(
                    mapper.treeToValue(tool, McpSchema.Tool.class),
                    (context, request) -> Mono.<JsonNode>fromFuture(
                                    () -> tools.call(request.name(), (JsonNode) context.get(ARGUMENTS)))
                            .map(reply -> result(large.requireRoomToCopy(reply), false))
                            .onErrorResume(failure ->
                                    Mono.just(result(Problem.of(failure).toJson(), true))));
        }
        server.build();
        handler = Objects.requireNonNull(transport.handler.get());
    }

    Mono<ServerResponse> handle(JsonNode body, @Nullable String revision) {
        // A host may name its own newest revision while it is still asking for ours.
        if (revision != null
                && !revisions.contains(revision)
                && !"initialize".equals(Json.string(body.get("method")))) {
            throw Requests.malformed("MCP-Protocol-Version must be one of %s.".formatted(String.join(", ", revisions)));
        }
        McpTransportContext context =
                McpTransportContext.create(Map.of(ARGUMENTS, body.path("params").path(ARGUMENTS)));
        McpSchema.JSONRPCMessage message;
        try {
            message = McpSchema.deserializeJsonRpcMessage(json, Json.text(body));
        } catch (IOException | RuntimeException e) {
            throw Requests.malformed("The body must be one JSON-RPC 2.0 message, as MCP's streamable HTTP sends.");
        }
        if (message instanceof McpSchema.JSONRPCRequest request) {
            return Mono.defer(() -> handler.handleRequest(context, request))
                    .<JsonNode>map(mapper::valueToTree)
                    .onErrorResume(failure -> Mono.just(error(body.path("id"), failure)))
                    .flatMap(large::respond);
        }
        // A stateless server has nothing to do on a notification or a response.
        return ServerResponse.accepted().build();
    }

    private JsonNode error(JsonNode id, Throwable failure) {
        ObjectNode reply = Json.object().put("jsonrpc", "2.0").set("id", id);
        if (failure instanceof McpError known && known.getJsonRpcError() != null) {
            return reply.set("error", mapper.valueToTree(known.getJsonRpcError()));
        }
        reply.putObject("error")
                .put("code", McpSchema.ErrorCodes.INVALID_PARAMS)
                .put("message", "The params do not fit this method.");
        return reply;
    }

    private static CallToolResult result(JsonNode body, boolean isError) {
        return CallToolResult.builder()
                .addTextContent(Json.text(body))
                .isError(isError)
                .build();
    }

    private static JsonNode descriptions() {
        try {
            return Json.parse(new ClassPathResource("/mcp-tools.json", McpEndpoint.class).getContentAsByteArray());
        } catch (IOException | MalformedJsonException e) {
            throw new IllegalStateException(e);
        }
    }

    /** The SDK hands its handler to a transport; ours is the route itself. */
    private static final class Transport implements McpStatelessServerTransport {
        final AtomicReference<McpStatelessServerHandler> handler = new AtomicReference<>();

        @Override
        public void setMcpHandler(McpStatelessServerHandler given) {
            handler.set(given);
        }

        @Override
        public Mono<Void> closeGracefully() {
            return Mono.empty();
        }
    }
}
