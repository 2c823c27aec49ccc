package a2g.sidecar.api.web.mcp;

import a2g.sidecar.api.web.reply.LargeReplies;
import a2g.sidecar.api.web.reply.Requests;
import a2g.sidecar.support.json.Json;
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
import java.util.Objects;
import java.util.concurrent.atomic.AtomicReference;
import org.springframework.web.reactive.function.server.ServerResponse;
import reactor.core.publisher.Mono;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

/** The SDK's stateless server for the revisions that open with {@code initialize}, which MCP calls legacy. */
final class LegacyServer {
    /** Oldest first: the SDK offers the last to a host that asks for none of them. */
    static final List<String> REVISIONS = List.of(
            ProtocolVersions.MCP_2024_11_05,
            ProtocolVersions.MCP_2025_03_26,
            ProtocolVersions.MCP_2025_06_18,
            ProtocolVersions.MCP_2025_11_25);

    private final JsonMapper mapper = new JsonMapper();
    private final JacksonMcpJsonMapper json = new JacksonMcpJsonMapper(mapper);
    private final McpStatelessServerHandler handler;
    private final LargeReplies large;

    LegacyServer(McpTools tools, JsonNode described, LargeReplies large, String version) {
        this.large = large;
        Transport transport = new Transport();
        McpServer.StatelessAsyncSpecification server = McpServer.async(transport)
                .jsonMapper(json)
                .serverInfo(McpEndpoint.NAME, version)
                .instructions(described.path("instructions").stringValue())
                .capabilities(
                        McpSchema.ServerCapabilities.builder().tools(false).build())
                .validateToolInputs(false);
        for (JsonNode tool : described.path("tools")) {
            server.toolCall(
                    mapper.treeToValue(tool, McpSchema.Tool.class),
                    (context, request) -> tools.call(request.name(), context).map(LegacyServer::result));
        }
        server.build();
        handler = Objects.requireNonNull(transport.handler.get());
    }

    Mono<ServerResponse> handle(JsonNode body) {
        McpSchema.JSONRPCMessage message;
        try {
            message = McpSchema.deserializeJsonRpcMessage(json, Json.text(body));
        } catch (IOException | RuntimeException e) {
            throw Requests.malformed(McpEndpoint.NOT_A_MESSAGE);
        }
        if (message instanceof McpSchema.JSONRPCRequest request) {
            return Mono.defer(() -> handler.handleRequest(McpTools.context(body), request))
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

    private static CallToolResult result(McpTools.Result result) {
        return CallToolResult.builder()
                .addTextContent(result.text())
                .isError(result.isError())
                .build();
    }

    /** The SDK hands its handler to a transport; ours is the route itself. */
    private static final class Transport implements McpStatelessServerTransport {
        final AtomicReference<McpStatelessServerHandler> handler = new AtomicReference<>();

        @Override
        public void setMcpHandler(McpStatelessServerHandler given) {
            handler.set(given);
        }

        @Override
        public List<String> protocolVersions() {
            return REVISIONS;
        }

        @Override
        public Mono<Void> closeGracefully() {
            return Mono.empty();
        }
    }
}
