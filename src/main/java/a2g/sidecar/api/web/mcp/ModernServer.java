package a2g.sidecar.api.web.mcp;

import a2g.sidecar.api.web.reply.LargeReplies;
import a2g.sidecar.api.web.reply.Requests;
import a2g.sidecar.api.web.reply.Responses;
import a2g.sidecar.support.json.Json;
import io.modelcontextprotocol.json.jackson3.JacksonMcpJsonMapper;
import io.modelcontextprotocol.json.schema.JsonSchemaValidator;
import io.modelcontextprotocol.modern.JsonRpc;
import io.modelcontextprotocol.modern.JsonRpc.JSONRPCResponse;
import io.modelcontextprotocol.modern.McpHttp.Headers;
import io.modelcontextprotocol.modern.McpSchema;
import io.modelcontextprotocol.modern.McpSchema.ErrorCodes;
import io.modelcontextprotocol.modern.server.HmacRequestStateCodec;
import io.modelcontextprotocol.modern.server.McpAsyncResponse;
import io.modelcontextprotocol.modern.server.McpRequestContext;
import io.modelcontextprotocol.modern.server.McpServer;
import io.modelcontextprotocol.modern.server.McpTransportResponse;
import io.modelcontextprotocol.modern.server.feature.McpAsyncTool;
import io.modelcontextprotocol.modern.server.feature.McpAsyncToolRepository;
import io.modelcontextprotocol.modern.server.feature.ToolsFeature;
import io.modelcontextprotocol.modern.server.feature.ToolsPage;
import io.modelcontextprotocol.modern.server.transport.McpHeaderDecoder;
import java.io.IOException;
import java.security.SecureRandom;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpHeaders;
import org.springframework.web.reactive.function.server.ServerResponse;
import reactor.core.publisher.Mono;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/**
 * The SDK's server for the revision that has no handshake, which MCP calls modern. The SDK's HTTP transport is a servlet,
 * so the rules on headers and statuses are kept here.
 */
final class ModernServer {
    static final String REVISION = McpSchema.LATEST_PROTOCOL_VERSION;

    /** The tools take more than their schemas say, and check their arguments themselves. */
    private static final JsonSchemaValidator UNCHECKED =
            (schema, arguments) -> JsonSchemaValidator.ValidationResponse.asValid("");

    private final JsonMapper mapper = new JsonMapper();
    private final JacksonMcpJsonMapper json = new JacksonMcpJsonMapper(mapper);
    private final McpServer server;
    private final LargeReplies large;

    ModernServer(McpTools tools, JsonNode described, LargeReplies large, String version) {
        this.large = large;
        Repository repository =
                new Repository(tools, List.of(mapper.treeToValue(described.path("tools"), McpSchema.Tool[].class)));
        // No tool hands out state to seal, but the SDK logs a warning unless it is given a key.
        byte[] key = new byte[32];
        new SecureRandom().nextBytes(key);
        server = McpServer.builder()
                .jsonMapper(json)
                .serverInfo(McpSchema.Implementation.builder(McpEndpoint.NAME, version)
                        .build())
                .instructions(described.path("instructions").stringValue())
                .requestStateCodec(HmacRequestStateCodec.builder()
                        .key(key)
                        .jsonMapper(json)
                        .build())
                .feature(ToolsFeature.ofAsync(repository, json, UNCHECKED, 0, McpSchema.CacheScope.PRIVATE))
                .build();
    }

    static @Nullable String revisionIn(JsonNode body) {
        return Json.string(body.path("params").path("_meta").get(McpSchema.MetaKeys.PROTOCOL_VERSION));
    }

    Mono<ServerResponse> handle(JsonNode body, HttpHeaders headers) {
        JsonRpc.JSONRPCMessage message;
        try {
            message = JsonRpc.deserializeMessage(json, Json.text(body));
        } catch (IOException | RuntimeException e) {
            throw Requests.malformed(McpEndpoint.NOT_A_MESSAGE);
        }
        if (!(message instanceof JsonRpc.JSONRPCRequest request)) {
            return ServerResponse.accepted().build();
        }
        String header = mismatchedHeader(body, headers);
        if (header != null) {
            String detail = "Send the header %s once, with the value that the body has.".formatted(header);
            return refuse(JSONRPCResponse.error(
                    request.id(), new JSONRPCResponse.JSONRPCError(ErrorCodes.HEADER_MISMATCH, detail)));
        }
        // No tool streams, and there are no subscriptions.
        return server.handle(McpTools.context(body), request)
                .flatMap(reply -> reply instanceof McpTransportResponse.Result result
                        ? large.respond(mapper.valueToTree(result.response()))
                        : refuse(((McpTransportResponse.Error) reply).response()));
    }

    /** A gateway may allow a call by its headers alone, so they must say what the body does. */
    private static @Nullable String mismatchedHeader(JsonNode body, HttpHeaders headers) {
        String revision = revisionIn(body);
        if (revision != null && !List.of(revision).equals(headers.get(Headers.MCP_PROTOCOL_VERSION))) {
            return Headers.MCP_PROTOCOL_VERSION;
        }
        String method = body.path("method").asString("");
        if (!List.of(method).equals(headers.get(Headers.MCP_METHOD))) {
            return Headers.MCP_METHOD;
        }
        String tool = Json.string(body.path("params").get("name"));
        if (tool == null || !method.equals(McpSchema.METHOD_TOOLS_CALL)) {
            return null;
        }
        List<String> names = headers.getOrEmpty(Headers.MCP_NAME);
        return names.size() == 1 && tool.equals(McpHeaderDecoder.decodeValue(names.get(0))) ? null : Headers.MCP_NAME;
    }

    private Mono<ServerResponse> refuse(JSONRPCResponse response) {
        int status = switch (response.error().code()) {
            case ErrorCodes.METHOD_NOT_FOUND -> 404;
            case ErrorCodes.INTERNAL_ERROR -> 200;
            default -> 400;
        };
        return Responses.json(status, mapper.valueToTree(response));
    }

    private record Repository(McpTools tools, List<McpSchema.Tool> described) implements McpAsyncToolRepository {
        @Override
        public Mono<ToolsPage> list(McpRequestContext context, @Nullable String cursor) {
            return Mono.just(ToolsPage.of(described));
        }

        @Override
        public Mono<McpAsyncTool> find(McpRequestContext context, String name) {
            return Mono.justOrEmpty(described.stream()
                    .filter(tool -> tool.name().equals(name))
                    .findFirst()
                    .map(tool -> McpAsyncTool.of(tool, this::call)));
        }

        private Mono<McpAsyncResponse<McpSchema.CallToolOutcome>> call(
                McpRequestContext context, McpSchema.CallToolRequest request) {
            return tools.call(request.name(), context.transportContext())
                    .map(result -> McpAsyncResponse.result(McpSchema.CallToolResult.builder()
                            .addContent(
                                    McpSchema.TextContent.builder(result.text()).build())
                            .isError(result.isError())
                            .build()));
        }
    }
}
